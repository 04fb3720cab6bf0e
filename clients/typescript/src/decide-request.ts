import { StringDecoder } from "node:string_decoder";
import type { Message } from "@bufbuild/protobuf";
import { DECIDER_HEADER_PREFIXES, DECIDER_HEADERS, MAX_BODY_BYTES } from "./dialects.js";
import { describeError, isStatus, responseIn } from "./errors.js";
import type * as api from "./gen/decider/v1/decider_pb.js";
import type { Failure } from "./types.js";

const MAX_ERROR_BYTES = 8 * 1024;
const MAX_VALUE_BYTES = 1024;
const MAX_HEADERS = 128;

// The API's messages as plain objects, which can be made without loading protobuf.
export type LineState = Omit<api.LineState, keyof Message>;
export type RouteState = Partial<Omit<api.Route, keyof Message>>;
export type DecideRequest = Omit<api.DecideRequest, keyof Message | "line" | "routes"> &
  Pick<Failure, "line" | "routes">;

/** What may leave the process of a failure: it is bounded, and free of credentials. */
export function toDecideRequest(failure: Failure): DecideRequest {
  if (!Number.isInteger(failure.attempt) || failure.attempt < 1) {
    throw new RangeError("attempt must be a whole number, and is 1 on the first failure");
  }
  const response = responseIn(failure.error);
  const status = failure.status ?? response.status;
  const context = Object.entries<unknown>(failure.context ?? {}).filter(([, value]) => value !== undefined);
  return {
    attempt: toUint32(failure.attempt),
    status: isStatus(status) ? status : 0,
    body: clip(hide(failure.keys, failure.body ?? response.body ?? ""), MAX_BODY_BYTES),
    headers: allowedHeaders(failure.headers ?? response.headers ?? {}),
    retryAfter: clip(failure.retryAfter ?? "", MAX_VALUE_BYTES),
    error: clip(redact(hide(failure.keys, describeError(failure.error)).slice(0, MAX_BODY_BYTES)), MAX_ERROR_BYTES),
    requestId: failure.requestId ?? "",
    provider: failure.provider ?? "",
    model: clip(failure.model ?? "", MAX_VALUE_BYTES),
    context: Object.fromEntries(context.map(([key, value]) => [key, String(value)])),
    elapsedMs: toUint32(failure.elapsedMs),
    remainingMs: failure.remainingMs === undefined ? undefined : toUint32(failure.remainingMs),
    outputStarted: Boolean(failure.outputStarted),
    nonIdempotent: Boolean(failure.nonIdempotent),
    circuitOpen: Boolean(failure.circuitOpen),
    waiting: toUint32(failure.waiting),
    recentAttempts: toUint32(failure.recentAttempts),
    recentFailures: toUint32(failure.recentFailures),
    explain: Boolean(failure.explain),
    history: failure.history ?? "",
    line: failure.line,
    routes: failure.routes,
    route: failure.route ?? "",
  };
}

/** Strips queries and credentials from the URLs in a text, and bearer tokens and header values from the rest. */
export function redact(text: string): string {
  return text
    .replace(/:\/\/[^\s"'<>]+/g, (url) => url.replace(/^:\/\/[^/?#]*@/, "://").replace(/[?#].*/, ""))
    .replace(/\?[\w.%-]+=[^\s"'<>]*/g, "")
    .replace(/\bBearer [\w.~+/=-]{8,}/g, "Bearer [redacted]")
    .replace(/"[^"]*"(?= is an invalid header value)/g, "[redacted]");
}

function hide(keys: string[] | undefined, text: string): string {
  for (const key of keys ?? []) text = text.replaceAll(key, "***");
  return text;
}

function allowedHeaders(headers: NonNullable<Failure["headers"]>): Record<string, string> {
  const entries = Symbol.iterator in headers ? [...headers] : Object.entries(headers);
  const all = entries
    .filter(([name, value]) => value !== undefined && name.length <= MAX_VALUE_BYTES)
    .map(([name, value]) => [name.toLowerCase(), clip(String(value), MAX_VALUE_BYTES)] as const);
  // The fixed names go first, so that a flood of rate-limit headers cannot push out Retry-After.
  const allowed = [
    ...all.filter(([name]) => DECIDER_HEADERS.includes(name)),
    ...all.filter(([name]) => DECIDER_HEADER_PREFIXES.some((prefix) => name.startsWith(prefix))),
  ];
  return Object.fromEntries(allowed.slice(0, MAX_HEADERS));
}

/** Cuts a text between characters so that its UTF-8 fits, and replaces lone surrogates, which UTF-8 cannot hold. */
function clip(text: string, maxBytes: number): string {
  return new StringDecoder().write(Buffer.from(text.slice(0, maxBytes)).subarray(0, maxBytes));
}

function toUint32(value = 0): number {
  return Math.min(Math.max(Math.floor(value) || 0, 0), 2 ** 32 - 1);
}
