// Retries a function of the application's.
import { AsyncLocalStorage } from "node:async_hooks";
import { decisionSince } from "./decision-of.js";
import { responseIn } from "./errors.js";
import { startGenerator } from "./generators.js";
import type { CallOptions } from "./options.js";
import { destinationsOf } from "./routes.js";
import { thrown, type Attempt, type Task } from "./task.js";
import type { Decision } from "./types.js";

/** One run of the function. The HTTP layer tells it what became of the calls that the function made. */
class OuterAttempt {
  readonly markOutputStarted: () => void;
  readonly #startedAt = performance.now();
  #gaveUp?: { decision: Decision; status: number };

  constructor(attempt: Attempt) {
    this.markOutputStarted = attempt.markOutputStarted;
  }

  innerCallBegan(): void {
    this.#gaveUp = undefined;
  }

  /** `status` is that of the response that the function got. */
  innerCallGaveUp(decision: Decision, status: number): void {
    this.#gaveUp = { decision, status };
  }

  /** The decision of the inner call that this error comes from. To retry it would multiply that call's retries. */
  innerDecision(error: unknown): Decision | undefined {
    const decision = decisionSince(error, this.#startedAt);
    if (decision || !this.#gaveUp) return decision;
    // Some SDKs' errors keep only the status of a response, and nothing of a stream that broke off.
    const { status } = this.#gaveUp;
    const isSameFailure = status < 400 || responseIn(error).status === status;
    return isSameFailure ? this.#gaveUp.decision : undefined;
  }
}

export const outerAttempt = new AsyncLocalStorage<OuterAttempt>();

export function functionTask<T>(fn: (attempt: Attempt) => T | PromiseLike<T>, options: CallOptions): Task<T> {
  const canMove = Boolean(options.routes?.length);
  return {
    destinations: destinationsOf(options),
    canMove,
    // Without a provider's name or routes, nothing shows which functions share a limit.
    usesLine: canMove || Boolean(options.provider),
    async send(attempt, destination) {
      const outer = new OuterAttempt(attempt);
      try {
        const result = await outerAttempt.run(outer, async () => startGenerator(await fn(attempt)));
        return { finish: () => result };
      } catch (error) {
        const outcome = thrown(error, destination);
        const inner = outer.innerDecision(error);
        return inner ? { ...outcome, final: true, finish: () => outcome.finish(inner) } : outcome;
      }
    },
  };
}
