import { Call } from "../call.js";
import { decisionOf } from "../decision-of.js";
import { describeRequest } from "../dialect/request.js";
import { chainOf, responseIn } from "../errors.js";
import { outerAttempt } from "../function.js";
import { attemptRequest } from "../http/attempt.js";
import { isSignature } from "../http/credentials.js";
import { HELD_SHARE_OF_TIMEOUT } from "../http/http-layer.js";
import type { HttpRequest } from "../http/request.js";
import { Router } from "../http/router.js";
import { fieldsOf } from "../json.js";
import type { CallOptions } from "../options.js";
import { destinationsOf, type Destination } from "../routes.js";
import { anySignal, timeoutError } from "../signals.js";
import { thrown, type Attempt, type Outcome, type Work } from "../work.js";
import { SdkRun, type Sender } from "./run.js";
import type { RequestOptions, SdkClient } from "./types.js";
import type { Fitting } from "./wrap.js";

/** What the SDKs retry when it comes from a token provider or a middleware. */
const RETRIED_ERRORS = ["APIConnectionError", "APIConnectionTimeoutError", "RetryableError"];

/**
 * One call of a wrapped client.
 *
 * Only a request that the SDK has built shows the call's line and routes. So the SDK's first run is paused in its
 * `fetch` until the call has its turn. It then goes on or, if the call had to wait, is dropped for a fresh one.
 */
export class SdkCall {
  readonly #fitting: Fitting;
  readonly #sdk: SdkClient;
  readonly #options: CallOptions;
  /** One object for all attempts, since the SDK keeps in it what it can read only once, such as a file. */
  readonly #requestOptions: RequestOptions;
  readonly #makeRequest: (options: RequestOptions) => Promise<unknown>;
  readonly #outer = outerAttempt.getStore();
  #router?: Router;
  /** The SDK's first run, until an attempt takes it over. */
  #firstRun?: SdkRun;
  #firstRequest?: HttpRequest;
  /** The model that the application named, if the request is signed. */
  #signedModel?: string;
  #renewedToken = false;

  constructor(
    fitting: Fitting,
    sdk: SdkClient,
    given: RequestOptions,
    makeRequest: (options: RequestOptions) => Promise<unknown>,
  ) {
    const options = fitting.options();
    this.#fitting = fitting;
    this.#sdk = sdk;
    this.#options = { ...options, signal: anySignal(options.signal, given.signal) };
    this.#requestOptions = { ...given, maxRetries: 0 };
    this.#makeRequest = makeRequest;
  }

  /** Resolves or rejects as the SDK's own `makeRequest` would. */
  async run(): Promise<unknown> {
    this.#outer?.innerCallBegan();
    const { client, http } = this.#fitting;
    this.#firstRun = new SdkRun(this.#requestOptions, this.#makeRequest);
    const request = await this.#firstRun.firstRequest;
    this.#firstRequest = request;
    try {
      if (request) http.sdkRetries.checkForRepeat(request);
      return await new Call(client, this.#options, this.#workFor(request)).run(this.#outer);
    } catch (error) {
      const decision = decisionOf(error);
      if (decision) this.#outer?.innerCallGaveUp(decision, responseIn(error).status);
      if (decision && request) http.sdkRetries.gaveUp(request, decision);
      throw this.#options.signal?.aborted ? this.#abortError(error) : error;
    } finally {
      this.#dropFirstRun();
    }
  }

  #dropFirstRun(): void {
    this.#firstRun?.drop();
    this.#firstRun = undefined;
  }

