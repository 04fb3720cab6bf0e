import type { CleanFacts } from "./facts.js";
import type { Decision } from "./types.js";

const MAX_RETRIES = 2;
const BASE_DELAY_MS = 1000;
const MAX_HINT_MS = 60_000;
/** What a retry must leave of the caller's deadline for the attempt itself. */
const ATTEMPT_ROOM_MS = 1000;

/** The rule that every client follows while the decider does not answer. `cause` says why it did not. */
export function standIn(facts: CleanFacts, canceled: boolean, cause: string): Decision {
  const retryAfter = (facts.retryAfter || facts.headers["retry-after"])?.trim() ?? "";
  const hintMs = /^\d+$/.test(retryAfter) ? Math.min(Number(retryAfter) * 1000, 2 ** 32 - 1) : 0;
  const delayMs = hintMs || backoff(facts);
  const refused = canceled ? "not_retryable" : refusal(facts, hintMs, delayMs);
  return {
    action: refused ? "fail" : "retry",
    delayMs: refused ? 0 : delayMs,
    reason: refused ?? (hintMs ? "server_hint" : "backoff"),
    failureClass: "unspecified",
    advice: "unspecified",
    group: "",
    hintMs,
    maxRetries: MAX_RETRIES,
    resume: false,
    message: `the decider did not answer, so the stand-in rule applies: ${JSON.stringify(cause)}`,
    policyVersion: "",
    trace: [],
    standIn: true,
    cause,
  };
}

function refusal(facts: CleanFacts, hintMs: number, delayMs: number): Decision["reason"] | undefined {
  const { status } = facts;
  if (![0, 408, 429].includes(status) && (status < 500 || status > 599)) return "not_retryable";
  if (facts.circuitOpen) return "circuit_open";
  if (facts.outputStarted || facts.nonIdempotent) return "unsafe_replay";
  if (facts.attempt > MAX_RETRIES) return "retries_exhausted";
  if (hintMs > MAX_HINT_MS) return "hint_too_long";
  if (delayMs + ATTEMPT_ROOM_MS > (facts.remainingMs ?? Infinity)) return "deadline";
  return undefined;
}

/** 1 s, then 2 s, each within 25%. The jitter is a hash, so that clients in every language agree. */
function backoff({ requestId, attempt }: CleanFacts): number {
  const draw = requestId ? fnv1a(`${requestId}:${attempt}`) / 2 ** 32 : Math.random();
  return Math.round(BASE_DELAY_MS * attempt * (0.75 + 0.5 * draw));
}

function fnv1a(text: string): number {
  return Buffer.from(text).reduce((hash, byte) => Math.imul(hash ^ byte, 0x01000193), 0x811c9dc5) >>> 0;
}
