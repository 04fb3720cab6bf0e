// What `wrap` uses of the OpenAI and Anthropic SDKs, which come from one generator and share these members.
import type { Fields } from "../json.js";

export interface RequestOptions {
  method: string;
  path: string;
  body?: unknown;
  signal?: AbortSignal | null;
  timeout?: number;
  maxRetries?: number;
  /** The SDK spreads these into the `init` of its `fetch`. */
  fetchOptions?: object;
  __binaryResponse?: boolean;
}

export interface SdkClient {
  baseURL: string;
  timeout: number;
  fetch: typeof fetch;
  withOptions(options: Fields): SdkClient;
  /** Builds, signs and sends a request, and holds the SDK's retry loop. `retriesLeft` is null for a new call. */
  makeRequest(
    options: RequestOptions | Promise<RequestOptions>,
    retriesLeft: number | null,
    ...rest: unknown[]
  ): Promise<unknown>;
  /** What the constructor was given. The SDK reads its default headers and query from here. */
  _options: Fields;
  apiVersion?: string;
  _authState?: { tokenCache?: unknown };
}
