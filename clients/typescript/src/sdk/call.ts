import { Call } from "../call.js";
import { decisionOf } from "../decision-of.js";
import { describeRequest } from "../dialect/request.js";
import { chainOf, responseIn } from "../errors.js";
import { outerAttempt } from "../function.js";
import { attemptRequest } from "../http/attempt.js";
import { isSignature } from "../http/credentials.js";
import { HELD_SHARE_OF_TIMEOUT } from "../http/http-layer.js";
import { HttpRequest, type FetchInput, type Send } from "../http/request.js";
import { Router } from "../http/router.js";
import { fieldsOf } from "../json.js";
import type { CallOptions } from "../options.js";
import { destinationsOf, type Destination } from "../routes.js";
import { anySignal, timeoutError } from "../signals.js";
import { thrown, type Attempt, type Outcome, type Work } from "../work.js";
import type { RequestOptions, SdkClient } from "./types.js";
import type { Fitting } from "./wrap.js";

/** The field of a request's `init` that names the call that it belongs to. */
const CALL = Symbol("retry-decider.call");
/** What the SDKs retry when it comes from a token provider or a middleware. */
const RETRIED_ERRORS = ["APIConnectionError", "APIConnectionTimeoutError", "RetryableError"];

type Settled = PromiseSettledResult<unknown>;

/** The call of a wrapped client that a request belongs to. */
export function sdkCallOf(init: object | undefined): SdkCall | undefined {
  return (init as { [CALL]?: SdkCall } | undefined)?.[CALL];
}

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
  readonly #runSdk: () => Promise<Settled>;
  readonly #outer = outerAttempt.getStore();
  #router?: Router;
  /** Gets the first request, and resolves when that may be sent. */
  #pause?: (request: HttpRequest) => Promise<void>;
  /** The SDK's first run, until an attempt takes it over. */
  #firstRun?: { settled: Promise<Settled>; request?: HttpRequest; resume?(): void; drop?(error: Error): void };
  #current?: { attempt: Attempt; destination: Destination };
  /** How the attempt's latest request ended. A middleware may send several, or none. */
  #sent?: Outcome<Response>;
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
    this.#requestOptions = { ...given, maxRetries: 0, fetchOptions: { ...given.fetchOptions, [CALL]: this } };
    this.#runSdk = async () => (await Promise.allSettled([makeRequest(this.#requestOptions)]))[0];
  }

  /** Resolves or rejects as the SDK's own `makeRequest` would. */
  async run(): Promise<unknown> {
    this.#outer?.innerCallBegan();
    const { client, http } = this.#fitting;
    const request = await this.#startFirstRun();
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

  /** Takes the place of the SDK's `fetch`. */
  async intercept(input: FetchInput, init: RequestInit, send: Send): Promise<Response> {
    const timeoutMs = this.#requestOptions.timeout ?? this.#sdk.timeout;
    const holdUntil = performance.now() + timeoutMs * HELD_SHARE_OF_TIMEOUT;
    const request = await HttpRequest.from(input, init);
    await this.#pause?.(request);
    const { attempt, destination } = this.#current!;
    const outcome = await attemptRequest({
      request,
      router: this.#router ?? new Router(request, {}, this.#fitting.http.answers),
      destination,
      send,
      signal: anySignal(request.signal, attempt.signal),
      holdUntil,
      // The SDKs retry an answer that breaks off while they read it.
      readsJsonAhead: request.info.safeToReplay && !this.#requestOptions.__binaryResponse,
    });
    this.#sent = outcome;
    const { failure } = outcome;
    if (!failure) return outcome.finish();

    // The SDK makes its usual error of this. It must not wait for the rest of a body that has stalled.
    outcome.discard?.();
    const { error } = failure;
    if (error === undefined) return outcome.finish();
    // The SDK's timeout comes as an abort. So does a cancel, but then the failure is not looked at.
    if (request.signal?.aborted) failure.error = timeoutError();
    throw error as Error;
  }

  /** Resolves with the first request, or with nothing if the SDK ends without sending one through its `fetch`. */
  #startFirstRun(): Promise<HttpRequest | undefined> {
    return new Promise((resolve) => {
      this.#pause = (request) => {
        resolve(request);
        return new Promise((resume, drop) => Object.assign(this.#firstRun!, { request, resume, drop }));
      };
      this.#firstRun = { settled: this.#runSdk() };
      void this.#firstRun.settled.then(() => resolve(undefined));
    });
  }

  #dropFirstRun(): void {
    this.#firstRun?.drop?.(new Error("the request is built again when its turn comes"));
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
    this.#current = { attempt, destination };
    this.#pause = undefined;
    if (this.#signedModel) {
      // A signature covers the model, so the SDK must be the one that changes it.
      const model = destination.route?.model ?? this.#signedModel;
      if (model !== this.#signedModel) this.#dropFirstRun();
      this.#requestOptions.body = { ...fieldsOf(this.#requestOptions.body), model };
    }
    const outcome = await this.#runOnce(destination);
    if (!this.#shouldRenewToken(outcome)) return outcome;
    this.#renewedToken = true;
    return this.#runOnce(destination);
  }

  async #runOnce(destination: Destination): Promise<Outcome<unknown>> {
    // A slow hook may have used up the first run's timeout.
    if (this.#firstRun?.request?.signal?.aborted) this.#dropFirstRun();
    const firstRun = this.#firstRun;
    this.#firstRun = undefined;
    this.#sent = undefined;
    firstRun?.resume?.();
    return this.#outcomeOf(await (firstRun?.settled ?? this.#runSdk()), destination);
  }

  #outcomeOf(settled: Settled, destination: Destination): Outcome<unknown> {
    const sent = this.#sent;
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