  #workFor(request: HttpRequest | undefined): Work<unknown> {
    const send: Work<unknown>["send"] = (attempt, destination) => this.#attempt(attempt, destination);
    if (!request) {
      const { provider, model } = this.#options;
      const url = URL.canParse(this.#sdk.baseURL) ? new URL(this.#sdk.baseURL) : undefined;
      return { destinations: destinationsOf({ provider, model }, url), canMove: false, usesLine: false, send };
    }
    this.#router = new Router(request, this.#options, this.#fitting.http.answers);
    const { destinations, canMove, swapsModel } = this.#router;
    const { model } = fieldsOf(this.#requestOptions.body);
    const isSigned = isSignature(request.headers.get("authorization"));
    if (swapsModel && isSigned && typeof model === "string") this.#signedModel = model;
    return { destinations, canMove, usesLine: request.info.inference, send, onHeld: () => this.#dropFirstRun() };
  }

  async #attempt(attempt: Attempt, destination: Destination): Promise<Outcome<unknown>> {
    if (this.#signedModel) {
      // A signature covers the model, so the SDK must be the one that changes it.
      const model = destination.route?.model ?? this.#signedModel;
      if (model !== this.#signedModel) this.#dropFirstRun();
      this.#requestOptions.body = { ...fieldsOf(this.#requestOptions.body), model };
    }
    const outcome = await this.#runOnce(attempt, destination);
    if (!this.#shouldRenewToken(outcome)) return outcome;
    this.#renewedToken = true;
    return this.#runOnce(attempt, destination);
  }

  async #runOnce({ signal }: Attempt, destination: Destination): Promise<Outcome<unknown>> {
    // A slow hook may have used up the first run's timeout.
    if (this.#firstRequest?.signal?.aborted) this.#dropFirstRun();
    const run = this.#firstRun ?? new SdkRun(this.#requestOptions, this.#makeRequest);
    this.#firstRun = undefined;

    const { timeout = this.#sdk.timeout, __binaryResponse: isBinary } = this.#requestOptions;
    // A middleware may send several requests, or none. The latest counts.
    let sent: Outcome<Response> | undefined;
    const sender: Sender = async (request, send, builtAt) => {
      sent = await attemptRequest({
        request,
        router: this.#router ?? new Router(request, {}, this.#fitting.http.answers),
        destination,
        send,
        signal: anySignal(request.signal, signal),
        holdUntil: builtAt + timeout * HELD_SHARE_OF_TIMEOUT,
        // The SDKs retry an answer that breaks off while they read it.
        readsJsonAhead: request.info.safeToReplay && !isBinary,
      });
      return handToSdk(sent, request);
    };
    const settled = await run.resume(sender);
    return this.#outcomeOf(settled, sent, destination);
  }

  #outcomeOf(
    settled: PromiseSettledResult<unknown>,
    sent: Outcome<Response> | undefined,
    destination: Destination,
  ): Outcome<unknown> {
    if (settled.status === "fulfilled") {
      if (sent?.streams) this.#outer?.markOutputStarted();
      return { finish: () => settled.value };
    }
    const outcome = thrown(settled.reason, destination);
    if (sent?.failure) return { ...outcome, failure: sent.failure, oneShot: sent.oneShot };

    // The error came from the SDK, a token provider or a middleware, or through a transport that we cannot see.
    const isRetried = chainOf(settled.reason).some((link) => RETRIED_ERRORS.includes(link?.constructor?.name ?? ""));
    const { method, path, body } = this.#requestOptions;
    const { safeToReplay } = describeRequest(method.toUpperCase(), path, new Headers(), fieldsOf(body));
    sent?.discard?.();
    return {
      ...outcome,
      failure: { ...outcome.failure, nonIdempotent: !safeToReplay },
      oneShot: sent?.oneShot,
      final: !isRetried && outcome.failure?.status === undefined,
    };
  }

  /** Anthropic's SDK drops a cached token that gets a 401, and tries once more with a new one. */
  #shouldRenewToken({ failure, oneShot }: Outcome<unknown>): boolean {
    const hasTokenCache = Boolean(this.#sdk._authState?.tokenCache);
    return failure?.status === 401 && hasTokenCache && !this.#renewedToken && !oneShot;
  }

  /** The SDK's own error for a cancel, which is the one that the application expects. */
  #abortError(error: unknown): unknown {
    const { APIUserAbortError } = this.#sdk.constructor as { APIUserAbortError?: new () => Error };
    if (!APIUserAbortError || error instanceof APIUserAbortError) return error;
    return Object.assign(new APIUserAbortError(), { cause: this.#options.signal?.reason as unknown });
  }
}

/** Returns or throws what the SDK's `fetch` gives. Of a failure the SDK then makes its usual error. */
function handToSdk(outcome: Outcome<Response>, request: HttpRequest): Response {
  const { failure } = outcome;
  if (!failure) return outcome.finish();
  // The SDK must not wait for the rest of a body that has stalled.
  outcome.discard?.();
  const { error } = failure;
  if (error === undefined) return outcome.finish();
  // The SDK's timeout comes as an abort. So does a cancel, but then the failure is not looked at.
  if (request.signal?.aborted) failure.error = timeoutError();
  throw error as Error;
}
