// What the retry loop needs of the work that it repeats.
import { attachDecision } from "./decision-of.js";
import { responseIn } from "./errors.js";
import type { AttemptEvent } from "./options.js";
import type { Destination } from "./routes.js";
import type { Decision, Failure } from "./types.js";

/** What an attempt is given. */
export interface Attempt extends AttemptEvent {
  /** Aborts on the call's signal, deadline or attempt timeout. Pass it on. */
  signal: AbortSignal | undefined;
  /** The policy says to continue from the last token rather than start again. */
  resume: boolean;
  /** Call it when output first reaches the application. Only a policy for streams retries after that. */
  markOutputStarted(this: void): void;
}

/** How an attempt ended. */
export interface Outcome<T> {
  /** Absent on a success. */
  failure?: Pick<Failure, "status" | "headers" | "body" | "error" | "nonIdempotent" | "keys">;
  /** The call ends with no question: the error is not the provider's, or an inner layer has done the retrying. */
  final?: boolean;
  /** The request's body could be read only once, so there can be no second attempt. */
  oneShot?: boolean;
  /** What the application gets is a stream whose output has begun. */
  streams?: boolean;
  /** Returns or throws what the application gets if the call ends with this attempt's result. */
  finish(decision?: Decision): T;
  /** Frees the connection. What was read of the response stays readable. */
  discard?(): void;
}

/** The work that a call repeats. */
export interface Work<T> {
  /** Where the call may go, in order of preference. There is at least one. */
  destinations: Destination[];
  /** Whether the decider is told of the destinations, as routes. */
  canMove: boolean;
  /** Whether the call goes through its destination's line. */
  usesLine: boolean;
  /** When an SDK's timeout ends the call, as from `Date.now()`. */
  sdkDeadline?: number;
  /** Runs when the call starts to wait in a line. */
  onHeld?(): void;
  /** Makes one attempt. It reports a failure in its outcome, and does not throw. */
  send(attempt: Attempt, destination: Destination): Promise<Outcome<T>>;
}

/** The outcome of an attempt that threw. */
export function thrown(error: unknown, { route }: Destination): Outcome<never> {
  return {
    failure: { ...responseIn(error), error },
    finish(decision) {
      if (decision) attachDecision(error, decision, route?.name);
      throw error;
    },
  };
}
