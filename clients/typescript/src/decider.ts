import { AsyncLocalStorage } from "node:async_hooks";
import { Call, type Attempt } from "./call.js";
import { Client, type ClientOptions } from "./client.js";
import { decisionOf, decisionSince, fieldsOf, timeoutError } from "./errors.js";
import { inspect } from "./http/inspect.js";
import { HttpRequest } from "./http/request.js";
import { SdkRetries } from "./http/sdk-retries.js";
import { mergeOptions, type CallOptions } from "./options.js";
import { anySignal } from "./signals.js";
import type { Decision } from "./types.js";

/** The call options among these are the defaults of every call. */
export interface DeciderOptions extends ClientOptions, Omit<CallOptions, "requestId" | "deadline"> {}

export interface FetchOptions extends CallOptions {
  /** What sends each attempt. Default: the global `fetch`. */
  fetch?: typeof fetch;
}

/** The shape of the Anthropic SDK's middleware. */
export type Middleware = <R extends { url: string }>(
  request: R,
  next: (request: R) => Promise<Response>,
) => Promise<Response>;

/** What the HTTP layer tells the attempt of a `retry` around it. */
interface OuterAttempt {
  markOutputStarted(): void;
  /** Set if the latest request failed behind a 2xx status. The SDK's error may then hold no headers. */
  gaveUp?: Decision;
}

const outerAttempt = new AsyncLocalStorage<OuterAttempt>();

/** Retries failed model calls as the decider says. Share one across the process, so that its counters see all calls. */
export class Decider extends Client {
  /** For the `fetch` option of the OpenAI and Vercel AI SDKs, or in place of the global one. */
  readonly fetch: typeof fetch = this.fetchWith();
  /** For the `middleware` option of the Anthropic SDK. */
  readonly middleware: Middleware = this.middlewareWith();
  readonly #defaults: CallOptions;
  readonly #scope = new AsyncLocalStorage<CallOptions>();
  readonly #sdkRetries = new SdkRetries(this.logger);

  constructor(options: DeciderOptions = {}) {
    super(options);
    this.#defaults = options;
  }

  /** Calls `fn` until it returns, or the decider says fail; then throws what `fn` last threw. */
  retry<T>(fn: (attempt: Attempt) => T | PromiseLike<T>, options?: CallOptions): Promise<T> {
    let startedAt = 0;
    let outer: OuterAttempt;
    return new Call<T>(this, mergeOptions(this.#options(), options), {
      async send(attempt) {
        startedAt = performance.now();
        outer = { markOutputStarted: attempt.markOutputStarted };
        const result = await outerAttempt.run(outer, fn, attempt);
        return { finish: () => result };
      },
      // `fn` may use our fetch, which has then done the retrying.
      gaveUp: (error) => decisionSince(error, startedAt) ?? outer.gaveUp,
    }).run();
  }

  /** Applies `options` to every call that `fn` starts, however deep inside an SDK. Scopes nest. */
  withOptions<T>(options: CallOptions, fn: () => T): T {
    return this.#scope.run(mergeOptions(this.#scope.getStore() ?? {}, options), fn);
  }

  /** A `fetch` with options of its own, such as a provider's name. */
  fetchWith(options?: FetchOptions): typeof fetch {
    // Taken now, since the application may put ours in its place.
    const base = options?.fetch ?? fetch;
    return async (input, init) => {
      const request = new HttpRequest(input, init);
      // An SDK's timeout covers the whole of its fetch, our waits included.
      const sdkDeadline = Date.now() + 1000 * Number(request.header("x-stainless-timeout") ?? Infinity);
      return this.#send(request, this.#options(options), sdkDeadline, (signal) =>
        base(
          input instanceof Request && init?.body == null ? input.clone() : input,
          signal === init?.signal ? init : { ...init, signal },
        ),
      );
    };
  }

  /** A middleware with options of its own. */
  middlewareWith(options?: CallOptions): Middleware {
    return (request, next) =>
      this.#send(
        new HttpRequest(request.url, request as RequestInit),
        this.#options(options),
        undefined,
        (signal) =>
          next({ ...request, signal }).catch((error: unknown) => {
            // The SDK's timeout for one attempt comes as an abort that nobody asked for.
            if (signal?.aborted || fieldsOf(error).name !== "AbortError") throw error;
            throw Object.assign(error as Error, { cause: timeoutError() });
          }),
      );
  }

  #options(own?: CallOptions): CallOptions {
    return mergeOptions(mergeOptions(this.#defaults, own), this.#scope.getStore());
  }

  async #send(
    request: HttpRequest,
    given: CallOptions,
    outerDeadline: number | undefined,
    send: (signal?: AbortSignal) => Promise<Response>,
  ): Promise<Response> {
    this.#sdkRetries.refuseRepeat(request);
    const options = {
      ...given,
      provider: given.provider ?? request.host,
      signal: anySignal(given.signal, request.signal),
    };
    const outer = outerAttempt.getStore();
    if (outer) outer.gaveUp = undefined;
    const call = new Call<Response>(this, options, {
      async send({ signal }) {
        const outcome = await inspect(await send(signal), request);
        if (outcome.streams) outer?.markOutputStarted();
        return outcome;
      },
      oneShot: !request.replayable,
      model: () => request.model(),
      outerDeadline,
    });
    try {
      const response = await call.run();
      if (!response.ok) this.#sdkRetries.gaveUp(request);
      else if (outer) outer.gaveUp = decisionOf(response);
      return response;
    } catch (error) {
      // The SDK's own timeout looks like a cancel. If we have retried nothing, its retry multiplies nothing.
      if (call.hasFailed || !request.signal?.aborted || options.nonIdempotent) {
        this.#sdkRetries.gaveUp(request, error);
      }
      throw error;
    }
  }
}
