import type { Advice, FailureClass, Reason } from "./gen/decider/v1/decider_pb.js";

/** The facts of one failed attempt. The fields are those of `DecideRequest`. */
export interface Facts {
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
}

/** What to do about a failure, and why. Enum values are spelled as in policy files: "rate_limit". */
export interface Decision {
  action: "retry" | "fail";
  /** The wait before the retry; 0 on a fail. */
  delayMs: number;
  reason: Lowercase<keyof typeof Reason>;
  failureClass: Lowercase<keyof typeof FailureClass>;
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
  policyVersion: string;
  trace: { stage: string; subject: string; detail: string; layer: string }[];
  /** The decider did not answer, so the client's stand-in rule did. */
  standIn: boolean;
  /** With `standIn`, why the decider did not answer. */
  cause?: string;
}

/** How one retry turned out. Apart from `success`, it repeats the facts and decision that led to the retry. */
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
