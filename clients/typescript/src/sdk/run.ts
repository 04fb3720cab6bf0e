import { HttpRequest, type FetchInput, type Send } from "../http/request.js";
import type { RequestOptions } from "./types.js";

/** The field of a request's `init` that names the run that it belongs to. */
const RUN = Symbol("retry-decider.run");

/** Sends a run's request. `builtAt` is when the SDK started its timer for it, as from `performance.now()`. */
export type Sender = (request: HttpRequest, send: Send, builtAt: number) => Promise<Response>;

/** The run of a wrapped client that a request belongs to. */
export function sdkRunOf(init: object | undefined): SdkRun | undefined {
  return (init as { [RUN]?: SdkRun } | undefined)?.[RUN];
}

/** One pass through an SDK's request code. It pauses in the SDK's `fetch` until it is resumed or dropped. */
export class SdkRun {
  /** Resolves with nothing if the SDK ends without sending a request through its `fetch`. */
  readonly firstRequest: Promise<HttpRequest | undefined>;
  readonly #settled: Promise<PromiseSettledResult<unknown>>;
  readonly #sender: Promise<Sender>;
  #setFirstRequest!: (request?: HttpRequest) => void;
  #setSender!: (sender: Sender) => void;

  constructor(options: RequestOptions, makeRequest: (options: RequestOptions) => Promise<unknown>) {
    this.firstRequest = new Promise((resolve) => (this.#setFirstRequest = resolve));
    this.#sender = new Promise((resolve) => (this.#setSender = resolve));
    options.fetchOptions = { ...options.fetchOptions, [RUN]: this };
    this.#settled = Promise.allSettled([makeRequest(options)]).then(([settled]) => {
      this.#setFirstRequest();
      return settled;
    });
  }

  /** Takes the place of the SDK's `fetch`. */
  async intercept(input: FetchInput, init: RequestInit | undefined, send: Send): Promise<Response> {
    const builtAt = performance.now();
    const request = await HttpRequest.from(input, init);
    this.#setFirstRequest(request);
    const sender = await this.#sender;
    return sender(request, send, builtAt);
  }

  /** Lets the run's requests go, and resolves with what the SDK returned or threw. */
  resume(sender: Sender): Promise<PromiseSettledResult<unknown>> {
    this.#setSender(sender);
    return this.#settled;
  }

  /** Ends the run with nothing sent. */
  drop(): void {
    this.#setSender(() => Promise.reject(new Error("the request is built again when its turn comes")));
  }
}
