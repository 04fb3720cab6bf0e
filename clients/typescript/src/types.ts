import type { LineState, RouteState } from "./decide-request.js";
import type { Advice, FailureClass, LineClosure, Reason, Scope } from "./gen/decider/v1/decider_pb.js";

/** The facts of one failed attempt. The fields are those of `DecideRequest`. */
export interface Failure {
  /** Keys that the body or the error may quote. They are hidden from the decider. */
  keys?: string[];
  /** Attempts so far, the failed one included: 1 on the first failure. */
  attempt: number;
  /** HTTP status. Leave it out if there was no response. */
  status?: number;
  /** Response body or SSE error event. The first 64 KiB are sent. */
  body?: string;
  /** Response headers. Only those on the allow-list are sent. */
  headers?: Headers | Record<string, string | string[] | undefined>;
  /** `Retry-After` as received, or a duration such as "8515ms". */
  retryAfter?: string;
  /** Error text, or what was thrown. An SDK's error also supplies the status, headers and body. */
  error?: unknown;
  requestId?: string;
  provider?: string;
  model?: string;
  context?: Record<string, string>;
  elapsedMs?: number;
  remainingMs?: number;
  outputStarted?: boolean;
  nonIdempotent?: boolean;
  circuitOpen?: boolean;
  /** This and the next two default to the client's own counters for `provider`. */
  waiting?: number;
  recentAttempts?: number;
  recentFailures?: number;
  /** Fill in the decision's `trace`. */
  explain?: boolean;
  /** The `history` of this call's previous decision. With it, each policy group counts only its own failures. */
  history?: string;
  /** The state of the line that the attempt went through. Without it, the decision closes no line. */
  line?: LineState;
  /** The routes that this call may use, in order of preference. */
  routes?: RouteState[];
  /** The name of the route that failed. Default: the first. */
  route?: string;
}

/** What to do about a failure, and why. Enum values are spelled as in policy files: "rate_limit". */
export interface Decision {
  action: "retry" | "fail";
  /** The wait before the retry; 0 on a fail. */
  delayMs: number;
  reason: Lowercase<keyof typeof Reason>;
  failureClass: Lowercase<keyof typeof FailureClass>;
  /** The evidence for `failureClass` is weak or contradicts itself. */
  uncertain: boolean;
  /** What must change for the call to work at once. */
  scope: Lowercase<keyof typeof Scope>;
  advice: Lowercase<keyof typeof Advice>;
  group: string;
  /** The wait that the server named, even if unused; 0 if it named none. */
  hintMs: number;
  /** Absent if unlimited. */
  maxRetries?: number;
  /** Continue from the last token rather than start again. */
  resume: boolean;
  /** One line for a person. */
  message: string;
  /** What to send as `history` with this call's next failure. */
  history: string;
  /** With the reason "deadline": only `remainingMs` refused the retry, and the policy would have allowed it. */
  callerDeadline: boolean;
  /** Only the SDK's own timeout left no room for the retry, so the SDK is left free to make it. */
  callerMayRetry?: boolean;
  /** How to close the line of the attempt that failed. */
  closeLine?: LineClosure;
  /** Send the retry as soon as its delay is over, without waiting in the line. */
  skipLine: boolean;
  /** On a retry with routes, the name of the route to use. */
  route: string;
  /** The routes to use instead, in order, if `route` goes out of use before the retry is sent. */
  fallbackRoutes: string[];
  /** With routes: this failure's error is the most useful so far. */
  keepError: boolean;
  /** On a fail with routes, what each route that was tried last answered. */
  routeOutcomes: { route: string; status: number; failureClass: Decision["failureClass"] }[];
  policyVersion: string;
  trace: { stage: string; subject: string; detail: string; layer: string }[];
  /** The decider did not answer, so the client's stand-in rule did. */
  standIn: boolean;
  /** With `standIn`, why the decider did not answer. */
  cause?: string;
}

/** How one retry turned out. Apart from `success`, it repeats the failure and decision that led to the retry. */
export interface RetryOutcome {
  attempt: number;
  success: boolean;
  requestId?: string;
  group?: string;
  status?: number;
  delayMs?: number;
  provider?: string;
  model?: string;
}

/** Takes one line for each wait (`info`) and for each fault (`warn`). `console` and most loggers fit. */
export interface Logger {
  info(message: string): void;
  warn(message: string): void;
}
