import { StringDecoder } from "node:string_decoder";
import { createParser, type EventSourceMessage } from "eventsource-parser";
import { fieldsOf, parseJson, type Fields } from "../errors.js";
import { isEmpty, isError } from "./shapes.js";

const LINE_STARTS = [":", "data:", "event:", "id:", "retry:"];
const HEAD_LENGTH = 6;

const ERROR_EVENTS = new Set(["error", "response.failed"]);
const FINAL_EVENTS = new Set(["response.completed", "response.incomplete", "message_stop"]);
const QUIET_EVENTS = new Set([
  "ping",
  "keepalive",
  "message_start",
  "response.created",
  "response.queued",
  "response.in_progress",
]);
/** Events that open a block of output, and the field that holds the block. */
const BLOCK_EVENTS = new Map([
  ["content_block_start", "content_block"],
  ["response.output_item.added", "item"],
  ["response.content_part.added", "part"],
  ["response.reasoning_summary_part.added", "part"],
]);
/** Blocks that say nothing by starting. A tool call does, and on the provider's side may be running. */
const TEXT_BLOCKS = new Set<unknown>([
  "text",
  "thinking",
  "message",
  "reasoning",
  "output_text",
  "summary_text",
]);
const KNOWN_PATH = /^[^?#]*\/(?:completions|responses|v1\/messages)(?:[?#]|$)/;

/** Every final event and error event matches this. Ordinary deltas do not, so they are never parsed. */
const MAY_END =
  /finish_reason"\s*:\s*"|\[DONE\]|error|failed|response\.(?:completed|incomplete)|message_stop/;

/** Follows a stream of server-sent events: has output begun, did an error come first, and has it ended properly? */
export class StreamWatcher {
  /** An event has come that is neither an opening event nor an error. */
  outputStarted = false;
  /** An error event that came before any output. */
  errorEvent?: string;
  #knownDialect = false;
  #ended = false;
  /** A choice has finished, and no other has gone on since. Some servers then send no [DONE]. */
  #finished = false;
  #atEof = false;
  /** The first characters that are not white space. */
  #head = "";
  readonly #url: string;
  readonly #decoder = new StringDecoder();
  readonly #parser = createParser({ onEvent: (event) => this.#see(event) });

  /** Before any output, `url` shows the dialect too. */
  constructor(url: string) {
    this.#url = url;
  }

  feed(chunk: Uint8Array): void {
    if (this.#ended || (this.outputStarted && !this.#knownDialect)) return;
    const text = this.#decoder.write(chunk);
    let at = this.#head === "" && text.startsWith("\uFEFF") ? 1 : 0;
    if (this.#head.length < HEAD_LENGTH) {
      this.#head = (this.#head + text).trimStart().slice(0, HEAD_LENGTH);
      // Some servers send plain text or JSON under this content type.
      this.outputStarted ||= !LINE_STARTS.some((start) =>
        start.startsWith(this.#head.slice(0, start.length)),
      );
    }
    // Feeds one event at a time, so that it can leap to the next that may end the stream.
    for (let end; (end = text.indexOf("\n\n", at)) >= 0;) {
      this.#parser.feed(text.slice(at, end + 2));
      at = end + 2;
      if (!this.outputStarted || this.#finished) continue;
      const found = text.slice(at).search(MAY_END);
      at = Math.max(at, text.lastIndexOf("\n\n", found < 0 ? Infinity : at + found) + 2);
    }
    this.#parser.feed(text.slice(at));
  }

  /** Call it when the body ends. Some servers leave out the blank line after their last event. */
  end(): void {
    this.#atEof = true;
    this.#parser.feed("\n\n");
  }

  /** Whether the stream is of OpenAI's chat or Responses API, or of Anthropic's, and owes its final event. */
  get unfinished(): boolean {
    if (this.#ended || this.#finished) return false;
    return this.#knownDialect || (!this.outputStarted && KNOWN_PATH.test(this.#url));
  }

  #see({ event, data }: EventSourceMessage): void {
    if (this.#ended) return;
    if (data.startsWith("[DONE]")) {
      this.#ended = this.outputStarted = true;
      return;
    }
    if (this.outputStarted && !this.#finished && !MAY_END.test(event ?? "") && !MAY_END.test(data)) return;
    const json = parseJson(data);
    if (this.#atEof && json === undefined && event !== "error") return; // The event itself was cut.
    const body = fieldsOf(json);
    const name = typeof body.type === "string" ? body.type : (event ?? "");
    const choices = Array.isArray(body.choices) ? body.choices.map(fieldsOf) : undefined;

    if (event === "error" || ERROR_EVENTS.has(name) || isError(body)) {
      this.#ended = true;
      if (!this.outputStarted) this.errorEvent = data;
      return;
    }
    this.#ended = FINAL_EVENTS.has(name);
    if (choices?.some((choice) => choice.finish_reason)) this.#finished = true;
    else if (choices && !choices.every(saysNothing)) this.#finished = false;
    if (this.outputStarted) return;
    this.#knownDialect ||= choices !== undefined || /^(response\.|message_start$|content_block_)/.test(name);
    this.outputStarted =
      this.#ended ||
      this.#finished ||
      !(choices?.every(saysNothing) ?? (data === "" || isOpening(name, body)));
  }
}

function isOpening(name: string, body: Fields): boolean {
  const field = BLOCK_EVENTS.get(name);
  if (!field) return QUIET_EVENTS.has(name);
  const { type, text, thinking, content, summary } = fieldsOf(body[field]);
  return TEXT_BLOCKS.has(type) && [text, thinking, content, summary].every(isEmpty);
}

function saysNothing({ delta, text, message }: Fields): boolean {
  return [text, message, ...Object.values({ ...fieldsOf(delta), role: null })].every(isEmpty);
}
