// Keeps an outer layer's retries from multiplying ours, in the cases that `x-should-retry` does not cover.
import { decisionOf } from "../decision-of.js";
import { fieldsOf } from "../json.js";
import type { Decision, Logger } from "../types.js";
import type { HttpRequest } from "./request.js";

const MAX_REMEMBERED = 1024;
/** The SDKs and frameworks wait at most 8 s before they first repeat a request. */
const REMEMBER_MS = 10_000;

/** How to turn off a framework's retries, by a part of its user agent. The first that matches applies. */
const REMEDIES = Object.entries({
  "google-genai-sdk": "leave out httpOptions.retryOptions",
  "ai-sdk": "pass maxRetries: 0 to each call, or wrap the model with noSdkRetries",
  langchainjs: "pass maxRetries: 0 to the model, and leave out withRetry and a node's retryPolicy",
});
const SDK_REMEDY = "use decider.wrap(client), or pass maxRetries: 0 to the SDK's client";
const GENERAL_REMEDY = "turn off the retries of the framework around the call, such as with maxRetries: 0";

/** Remembers the requests that we gave up on, to know them when an outer layer sends them again. */
export class SdkRetries {
  readonly #logger: Logger;
  /** By fingerprint, the oldest first. */
  readonly #gaveUp = new Map<string, { at: number; decision?: Decision; error?: unknown }>();
  #warned = false;

  constructor(logger: Logger) {
    this.#logger = logger;
  }

  /**
   * Throws the same error again, so that nothing is sent, if an SDK repeats a request that ended in one. Other
   * layers do not mark their repeats, which cannot be told from the application's and so get only a warning.
   */
  checkForRepeat(request: HttpRequest): void {
    this.#forgetOld();
    const earlier = this.#gaveUp.size > 0 ? this.#gaveUp.get(request.fingerprint()) : undefined;
    const isSdksRepeat = Number(request.headers.get("x-stainless-retry-count")) > 0;
    if (isSdksRepeat && earlier?.error !== undefined) {
      this.gaveUp(request, earlier.decision, earlier.error);
      throw earlier.error as Error;
    }
    if (isSdksRepeat) return this.#warn(SDK_REMEDY);
    if (!earlier?.decision) return;
    const userAgent = request.headers.get("user-agent") ?? "";
    const [, remedy] = REMEDIES.find(([name]) => userAgent.includes(name)) ?? [];
    if (remedy || earlier.decision.reason === "retries_exhausted") this.#warn(remedy ?? GENERAL_REMEDY);
  }

  /** Notes that a request ended in a failure: `error` if it had no response. */
  gaveUp(request: HttpRequest, decision: Decision | undefined, error?: unknown): void {
    const key = request.fingerprint();
    this.#gaveUp.delete(key);
    this.#gaveUp.set(key, { at: performance.now(), decision, error });
    this.#forgetOld();
  }

  #forgetOld(): void {
    for (const [key, { at }] of this.#gaveUp) {
      if (this.#gaveUp.size <= MAX_REMEMBERED && performance.now() - at < REMEMBER_MS) return;
      this.#gaveUp.delete(key);
    }
  }

  #warn(remedy: string): void {
    if (this.#warned) return;
    this.#warned = true;
    this.#logger.warn(`retry-decider: an SDK or framework seems to retry on top of the decider; ${remedy}`);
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

/** A middleware for the Vercel AI SDK's models, which then never retry what the decider gave up on. */
export const noSdkRetries = {
  wrapGenerate: <T>({ doGenerate }: { doGenerate: () => PromiseLike<T> }): Promise<T> => markFinal(doGenerate),
  wrapStream: <T>({ doStream }: { doStream: () => PromiseLike<T> }): Promise<T> => markFinal(doStream),
  wrapEmbed: <T>({ doEmbed }: { doEmbed: () => PromiseLike<T> }): Promise<T> => markFinal(doEmbed),
};
