import { AsyncLocalStorage } from "node:async_hooks";
import { Call } from "./call.js";
import { Client, type ClientOptions } from "./client.js";
import { readFlag } from "./connection/settings.js";
import { functionWork, outerAttempt } from "./function.js";
import { iterableWhenReady } from "./generators.js";
import { keepGoogleLimits } from "./http/google.js";
import { HttpLayer } from "./http/http-layer.js";
import { HttpRequest, type Send } from "./http/request.js";
import { fieldsOf } from "./json.js";
import { mergeOptions, type CallOptions } from "./options.js";
import { checkRoutes } from "./routes.js";
import { sdkRunOf } from "./sdk/run.js";
import { wrapSdk } from "./sdk/wrap.js";
import { timeoutError } from "./signals.js";
import type { Attempt } from "./work.js";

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

/** Retries failed model calls as the decider says. Share one in the process, since its calls learn from each other. */
export class Decider extends Client {
  /** For an SDK's `fetch` option, or in place of the global one. */
  readonly fetch: typeof fetch = this.fetchWith();
  /** For the `middleware` option of the Anthropic SDK. */
  readonly middleware: Middleware = this.middlewareWith();
  readonly #defaults: CallOptions;
  readonly #scope = new AsyncLocalStorage<CallOptions>();
  readonly #http = new HttpLayer(this);

  /** Throws if an option is malformed, a file cannot be read, or the `policy` has an error. */
  constructor(options: DeciderOptions = {}) {
    checkRoutes(options.routes);
    super(options);
    const skipWaits = options.skipWaits ?? readFlag(options.env ?? process.env, "DECIDER_SKIP_WAITS");
    this.#defaults = { ...options, skipWaits };
  }

  /**
   * Returns a copy of an OpenAI or Anthropic SDK client whose calls are retried as the decider says, and not by the
   * SDK. The SDK's timeout applies to each attempt, and each attempt gets a fresh token and signature.
   */
  wrap<T extends object>(sdkClient: T, options?: CallOptions): T {
    checkRoutes(options?.routes);
    return wrapSdk(sdkClient, { client: this, http: this.#http, options: () => this.#options(options) });
  }

  /** Runs an async generator again until it gives its first item, or the decider says fail. */
  retry<G extends AsyncGenerator<unknown, unknown, never>>(
    fn: (attempt: Attempt) => G,
    options?: CallOptions,
  ): Promise<G> & Pick<G, typeof Symbol.asyncIterator>;
  /** Calls `fn` until it returns, or the decider says fail; then throws what `fn` threw. */
  retry<T>(fn: (attempt: Attempt) => T | PromiseLike<T>, options?: CallOptions): Promise<T>;
  retry<T>(fn: (attempt: Attempt) => T | PromiseLike<T>, options?: CallOptions): Promise<T> {
    checkRoutes(options?.routes);
    const merged = mergeOptions(this.#options(), options);
    const work = functionWork(fn, merged, Boolean(options?.routes?.length));
    return iterableWhenReady(new Call(this, merged, work).run());
  }

  /** Applies `options` to every call that `fn` starts, however deep inside an SDK. Scopes nest. */
  withOptions<T>(options: CallOptions, fn: () => T): T {
    checkRoutes(options.routes);
    return this.#scope.run(mergeOptions(this.#scope.getStore() ?? {}, options), fn);
  }

  /** A `fetch` with options of its own, such as a provider's name. */
  fetchWith(options?: FetchOptions): typeof fetch {
    checkRoutes(options?.routes);
    // Taken now, since the application may put ours in its place.
    const send = options?.fetch ?? fetch;
    return async (input, init) => {
      // A wrapped client has its retries already.
      if (sdkRunOf(init)) return send(input, init);
      const request = await HttpRequest.from(input, init);
      return this.#http.send(request, this.#options(options), keepGoogleLimits(request, send), true);
    };
  }

  /** A middleware with options of its own. */
  middlewareWith(options?: CallOptions): Middleware {
    checkRoutes(options?.routes);
    return async (request, next) => {
      if (sdkRunOf(request)) return next(request);
      const send: Send = async (url, init) => {
        try {
          return await next({ ...request, ...init, url });
        } catch (error) {
          // The SDK's timeout for one attempt comes as an abort that nobody asked for.
          if (init.signal?.aborted || fieldsOf(error).name !== "AbortError") throw error;
          throw Object.assign(error as Error, { cause: timeoutError() });
        }
      };
      const httpRequest = await HttpRequest.from(request.url, request as RequestInit);
      return this.#http.send(httpRequest, this.#options(options), send, false);
    };
  }

  #options(own?: CallOptions): CallOptions {
    const options = mergeOptions(mergeOptions(this.#defaults, own), this.#scope.getStore());
    // A function that was given routes has chosen where its calls go.
    return outerAttempt.getStore()?.doesAllRetries ? { ...options, routes: [] } : options;
  }
}
