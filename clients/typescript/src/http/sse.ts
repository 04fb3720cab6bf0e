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
const BLOCK_OUTPUT = ["text", "thinking", "data", "content", "summary", "input", "arguments", "refusal"];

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
  #atEof = false;
  /** The first characters that are not white space. */
  #head = "";
  readonly #decoder = new StringDecoder();
  readonly #parser = createParser({ onEvent: (event) => this.#see(event) });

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
      if (!this.outputStarted) continue;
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
    return this.#knownDialect && !this.#ended;
  }

  #see({ event, data }: EventSourceMessage): void {
    if (this.#ended) return;
    if (data.startsWith("[DONE]")) {
      this.#ended = this.outputStarted = true;
      return;
    }
    if (this.outputStarted && !MAY_END.test(event ?? "") && !MAY_END.test(data)) return;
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
    this.#ended = FINAL_EVENTS.has(name) || (choices?.some((choice) => choice.finish_reason) ?? false);
    if (this.outputStarted) return;
    this.#knownDialect ||= choices !== undefined || /^(response\.|message_start$|content_block_)/.test(name);
    this.outputStarted =
      this.#ended || !(choices?.every(isRoleOnly) ?? (data === "" || isOpening(name, body)));
  }
}

function isOpening(name: string, body: Fields): boolean {
  const field = BLOCK_EVENTS.get(name);
  return field ? BLOCK_OUTPUT.every((key) => isEmpty(fieldsOf(body[field])[key])) : QUIET_EVENTS.has(name);
}

function isRoleOnly({ delta, text }: Fields): boolean {
  return (
    isEmpty(text) && Object.entries(fieldsOf(delta)).every(([key, value]) => key === "role" || isEmpty(value))
  );
}
