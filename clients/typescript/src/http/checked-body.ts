import { Readable } from "node:stream";
import type { ResponseCheck } from "../dialect/check.js";
import { MAX_BODY_BYTES } from "../dialects.js";
import { MAX_TIMER_MS } from "../signals.js";

/** The decider knows these words. */
const STREAM_CUT = "stream ended before its final event: unexpected EOF";
const STREAM_FAILED = "the stream's finish reason says that the provider had an internal error";

type Reader = ReadableStreamDefaultReader<Uint8Array>;

/** Node frees the connection of a response that is dropped unread, but not once we have begun to read it. */
const abandoned = new FinalizationRegistry<Reader>((reader) => void reader.cancel().catch(() => undefined));

/** A response's body whose start is read ahead, and whose rest is checked as it passes to the application. */
export class CheckedBody {
  /** The bytes read so far. */
  size = 0;
  /** What the application gets after the held bytes, if the body broke off or showed a failure after output. */
  error?: unknown;
  /** The check had stopped holding before the body ended. */
  hasOutput = false;
  readonly #reader: Reader;
  readonly #check?: ResponseCheck;
  /** Read, and not yet handed on. */
  #held: Uint8Array[] = [];
  #ended = false;
  /** The read under way, which may have outlasted `readAhead`. */
  #reading?: Promise<void>;

  constructor({ body }: Response, check?: ResponseCheck) {
    // A fetch such as node-fetch gives a Node stream.
    const stream = body instanceof Readable ? Readable.toWeb(body) : (body ?? new Blob([]).stream());
    this.#reader = stream.getReader() as Reader;
    this.#check = check;
  }

  /** Reads while `more` says so, until the body ends or the time `until`, as from `performance.now()`. */
  async readAhead(more: () => boolean, until = Infinity): Promise<void> {
    while (!this.#ended && more()) {
      const leftMs = until - performance.now();
      if (leftMs <= 0) return;
      await withTimeLimit(this.#read(), leftMs);
    }
  }

  /** The start of what is held, as text. */
  start(): string {
    const bytes = Buffer.concat(this.#held);
    return new TextDecoder().decode(bytes.subarray(0, MAX_BODY_BYTES));
  }

  /** Frees the connection. What is held stays readable. */
  close(reason?: unknown): void {
    this.#ended = true;
    this.#reader.cancel(reason).catch(() => undefined);
  }

  /** Frees the connection, and ends the body with this error unless it has one. */
  fail(error: Error): void {
    this.error ??= error;
    this.close();
  }

  /** Frees the connection, and makes this text the whole body. */
  replaceWith(text: string): void {
    this.close();
    this.#held = [Buffer.from(text)];
    this.error = undefined;
  }

  /** The whole body, what was held included. Call it once. */
  stream(): ReadableStream<Uint8Array> {
    if (!this.#ended) abandoned.register(this, this.#reader);
    const pull = async (controller: ReadableStreamDefaultController<Uint8Array>): Promise<void> => {
      await this.readAhead(() => this.#held.length === 0);
      const piece = this.#held.shift();
      if (piece) controller.enqueue(piece);
      else if (this.error !== undefined) controller.error(this.error);
      else controller.close();
    };
    // With no read-ahead, an error cannot overtake the pieces before it.
    return new ReadableStream({ pull, cancel: (reason) => this.close(reason) }, { highWaterMark: 0 });
  }

  #read(): Promise<void> {
    this.#reading ??= this.#reader.read().then(
      ({ value }) => {
        this.#reading = undefined;
        if (this.#ended) return;
        if (value) this.#take(value);
        else this.#end();
      },
      (error: unknown) => {
        if (!this.#ended) this.error = error;
        this.#ended = true;
      },
    );
    return this.#reading;
  }

  #take(piece: Uint8Array): void {
    const verdict = this.#check?.feed(piece);
    const start = this.size;
    this.size += piece.length;
    this.hasOutput = verdict !== undefined && verdict !== "hold";
    if (verdict !== "failed_after_output") {
      this.#held.push(piece);
      return;
    }
    // What follows must not be handed on: an SDK would stop at a final event, and never see the error.
    this.#held.push(piece.subarray(0, this.#check!.failureEnd - start));
    this.fail(new Error(STREAM_FAILED));
  }

  #end(): void {
    const verdict = this.#check?.end();
    this.#ended = true;
    if (verdict === "cut") this.error = new Error(STREAM_CUT);
    if (verdict === "failed_after_output") this.error = new Error(STREAM_FAILED);
  }
}

/** Resolves when the promise does, or after `ms`. */
async function withTimeLimit(promise: Promise<void>, ms: number): Promise<void> {
  if (ms > MAX_TIMER_MS) return promise;
  let timer: NodeJS.Timeout | undefined;
  await Promise.race([promise, new Promise((resolve) => (timer = setTimeout(resolve, Math.ceil(ms))))]);
  clearTimeout(timer);
}
