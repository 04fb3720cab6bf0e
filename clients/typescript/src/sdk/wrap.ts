// Fits a client of the OpenAI or Anthropic SDK with the decider.
//
// Each attempt runs the SDK's own request from its start, with the SDK's retries off. So its timeout, middleware,
// token provider and signing apply to each attempt, as they do when it retries by itself.
import type { Client } from "../client.js";
import type { HttpLayer } from "../http/http-layer.js";
import type { FetchInput } from "../http/request.js";
import { fieldsOf } from "../json.js";
import type { CallOptions } from "../options.js";
import { SdkCall } from "./call.js";
import { sdkRunOf } from "./run.js";
import type { SdkClient } from "./types.js";

/** What the calls of a wrapped client share. */
export interface Fitting {
  client: Client;
  http: HttpLayer;
  /** The options of a call that starts now. */
  options(): CallOptions;
}

const interceptors = new WeakSet<typeof fetch>();

export function wrapSdk<T>(sdkClient: T, fitting: Fitting): T {
  const { withOptions, makeRequest } = fieldsOf(sdkClient);
  if (typeof withOptions !== "function" || typeof makeRequest !== "function") {
    throw new TypeError(
      "wrap takes a client of the OpenAI SDK (version 5 or later) or the Anthropic SDK; " +
        "give any other decider.fetch, or put its calls in decider.retry",
    );
  }
  return fit(clone(sdkClient as SdkClient), fitting) as T;
}

/** The SDK's own copy, made whole. Alone it drops a key that was set later, and a subclass's settings. */
function clone(sdk: SdkClient): SdkClient {
  // Some versions of the Azure client cannot copy themselves without being told their API version.
  const copy = sdk.withOptions(sdk.apiVersion ? { apiVersion: sdk.apiVersion } : {});
  const members = fieldsOf(copy);
  for (const [name, value] of Object.entries(sdk)) {
    // The objects that the copy has made stay its own, since they send through it.
    const isPlain = value !== Object(value);
    if (isPlain || members[name] == null) members[name] = value;
  }
  return Object.assign(copy, { _options: { ...sdk._options }, maxRetries: 0 });
}

/** Sets members of the instance, since a subclass or a proxy would not have the SDK's private fields. */
function fit(sdk: SdkClient, fitting: Fitting): SdkClient {
  const original = Object.getPrototypeOf(sdk) as SdkClient;
  sdk.fetch = interceptorFor(sdk.fetch);
  sdk.withOptions = (options) => fit(original.withOptions.call(sdk, options), fitting);
  sdk.makeRequest = async (given, retriesLeft, ...rest) => {
    // The OpenAI SDK calls this itself, within an attempt, to try a new token after a 401.
    if (retriesLeft != null) return original.makeRequest.call(sdk, given, retriesLeft, ...rest);
    const call = new SdkCall(fitting, sdk, await given, (options) => {
      return original.makeRequest.call(sdk, options, null, ...rest);
    });
    return call.run();
  };
  return sdk;
}

/** A `fetch` that hands each call its own requests. Others, such as a request for a token, pass through. */
function interceptorFor(send: typeof fetch): typeof fetch {
  if (interceptors.has(send)) return send;
  const interceptor = (input: FetchInput, init?: RequestInit): Promise<Response> =>
    sdkRunOf(init)?.intercept(input, init, send) ?? send(input, init);
  interceptors.add(interceptor);
  return interceptor;
}
