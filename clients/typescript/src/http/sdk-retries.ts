// Keeps an SDK's own retries from multiplying ours, in the cases that `x-should-retry` does not cover.
import { decisionOf } from "../decision-of.js";
import { fieldsOf } from "../json.js";
import type { Logger } from "../types.js";
import type { HttpRequest } from "./request.js";

const MAX_REMEMBERED = 1024;
/** The OpenAI and Anthropic SDKs wait at most 8 s before they repeat a request that got no response. */
const REMEMBER_MS = 10_000;

/** Remembers the requests that we gave up on, to know them when an SDK sends them again. */
export class SdkRetries {
  readonly #logger: Logger;
  readonly #gaveUp = new Map<string, { error: unknown; at: number }>();
  #warned = false;

  constructor(logger: Logger) {
    this.#logger = logger;
  }

  /** Throws the same error again, so that nothing is sent, if the SDK repeats a request that ended in one. */
  refuseRepeat(request: HttpRequest): void {
    if (!(Number(request.headers.get("x-stainless-retry-count")) > 0)) return;
    const earlier = this.#gaveUp.get(request.fingerprint());
    if (earlier && performance.now() - earlier.at < REMEMBER_MS) {
      earlier.at = performance.now();
      throw earlier.error;
    }
    this.#warn("pass maxRetries: 0 to the SDK's client");
  }

  /** Notes that a request ended in a failure: `error` if it had no response. */
  gaveUp(request: HttpRequest, error?: unknown): void {
    const vercel = request.headers.get("user-agent")?.includes("ai-sdk");
    if (!vercel && (error === undefined || !request.headers.get("x-stainless-retry-count"))) return;
    const key = request.fingerprint();
    // The Vercel AI SDK does not mark its repeats, so they cannot be told from the application's and refused.
    if (this.#gaveUp.delete(key) && vercel) {
      this.#warn("pass maxRetries: 0 to each call, or wrap the model with noSdkRetries");
    }
    this.#gaveUp.set(key, { error, at: performance.now() });
    if (this.#gaveUp.size > MAX_REMEMBERED) this.#gaveUp.delete(this.#gaveUp.keys().next().value!);
  }

  #warn(remedy: string): void {
    if (this.#warned) return;
    this.#warned = true;
    this.#logger.warn(`retry-decider: the SDK seems to retry on top of the decider; ${remedy}`);
  }
}

async function markFinal<T>(call: () => PromiseLike<T>): Promise<T> {
  try {
    return await call();
  } catch (error) {
    if (decisionOf(error) && fieldsOf(error).isRetryable) fieldsOf(error).isRetryable = false;
    throw error;
  }
}

/** A language model middleware for the Vercel AI SDK, which then never retries what the decider gave up on. */
export const noSdkRetries = {
  wrapGenerate: <T>({ doGenerate }: { doGenerate: () => PromiseLike<T> }): Promise<T> => markFinal(doGenerate),
  wrapStream: <T>({ doStream }: { doStream: () => PromiseLike<T> }): Promise<T> => markFinal(doStream),
};
