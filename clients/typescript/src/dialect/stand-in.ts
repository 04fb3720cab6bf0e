import type { DecideRequest } from "../decide-request.js";
import * as table from "../dialects.js";
import type { Decision } from "../types.js";

/** What nginx and others log when the caller left while the work went on. */
const STATUS_CLIENT_CLOSED = 499;

/** What the stand-in needs beyond the question that the decider did not answer. */
export interface StandInState {
  /** The stand-in's own retries since the decider last answered for this call. */
  retries: number;
  /** The decider has answered for this call before. */
  midSeries: boolean;
  /** The attempt failed before any of the request was sent. */
  neverConnected: boolean;
  /** The failure is the application's own cancel. */
  canceled: boolean;
  /** The time against which a date in Retry-After is read if the response has no Date, as from `Date.now()`. */
  now: number;
}

/** Decides when the decider cannot. */
export function standIn(
  question: DecideRequest,
  state: StandInState,
): Pick<Decision, "action" | "reason" | "delayMs" | "hintMs" | "maxRetries"> {
  const maxRetries = state.midSeries ? table.STAND_IN_MID_SERIES_RETRIES : table.STAND_IN_RETRIES;
  const hintMs = hintOf(question, state.now);
  const backoffMs = backoff(question, Math.min(state.retries, maxRetries));
  // In mid-series a short hint must not use up the retries before the decider is back.
  const usesHint = hintMs > backoffMs || (hintMs > 0 && !state.midSeries);
  const delayMs = usesHint ? hintMs : backoffMs;

  const fail = (reason: Decision["reason"]) => ({ action: "fail", reason, delayMs: 0, hintMs, maxRetries }) as const;
  const mayHaveBegun = !state.neverConnected && !isRefusal(question.status);
  if (state.canceled || !looksTransient(question)) return fail("not_retryable");
  if (question.circuitOpen) return fail("circuit_open");
  if (question.outputStarted || (question.nonIdempotent && mayHaveBegun)) return fail("unsafe_replay");
  if (state.retries >= maxRetries) return fail("retries_exhausted");
  if (hintMs > table.STAND_IN_MAX_HINT_MS) return fail("hint_too_long");
  if (delayMs + table.STAND_IN_ATTEMPT_MS > (question.remainingMs ?? Infinity)) return fail("deadline");
  return { action: "retry", reason: usesHint ? "server_hint" : "backoff", delayMs, hintMs, maxRetries };
}

/** Follows the OpenAI and Anthropic SDKs. */
function looksTransient({ status, headers, body }: DecideRequest): boolean {
  // A body that was cut or blank holds no error that might be permanent.
  if (status >= 200 && status < 300) return body === "";
  if (headers["x-should-retry"] === "true") return true;
  if (headers["x-should-retry"] === "false") return false;
  return [0, 408, 409, 429].includes(status) || status >= 500;
}

/** Whether a status shows that the work never began. */
function isRefusal(status: number): boolean {
  return status >= 400 && status < 500 && status !== 408 && status !== STATUS_CLIENT_CLOSED;
}

/** Doubles the base delay for each retry. The jitter is a hash, so that clients in every language agree. */
function backoff({ requestId, attempt }: DecideRequest, retries: number): number {
  const draw = requestId ? fnv1a(`${requestId}:${attempt}`) / 2 ** 32 : Math.random();
  const jitter = 1 - table.STAND_IN_JITTER_RATIO + 2 * table.STAND_IN_JITTER_RATIO * draw;
  return Math.round(table.STAND_IN_BASE_DELAY_MS * 2 ** retries * jitter);
}

function fnv1a(text: string): number {
  return Buffer.from(text).reduce((hash, byte) => Math.imul(hash ^ byte, 0x01000193), 0x811c9dc5) >>> 0;
}

/** The wait that the response names, in milliseconds, or 0. */
function hintOf({ headers, retryAfter }: DecideRequest, now: number): number {
  const value = retryAfter || headers["retry-after"];
  const untilDate = httpDate(value) - (httpDate(headers.date) || now);
  const ms = decimal(headers["retry-after-ms"]) || 1000 * decimal(value) || untilDate || 0;
  return Math.min(Math.max(Math.round(ms), 0), 2 ** 32 - 1);
}

/** 0 for anything but digits with an optional fraction. */
function decimal(text = ""): number {
  return /^\d+(\.\d+)?$/.test(text.trim()) ? Number(text) : 0;
}

/** NaN for anything but an HTTP date, which starts with a weekday and is always in GMT. */
function httpDate(text = ""): number {
  return /^(Mon|Tue|Wed|Thu|Fri|Sat|Sun)/.test(text) ? Date.parse(text.replace(/( GMT)?$/, " GMT")) : NaN;
}
