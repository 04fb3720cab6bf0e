import * as table from "../dialects.js";
import { Choices, kindOf, parseEvent } from "./event.js";
import { FrameSplitter } from "./frames.js";
import type { RequestInfo } from "./request.js";
import { hasShape } from "./shape.js";
import { JsonSplitter, SseSplitter, type Event, type Splitter } from "./split.js";

/** Tells a client what to do with a response. After any but "hold" and "output" it does not change. */
export type Verdict =
  /** There is no output yet. Keep the response from the application, and read on. */
  | "hold"
  /** The stream has begun. Hand on what was held, and feed each piece before handing it on. */
  | "output"
  /** There is nothing more to check. Hand on everything. */
  | "complete"
  /** A failure came before output. Ask the decider, with the check's `body`. */
  | "failed"
  /** A failing finish reason came after output. Hand on the body up to `failureEnd`, and then raise an error. */
  | "failed_after_output"
  /** The body ended early. Ask the decider if nothing was handed on, and otherwise raise an error. */
  | "cut";

/** The UTF-8 byte order mark, as Latin-1 text. */
const BYTE_ORDER_MARK = "\xEF\xBB\xBF";
const LEADING_BLANKS = /^[ \t\r\n]*(?:\xEF\xBB\xBF[ \t\r\n]*)?/;
/** The ways in which an SSE stream can begin. */
const SSE_STARTS = [":", "data:", "event:", "id:", "retry:"];

/**
 * Finds the failures in the body of a 2xx response. It is given the decompressed body in pieces, and its verdict
 * does not depend on where they are split.
 */
export class ResponseCheck {
  verdict: Verdict = "hold";
  /** The answer, or the event's data, that showed a failure. It is empty for a blank response. */
  body = "";
  /** The offset in the body at which the event that showed a failure ends. */
  failureEnd = 0;
  /**
   * Whether the body is a stream, as far as is known. A client holds a stream for at most MAX_HELD_MS. It holds a
   * whole answer until it is there, since gateways send blanks for minutes while the model works.
   */
  isStream: boolean;

  readonly #status: number;
  readonly #mediaType: string;
  /** The media type promises neither JSON nor a stream. */
  readonly #maybePlainText: boolean;
  /** The bytes fed so far. */
  #size = 0;
  /** The first bytes that are not blank, until they show the format. */
  #start = Buffer.alloc(0);
  #splitter?: Splitter;
  /** Where the latest event ended. */
  #lastEnd = 0;
  /** An event has shown that a final event must come. */
  #knownDialect = false;
  #sawOutput = false;
  readonly #choices = new Choices();

