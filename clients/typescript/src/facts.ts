import { describeError, isStatus, responseIn } from "./errors.js";
import type { Facts } from "./types.js";

export const MAX_BODY_BYTES = 64 * 1024;
const MAX_ERROR_BYTES = 8 * 1024;
const MAX_VALUE_BYTES = 1024;
const MAX_HEADERS = 128;

const ALLOWED_HEADERS = new Set([
  "cf-mitigated",
  "content-type",
  "date",
  "retry-after",
  "retry-after-ms",
  "server",
  "x-amzn-errortype",
  "x-ms-error-code",
  "x-ms-retry-after-ms",
  "x-should-retry",
]);
const RATE_LIMIT_HEADER = /^(x-ratelimit-|ratelimit|anthropic-ratelimit-)/;

/** Facts that may leave the process: bounded, and free of credentials. */
export interface CleanFacts extends Facts {
  status: number;
  headers: Record<string, string>;
  error: string;
}

export function cleanFacts(facts: Facts): CleanFacts {
  if (!Number.isInteger(facts.attempt) || facts.attempt < 1) {
    throw new RangeError("attempt must be a whole number, and is 1 on the first failure");
  }
  const response = responseIn(facts.error);
  const status = facts.status ?? response.status;
  const context = Object.entries<unknown>(facts.context ?? {}).filter(([, value]) => value !== undefined);
  return {
    ...facts,
    status: isStatus(status) ? status : 0,
    body: clip(facts.body ?? response.body ?? "", MAX_BODY_BYTES),
    headers: allowedHeaders(facts.headers ?? response.headers ?? {}),
    error: clip(redact(describeError(facts.error).slice(0, MAX_BODY_BYTES)), MAX_ERROR_BYTES),
    model: clip(facts.model ?? "", MAX_VALUE_BYTES),
    context: Object.fromEntries(context.map(([key, value]) => [key, String(value)])),
    elapsedMs: toUint32(facts.elapsedMs ?? 0),
    remainingMs: facts.remainingMs === undefined ? undefined : toUint32(facts.remainingMs),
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

function allowedHeaders(headers: NonNullable<Facts["headers"]>): Record<string, string> {
  const entries = Symbol.iterator in headers ? [...headers] : Object.entries(headers);
  const all = entries
    .filter(([name, value]) => value !== undefined && name.length <= MAX_VALUE_BYTES)
    .map(([name, value]) => [name.toLowerCase(), clip(String(value), MAX_VALUE_BYTES)] as const);
  // The fixed names go first, so that a flood of rate-limit headers cannot push out Retry-After.
  const allowed = [
    ...all.filter(([name]) => ALLOWED_HEADERS.has(name)),
    ...all.filter(([name]) => RATE_LIMIT_HEADER.test(name)),
  ];
  return Object.fromEntries(allowed.slice(0, MAX_HEADERS));
}

/** Cuts a text between characters, so that its UTF-8 fits. */
function clip(text: string, maxBytes: number): string {
  if (text.length * 3 <= maxBytes) return text;
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(maxBytes)).read);
}

function toUint32(value: number): number {
  return Math.min(Math.max(Math.floor(value) || 0, 0), 2 ** 32 - 1);
}
