import { Readable } from "node:stream";
import { MAX_BODY_BYTES } from "../facts.js";
import { ReleasedResponse, type BodySource } from "./released-response.js";
import type { StreamWatcher } from "./sse.js";

type Read = Awaited<ReturnType<ReadableStreamDefaultReader<Uint8Array>["read"]>>;

const decoder = new TextDecoder();

/** The cause when a stream closes cleanly but too soon. The decider knows these words. */
export function cutError(): Error {
  return new Error("stream ended before its final event: unexpected EOF");
}

/** Node frees the connection of a response that is dropped unread, but not once we have begun to read it. */
const abandoned = new FinalizationRegistry<ReadableStreamDefaultReader>(
  (reader) => void reader.cancel().catch(() => undefined),
);

/** Reads the start of a response's body, and can then hand the response on as if it had not. */
export class HeldBody implements BodySource {
  ended = false;
  /** Why the body broke off, if it did. */
  error?: unknown;
  readonly #response: Response;
  readonly #reader?: ReadableStreamDefaultReader<Uint8Array>;
  readonly #watcher?: StreamWatcher;
  readonly #chunks: Uint8Array[] = [];
  #size = 0;
  #text?: string;
  /** A read that outlasted `hold`. */
  #pending?: Promise<Read>;

  constructor(response: Response, watcher?: StreamWatcher) {
    this.#response = response;
    // A fetch such as node-fetch gives a Node stream.
    const { body } = response;
    this.#reader = (body instanceof Readable ? Readable.toWeb(body) : body)?.getReader() as
      ReadableStreamDefaultReader<Uint8Array> | undefined;
    this.#watcher = watcher;
    this.ended = !this.#reader;
  }

  /** Reads until `enough` says so, the body ends or breaks, 64 KiB are passed, or `ms` are up. */
  async hold(ms: number, enough?: () => boolean): Promise<void> {
    const wantsMore = (): boolean => !this.ended && this.#size <= MAX_BODY_BYTES && !enough?.();
    if (!wantsMore()) return;
    let timer: NodeJS.Timeout | undefined;
    const timeUp = new Promise<undefined>((resolve) => (timer = setTimeout(resolve, ms, undefined)));
    try {
      do {
        const read = await Promise.race([(this.#pending ??= this.#reader!.read()), timeUp]);
        if (!read) return;
        const chunk = this.#take(read);
        if (!chunk) return;
        this.#chunks.push(chunk);
        this.#size += chunk.length;
        this.#text = undefined;
      } while (wantsMore());
    } catch (error) {
      this.ended = true;
      this.error = error;
    } finally {
      clearTimeout(timer);
    }
  }

  /** The first byte held that is not white space, as a character. */
  get opener(): string | undefined {
    for (const chunk of this.#chunks) {
      const byte = chunk.find((byte) => byte > 0x20);
      if (byte) return String.fromCharCode(byte);
    }
    return undefined;
  }

  /** What is held. The application's `text` and `json` reuse it. */
  text(): string {
    const chunks = this.#chunks;
    return (this.#text ??= decoder.decode(chunks.length === 1 ? chunks[0] : Buffer.concat(chunks)));
  }

  discard(reason?: unknown): void {
    this.#reader?.cancel(reason).catch(() => undefined);
  }

  /** The response with its whole body, what was held included. */
  release(headers = this.#response.headers): Response {
    if (!this.ended) abandoned.register(this, this.#reader!);
    return new ReleasedResponse(this.#response, headers, this);
  }

  wholeText(): string | undefined {
    return this.ended && !this.error && !this.#watcher ? this.text() : undefined;
  }

  stream(): ReadableStream<Uint8Array> {
    const pull = async (controller: ReadableStreamDefaultController<Uint8Array>): Promise<void> => {
      const chunk =
        this.#chunks.shift() ??
        (this.ended ? undefined : this.#take(await (this.#pending ?? this.#reader!.read())));
      if (chunk) controller.enqueue(chunk);
      else if (this.error !== undefined) controller.error(this.error);
      else if (this.#watcher?.unfinished) controller.error(cutError());
      else controller.close();
    };
    // With no read-ahead, an error cannot overtake the chunks before it.
    return new ReadableStream({ pull, cancel: (reason) => this.discard(reason) }, { highWaterMark: 0 });
  }

  #take({ done, value }: Read): Uint8Array | undefined {
    this.#pending = undefined;
    this.ended = done;
    if (done) this.#watcher?.end();
    else this.#watcher?.feed(value);
    return value;
  }
}