  /** If there is nothing to check, as for audio or a call that is no inference call, the verdict is "complete". */
  constructor(request: Pick<RequestInfo, "inference" | "transcription">, status: number, contentType: string) {
    const mediaType = contentType.toLowerCase().split(";")[0]!.trim();
    this.#status = status;
    this.#mediaType = mediaType;
    this.isStream = [table.SSE_TYPE, table.BINARY_STREAM_TYPE, ...table.JSON_STREAM_TYPES].includes(mediaType);
    if (mediaType === table.BINARY_STREAM_TYPE) this.#splitter = new FrameSplitter();

    this.#maybePlainText = !this.isStream && (mediaType === "" || mediaType.startsWith("text/"));
    const checkable = this.isStream || mediaType.endsWith("json") || (this.#maybePlainText && !request.transcription);
    if (!request.inference || !checkable) this.verdict = "complete";
  }

  /** Tells the check that the client has handed on what it held, because the time was up. */
  release(): Verdict {
    if (this.verdict === "hold") this.verdict = "output";
    return this.verdict;
  }

  /** Takes the next piece of the body. */
  feed(bytes: Uint8Array): Verdict {
    if (this.#settled()) return this.verdict;
    let piece = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
    this.#size += piece.length;
    if (!this.#splitter) piece = this.#detectFormat(piece);
    if (this.#splitter) this.#readEvents(this.#splitter, piece);
    this.#releaseIfPast(this.#size);
    if (!this.#settled() && this.#size - this.#lastEnd > table.MAX_EVENT_BYTES) this.verdict = "complete";
    return this.verdict;
  }

  /** Takes the clean end of the body. If the connection breaks instead, the client has that error to report. */
  end(): Verdict {
    if (this.#settled()) return this.verdict;
    // A last event that lacks its blank line still counts, if its data is whole.
    const last = this.#splitter?.unfinished?.();
    if (last && parseEvent(last).wellFormed) this.#readEvent(last);
    if (this.#settled()) return this.verdict;

    const isBlank = this.#size === 0 || (!this.#splitter && this.#start.length === 0);
    // Nothing says how a body of an unknown dialect should end.
    const mayEndAnywhere = !this.#knownDialect && (this.#sawOutput || this.#maybePlainText);
    const owesNothing = this.#choices.allFinished() || mayEndAnywhere;
    // A 202 or a 204 need not have a body.
    if (isBlank && this.#status !== 200) this.verdict = "complete";
    else if (isBlank && this.verdict === "hold") this.verdict = "failed";
    else this.verdict = owesNothing ? "complete" : "cut";
    return this.verdict;
  }

  #settled(): boolean {
    return this.verdict !== "hold" && this.verdict !== "output";
  }

  #releaseIfPast(offset: number): void {
    if (this.isStream && offset > table.MAX_HELD_BYTES) this.release();
  }

  /**
   * Chooses the splitter by the first bytes, since gateways mislabel both streams and whole answers.
   * It returns the bytes for the splitter.
   */
  #detectFormat(piece: Buffer): Buffer {
    const bytes = Buffer.concat([this.#start, piece]);
    const text = bytes.toString("latin1").replace(LEADING_BLANKS, "");
    this.#start = bytes.subarray(bytes.length - text.length);
    const skipped = this.#size - text.length;
    this.#releaseIfPast(skipped);
    if (text.startsWith("{") || text.startsWith("[")) {
      this.#splitter = new JsonSplitter(skipped);
      this.isStream = table.JSON_STREAM_TYPES.includes(this.#mediaType);
    } else if (SSE_STARTS.some((start) => text.startsWith(start))) {
      this.#splitter = new SseSplitter(skipped);
      this.isStream = true;
    } else if (![BYTE_ORDER_MARK, ...SSE_STARTS].some((start) => start.startsWith(text))) {
      this.verdict = "complete";
    }
    return this.#start;
  }

  #readEvents(splitter: Splitter, piece: Buffer): void {
    const { events, ok } = splitter.split(piece);
    for (const event of events) {
      this.#lastEnd = event.end;
      this.#releaseIfPast(event.end);
      if (this.isStream) this.#readEvent(event);
      else this.#readAnswer(event);
      if (this.#settled()) return;
    }
    if (!ok) this.verdict = "complete";
  }

  /** Judges a whole answer, or the first element of an array. */
  #readAnswer(event: Event): void {
    if (Buffer.byteLength(event.data) > table.MAX_SEARCHED_BYTES || this.verdict !== "hold") {
      this.verdict = "complete";
      return;
    }
    const { fields } = parseEvent(event);
    const kind = kindOf(event, fields);
    const failed = kind === "error" || kind === "failedFinish" || hasShape(fields, table.EMPTY_ANSWER_SHAPES);
    if (failed) this.#fail("failed", event);
    else this.verdict = "complete";
  }

  #readEvent(event: Event): void {
    const { fields } = parseEvent(event);
    const kind = kindOf(event, fields);
    this.#knownDialect ||= hasShape(fields, table.EVENT_SHAPES);
    const choiceFinished = this.#choices.note(fields, kind);

    if (this.verdict === "hold" && (kind === "error" || kind === "failedFinish")) {
      this.#fail("failed", event);
    } else if (kind === "failedFinish") {
      this.#fail("failed_after_output", event);
    } else if (kind === "error" || kind === "final") {
      this.verdict = "complete";
    } else if (kind === "output" || choiceFinished) {
      this.#sawOutput = true;
      this.release();
    }
  }

  #fail(verdict: Verdict, { data, end }: Event): void {
    this.verdict = verdict;
    this.body = data;
    this.failureEnd = end;
  }
}
