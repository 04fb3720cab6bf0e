import { fieldsOf, parseJson } from "../json.js";
import type { Event, Splitter } from "./split.js";

// A frame of an AWS event stream is a prelude (its length, its headers' length and their checksum), the headers,
// the payload and a checksum.
const PRELUDE_BYTES = 12;
const CHECKSUM_BYTES = 4;
/** The type of a header whose value is a string. */
const STRING_HEADER = 7;

/** Reads Bedrock's binary stream. The SDK verifies each frame's last checksum. */
export class FrameSplitter implements Splitter {
  /** The offset in the body of the buffer's start. */
  #offset = 0;
  #buffer = Buffer.alloc(0);

  split(piece: Buffer): { events: Event[]; ok: boolean } {
    const events: Event[] = [];
    this.#buffer = Buffer.concat([this.#buffer, piece]);
    while (this.#buffer.length >= PRELUDE_BYTES) {
      const frame = this.#buffer;
      const length = frame.readUInt32BE(0);
      const headersEnd = PRELUDE_BYTES + frame.readUInt32BE(4);
      const intact = crc32(frame.subarray(0, 8)) === frame.readUInt32BE(8);
      if (!intact || headersEnd + CHECKSUM_BYTES > length) return { events, ok: false };
      if (frame.length < length) break;
      const headers = stringHeaders(frame.subarray(PRELUDE_BYTES, headersEnd));
      const payload = frame.toString("utf8", headersEnd, length - CHECKSUM_BYTES);
      this.#offset += length;
      this.#buffer = frame.subarray(length);
      events.push({ ...frameEvent(headers, payload), end: this.#offset });
    }
    return { events, ok: true };
  }
}

/** Node has this in zlib only from version 20.15. */
function crc32(bytes: Buffer): number {
  let crc = ~0;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? (crc >>> 1) ^ 0xedb88320 : crc >>> 1;
  }
  return ~crc >>> 0;
}

/** Reads headers up to the first that is not a string. Bedrock sends no others. */
function stringHeaders(data: Buffer): Map<string, string> {
  const headers = new Map<string, string>();
  while (data.length > 0) {
    const nameEnd = 1 + data.readUInt8(0);
    const valueStart = nameEnd + 3;
    if (data.length < valueStart || data[nameEnd] !== STRING_HEADER) break;
    const valueEnd = valueStart + data.readUInt16BE(nameEnd + 1);
    if (data.length < valueEnd) break;
    headers.set(data.toString("utf8", 1, nameEnd), data.toString("utf8", valueStart, valueEnd));
    data = data.subarray(valueEnd);
  }
  return headers;
}

/** Gives a frame the JSON form in which AWS documents it, such as {"throttlingException":{"message":""}}. */
function frameEvent(headers: Map<string, string>, payload: string): Omit<Event, "end"> {
  switch (headers.get(":message-type")) {
    case "exception":
      return { name: "error", data: nest(headers.get(":exception-type"), payload) };
    case "error":
      return { name: "error", data: nest(headers.get(":error-code"), headers.get(":error-message") ?? "") };
  }
  const type = headers.get(":event-type");
  if (type !== "chunk") return { name: "", data: nest(type, payload) };
  const { bytes } = fieldsOf(parseJson(payload));
  return { name: "", data: typeof bytes === "string" ? Buffer.from(bytes, "base64").toString() : "" };
}

/** The JSON object {name: payload}. A payload that is not JSON becomes {"message": payload}. */
function nest(name: string | undefined, payload: string): string {
  const value = parseJson(payload) === undefined ? JSON.stringify({ message: payload }) : payload;
  return `{${JSON.stringify(name || "unknown")}:${value}}`;
}
