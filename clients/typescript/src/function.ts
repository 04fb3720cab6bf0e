// Retries a function of the application's.
import { AsyncLocalStorage } from "node:async_hooks";
import { decisionSince } from "./decision-of.js";
import { startGenerator } from "./generators.js";
import type { CallOptions } from "./options.js";
import { destinationsOf, type Destination } from "./routes.js";
import { thrown, type Attempt, type Outcome, type Work } from "./work.js";
import type { Decision } from "./types.js";

/** One run of the function. The HTTP layer tells it what became of the calls that the function made. */
export class OuterAttempt {
  /** The function moves between routes, so a call inside it is sent once and leaves its failure to the function. */
  doesAllRetries: boolean;
  readonly markOutputStarted: () => void;
  readonly #startedAt = performance.now();
  /** How the latest inner call failed. `status` is that of the response that the function got, if it got one. */
  #inner?: { status?: number; decision?: Decision; failure?: Outcome<unknown>["failure"] };

  constructor(attempt: Attempt, doesAllRetries: boolean) {
    this.markOutputStarted = attempt.markOutputStarted;
    this.doesAllRetries = doesAllRetries;
  }

  innerCallBegan(): void {
    this.#inner = undefined;
  }

  innerCallGaveUp(decision: Decision, status?: number): void {
    this.#inner = { decision, status };
  }

  /** Takes the result of an inner call that was sent once. */
  innerAttemptEnded({ failure }: Outcome<unknown>): void {
    this.#inner = { failure, status: failure?.status };
  }

  /** The outcome of a run that threw. To retry what an inner call gave up on would multiply its retries. */
  outcomeOf(error: unknown, destination: Destination): Outcome<never> {
    const outcome = thrown(error, destination);
    // Some SDKs' errors keep only the status of a response, and nothing of a timeout or a cut stream.
    const isInnerFailure = errorStatus(outcome.failure?.status) === errorStatus(this.#inner?.status);
    const inner = isInnerFailure ? this.#inner : undefined;
    const decision = decisionSince(error, this.#startedAt) ?? inner?.decision;
    if (decision) return { ...outcome, final: true, finish: () => outcome.finish(decision) };
    return { ...outcome, failure: inner?.failure ?? outcome.failure };
  }
}

function errorStatus(status = 0): number | undefined {
  return status >= 400 ? status : undefined;
}

export const outerAttempt = new AsyncLocalStorage<OuterAttempt>();

/** `hasOwnRoutes` says that the routes were given for this function, and are not those of every call. */
export function functionWork<T>(
  fn: (attempt: Attempt) => T | PromiseLike<T>,
  options: CallOptions,
  hasOwnRoutes: boolean,
): Work<T> {
  const canMove = Boolean(options.routes?.length);
  return {
    destinations: destinationsOf(options),
    canMove,
    // Without a provider's name or routes, nothing shows which functions share a limit.
    usesLine: canMove || Boolean(options.provider),
    async send(attempt, destination) {
      const outer = new OuterAttempt(attempt, hasOwnRoutes);
      try {
        const result = await outerAttempt.run(outer, async () => startGenerator(await fn(attempt)));
        return { finish: () => result };
      } catch (error) {
        return outer.outcomeOf(error, destination);
      } finally {
        // Work that the function started keeps this context, and nobody would retry its later calls.
        outer.doesAllRetries = false;
      }
    },
  };
}
