/** One event of a stream, or a whole JSON answer. */
export interface Event {
  /** The name of an SSE event, or "". */
  name: string;
  data: string;
  /** The offset in the body of the byte after it. */
  end: number;
}

/** Finds the events in a body that arrives in pieces. */
export interface Splitter {
  /** The events that the piece completes. `ok` is false if the body is not in this format. */
  split(piece: Buffer): { events: Event[]; ok: boolean };
  /** The event that the body stops in, if this format lets one count. */
  unfinished?(): Event;
}

const code = (character: string): number => character.charCodeAt(0);
const CR = code("\r");
const LF = code("\n");
const QUOTE = code('"');
const BACKSLASH = code("\\");
const OPEN_BRACE = code("{");
const CLOSE_BRACE = code("}");
const BETWEEN_OBJECTS = Buffer.from(" \t\r\n[,");

/** The text of a line or an object that may span pieces. */
class PartialText {
  #parts: Buffer[] = [];

  add(part: Buffer): void {
    if (part.length > 0) this.#parts.push(part);
  }

  take(): string {
    const parts = this.#parts;
    this.#parts = [];
    return (parts.length === 1 ? parts[0]! : Buffer.concat(parts)).toString();
  }
}

/** Follows the HTML standard's rules for an event stream. Libraries for it do not say where an event ends. */
export class SseSplitter implements Splitter {
  #offset: number;
  readonly #line = new PartialText();
  #previousByte = 0;
  #name = "";
  #data: string[] = [];

  constructor(offset: number) {
    this.#offset = offset;
  }

  split(piece: Buffer): { events: Event[]; ok: boolean } {
    const events: Event[] = [];
    let lineStart = 0;
    for (let at = 0; at < piece.length; at++) {
      const byte = piece[at]!;
      const previous = this.#previousByte;
      this.#previousByte = byte;
      if (byte !== CR && byte !== LF) continue;
      if (previous !== CR && previous !== LF) {
        this.#line.add(piece.subarray(lineStart, at));
        this.#readLine();
      } else if (previous === LF || byte === CR) {
        // The line is blank. The LF of a CRLF is not a line at all.
        events.push(this.#takeEvent(this.#offset + at + 1));
      }
      lineStart = at + 1;
    }
    this.#line.add(piece.subarray(lineStart));
    this.#offset += piece.length;
    return { events, ok: true };
  }

  unfinished(): Event {
    this.#readLine();
    return this.#takeEvent(this.#offset);
  }

  #readLine(): void {
    const line = this.#line.take();
    const [field = ""] = line.split(":", 1);
    const value = line.slice(field.length + 1).trim();
    if (field === "event") this.#name = value;
    if (field === "data") this.#data.push(value);
  }

  #takeEvent(end: number): Event {
    const event = { name: this.#name, data: this.#data.join("\n"), end };
    this.#name = "";
    this.#data = [];
    return event;
  }
}

/** Finds JSON objects that stand alone, one to a line, or in an array. */
export class JsonSplitter implements Splitter {
  #offset: number;
  readonly #object = new PartialText();
  #depth = 0;
  #inString = false;
  #escaped = false;

  constructor(offset: number) {
    this.#offset = offset;
  }

  split(piece: Buffer): { events: Event[]; ok: boolean } {
    const events: Event[] = [];
    let objectStart = 0;
    for (let at = 0; at < piece.length; at++) {
      const byte = piece[at]!;
      if (this.#depth === 0 && byte !== OPEN_BRACE) {
        if (!BETWEEN_OBJECTS.includes(byte)) return { events, ok: false };
        objectStart = at + 1;
        continue;
      }
      this.#track(byte);
      if (this.#depth > 0) continue;
      this.#object.add(piece.subarray(objectStart, at + 1));
      objectStart = at + 1;
      events.push({ name: "", data: this.#object.take(), end: this.#offset + objectStart });
    }
    this.#object.add(piece.subarray(objectStart));
    this.#offset += piece.length;
    return { events, ok: true };
  }

  /** Follows the strings and the braces of an object. */
  #track(byte: number): void {
    if (this.#escaped) this.#escaped = false;
    else if (byte === QUOTE) this.#inString = !this.#inString;
    else if (this.#inString) this.#escaped = byte === BACKSLASH;
    else if (byte === OPEN_BRACE) this.#depth++;
    else if (byte === CLOSE_BRACE) this.#depth--;
  }
}
