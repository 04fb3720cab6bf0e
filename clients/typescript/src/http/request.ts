import { createHash } from "node:crypto";
import { describeRequest, type RequestInfo } from "../dialect/request.js";
import { fieldsOf, parseJson, type Fields } from "../json.js";

export type FetchInput = string | URL | Request;

/** Sends one request, as `fetch` does. */
export type Send = (input: FetchInput, init: RequestInit) => Promise<Response>;

/** What a route changes of a request. */
export interface RequestChanges {
  url: string;
  headers: Headers;
  body?: string;
}

/** A request as `fetch` or a middleware was given it. */
export class HttpRequest {
  /** Undefined if it is malformed or relative, which is for the `fetch` that sends it to judge. */
  readonly url?: URL;
  readonly method: string;
  readonly headers: Headers;
  readonly signal?: AbortSignal;
  /** The body, if it is a JSON object. */
  readonly json?: string;
  /** The fields of that object. */
  readonly fields: Fields;
  readonly info: RequestInfo;
  readonly #input: FetchInput;
  readonly #init: RequestInit;

  static async from(input: FetchInput, init: RequestInit = {}): Promise<HttpRequest> {
    const bodyIsInRequest = input instanceof Request && init.body == null;
    return new HttpRequest(input, init, bodyIsInRequest ? await textOfRequest(input) : textOfBody(init.body));
  }

  private constructor(input: FetchInput, init: RequestInit, text: string | undefined) {
    const request = input instanceof Request ? input : undefined;
    const url = input instanceof Request ? input.url : String(input);
    this.#input = input;
    this.#init = init;
    this.url = URL.canParse(url) ? new URL(url) : undefined;
    this.method = (init.method ?? request?.method ?? "GET").toUpperCase();
    this.headers = new Headers(init.headers ?? request?.headers);
    this.signal = (init.signal === undefined ? request?.signal : init.signal) ?? undefined;
    this.json = text?.trimStart().startsWith("{") ? text : undefined;
    this.fields = fieldsOf(parseJson(this.json));
    this.info = describeRequest(this.method, this.url?.pathname ?? url, this.headers, this.fields);
  }

  /** The body is a stream or an iterator, which the first attempt uses up. */
  get oneShot(): boolean {
    const body = fieldsOf(this.#init.body);
    return Symbol.asyncIterator in body || "next" in body;
  }

  /** The OpenAI or Anthropic SDK made the request. */
  get isFromSdk(): boolean {
    return this.headers.has("x-stainless-retry-count");
  }

  /** The SDK's timeout, if the request states it. The OpenAI SDK states only one that was given to the call. */
  get sdkTimeoutMs(): number {
    // The second header is that of Google's SDK.
    const seconds = this.headers.get("x-stainless-timeout") ?? this.headers.get("x-server-timeout");
    return 1000 * Number(seconds) || Infinity;
  }

  /** Equal for a request and an SDK's repeat of it. */
  fingerprint(): string {
    return createHash("sha256").update(`${this.method} ${this.url?.href} ${this.json}`).digest("base64");
  }

  /** Sends a copy, so that the request can be sent again. */
  sendWith(send: Send, signal: AbortSignal | undefined, changes?: RequestChanges): Promise<Response> {
    const hasOwnBody = this.#input instanceof Request && this.#init.body == null;
    const input = hasOwnBody ? this.#input.clone() : this.#input;
    const init = { ...this.#init, signal };
    if (!changes) return send(input, init);
    const { url, headers, body = init.body } = changes;
    return send(input instanceof Request ? new Request(url, input) : url, { ...init, headers, body });
  }
}

/** Only a body that may be JSON is read, since any other may be a large file or have no end. */
async function textOfRequest(request: Request): Promise<string | undefined> {
  const mayBeJson = /json|^text\/plain/i.test(request.headers.get("content-type") ?? "");
  return mayBeJson ? request.clone().text() : undefined;
}

function textOfBody(body: RequestInit["body"]): string | undefined {
  if (typeof body === "string") return body;
  const view = body instanceof ArrayBuffer ? new Uint8Array(body) : body;
  if (!ArrayBuffer.isView(view)) return undefined;
  const bytes = Buffer.from(view.buffer, view.byteOffset, view.byteLength);
  const mayBeJson = bytes.toString("utf8", 0, 64).trimStart().startsWith("{");
  return mayBeJson ? bytes.toString() : undefined;
}
