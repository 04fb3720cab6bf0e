import { anySignal } from "./signals.js";
import type { Decision, Facts } from "./types.js";

/** Names one attempt of one call. */
export interface AttemptEvent {
  requestId: string;
  /** 1 for the first request. In the two retry events, the attempt that failed. */
  attempt: number;
  provider: string;
}

export interface FailureEvent extends AttemptEvent {
  /** What the decider is about to be told, before it is filtered and cut to size. */
  facts: Facts;
}

export interface RetryEvent extends AttemptEvent {
  delayMs: number;
  reason: Decision["reason"];
  standIn: boolean;
  decision: Decision;
}

/** Each hook is awaited. What one throws is logged and ignored, except for `beforeRequest`. */
export interface Hooks {
  /** Throw to refuse the attempt. The call then ends with the provider's last error, or with yours if there is none. */
  beforeRequest?(event: AttemptEvent): unknown;
  /** Return `{circuitOpen: true}` to tell the decider that your breaker is open. */
  onError?(event: FailureEvent): { circuitOpen?: boolean } | void | Promise<{ circuitOpen?: boolean } | void>;
  /** For a stream, this runs at the first output. */
  onSuccess?(event: AttemptEvent): unknown;
  onRetryScheduled?(event: RetryEvent): unknown;
  onRetryStarted?(event: RetryEvent): unknown;
}

export interface CallOptions extends Hooks {
  /** Default: the host name in the URL. */
  provider?: string;
  /** Default: the model that the request's JSON body or URL names. */
  model?: string;
  /** What the policy's `contextPolicies` select on. */
  context?: Record<string, string>;
  /** Seeds the jitter and joins log lines. Default: random, one for each call. */
  requestId?: string;
  /** A time, as from `Date.now()`. No retry is made that would pass it, and an attempt that does is aborted. */
  deadline?: Date | number;
  /** Aborts an attempt that has not answered in this time, and asks about it as a timeout. Default: none. */
  attemptTimeoutMs?: number;
  /** Running the call twice would do harm. */
  nonIdempotent?: boolean;
  /** Ends the attempt, the decision or the wait at once. */
  signal?: AbortSignal;
}

/** Lays `over` on `base`. Contexts are merged, both signals and the earlier deadline hold, and undefined changes nothing. */
export function mergeOptions<T extends CallOptions>(base: T, over?: T): T {
  if (!over) return base;
  const given = Object.entries(over).filter(([, value]) => value !== undefined);
  return {
    ...base,
    ...Object.fromEntries(given),
    context: { ...base.context, ...over.context },
    signal: anySignal(base.signal, over.signal),
    deadline: Math.min(Number(base.deadline ?? Infinity), Number(over.deadline ?? Infinity)),
  };
}
