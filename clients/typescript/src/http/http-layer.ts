import { Call } from "../call.js";
import type { Client } from "../client.js";
import { attachDecision, decisionOf } from "../decision-of.js";
import { outerAttempt } from "../function.js";
import type { CallOptions } from "../options.js";
import { overrule } from "../own-decisions.js";
import { anySignal } from "../signals.js";
import { Answers } from "./answers.js";
import { attemptRequest } from "./attempt.js";
import type { HttpRequest, Send } from "./request.js";
import { Router } from "./router.js";
import { SdkRetries } from "./sdk-retries.js";

/** How much of an SDK's timeout may go on holding a stream's start. The bare SDK stops its timer at the headers. */
export const HELD_SHARE_OF_TIMEOUT = 0.8;

const ENDED_BY_SDK =
  "the SDK's timeout, or a cancel, ended the call while it waited to be sent; " +
  "with decider.wrap(client) that timeout applies to each attempt alone";

/** Retries the requests that come through a client's `fetch` and middleware. */
export class HttpLayer {
  readonly answers = new Answers();
  readonly sdkRetries: SdkRetries;
  readonly #client: Client;
  #timeoutExplained = false;

  constructor(client: Client) {
    this.#client = client;
    this.sdkRetries = new SdkRetries(client.logger);
  }

  /** `spansSdkTimeout` says that an SDK's timer runs during the whole call, as it does around its `fetch`. */
  async send(request: HttpRequest, given: CallOptions, send: Send, spansSdkTimeout: boolean): Promise<Response> {
    this.sdkRetries.checkForRepeat(request);
    const options = { ...given, signal: anySignal(given.signal, request.signal) };
    const sdkTimeoutMs = spansSdkTimeout ? request.sdkTimeoutMs : Infinity;
    const holdUntil = performance.now() + sdkTimeoutMs * HELD_SHARE_OF_TIMEOUT;
    // An SDK does not time the body while its middleware reads it. The header's timeout is rounded down to seconds.
    const answerTimeoutMs = spansSdkTimeout ? Infinity : request.sdkTimeoutMs + 1000;
    const router = new Router(request, options, this.answers);
    const outer = outerAttempt.getStore();
    outer?.innerCallBegan();

    const call = new Call<Response>(this.#client, options, {
      destinations: router.destinations,
      canMove: router.canMove,
      usesLine: request.info.inference,
      sdkDeadline: Date.now() + sdkTimeoutMs,
      async send({ signal }, destination) {
        const answerBy = performance.now() + answerTimeoutMs;
        const outcome = await attemptRequest({ request, router, destination, send, signal, holdUntil, answerBy });
        if (outcome.streams) outer?.markOutputStarted();
        return outcome;
      },
    });
    try {
      const response = await call.run(outer);
      const decision = call.lastDecision && decisionOf(response);
      if (decision) {
        outer?.innerCallGaveUp(decision, response.status);
        this.sdkRetries.gaveUp(request, decision);
      }
      return response;
    } catch (caught) {
      // An SDK's timeout looks like a cancel.
      const sdkAborted = spansSdkTimeout && request.isFromSdk && request.signal?.aborted;
      const error = sdkAborted && call.isBetweenAttempts ? this.#endedBySdk(call, caught) : caught;
      // After its own timeout the SDK is left free to retry, as it would without us, unless that could do harm.
      const isRepeatable = !options.nonIdempotent && (request.info.safeToReplay || options.idempotent);
      const decision = decisionOf(error);
      if (decision) outer?.innerCallGaveUp(decision);
      if (!sdkAborted || !isRepeatable) this.sdkRetries.gaveUp(request, decision, error);
      throw error;
    }
  }

  /** The error that says why the call ended. The SDK makes it the cause of its timeout error. */
  #endedBySdk(call: Call<Response>, cause: unknown): Error {
    if (!this.#timeoutExplained) this.#client.logger.warn(`retry-decider: ${ENDED_BY_SDK}`);
    this.#timeoutExplained = true;
    const error = Object.assign(new Error(ENDED_BY_SDK), { name: "AbortError" });
    attachDecision(error, overrule(call.lastDecision, "deadline", ENDED_BY_SDK));
    // The cause is added last, since the decision must not stick to a signal's reason, which other calls may share.
    return Object.assign(error, { cause });
  }
}
