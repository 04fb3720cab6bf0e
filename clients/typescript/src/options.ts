import type { Route } from "./routes.js";
import { anySignal } from "./signals.js";
import type { Decision, Failure } from "./types.js";

/** Names one attempt of one call. */
export interface AttemptEvent {
  requestId: string;
  /** 1 for the first request. In the two retry events, the attempt that failed. */
  attempt: number;
  provider: string;
  /** The route of the attempt, if the call has routes. */
  route?: Route;
}

export interface FailureEvent extends AttemptEvent {
  /** What the decider is about to be told, before it is filtered and cut to size. */
  facts: Failure;
}

export interface RetryEvent extends AttemptEvent {
  delayMs: number;
  reason: Decision["reason"];
  standIn: boolean;
  decision: Decision;
}

/** Each hook is awaited. What one throws is logged and ignored, except for `beforeRequest`. */
export interface Hooks {
  /** Throw to refuse the attempt. The call ends with the provider's last error, or with yours if there is none. */
  beforeRequest?(event: AttemptEvent): unknown;
  /** Return `{circuitOpen: true}` to tell the decider that your breaker is open. */
  onError?(event: FailureEvent): { circuitOpen?: boolean } | void | Promise<{ circuitOpen?: boolean } | void>;
  /** For a stream, this runs at the first output. */
  onSuccess?(event: AttemptEvent): unknown;
  /** The attempt waits in a line that an earlier failure closed. It runs at most once for a call. */
  onHeld?(event: AttemptEvent): unknown;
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
  /** Running the call twice would do harm. Default: true of a POST or PATCH that may create something. */
  nonIdempotent?: boolean;
  /** Running the call twice does no harm, even if it looks as if it creates something. `nonIdempotent` wins. */
  idempotent?: boolean;
  /** Where the call may go, in order of preference. The decider says when to move. At most 16. */
  routes?: readonly Route[];
  /** For an application's tests: never sleep or wait in a line. Default: the variable DECIDER_SKIP_WAITS. */
  skipWaits?: boolean;
  /** Ends the attempt, the decision or the wait at once. */
  signal?: AbortSignal;
}

/**
 * Overrides `base` with the options that are defined in `over`, except that contexts are merged, and that both
 * signals and the earlier deadline hold.
 */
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
