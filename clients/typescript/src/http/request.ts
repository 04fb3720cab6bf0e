import { createHash } from "node:crypto";
import { unescape } from "node:querystring";
import { fieldsOf, parseJson } from "../errors.js";

/** A request as `fetch` or a middleware was given it. */
export class HttpRequest {
  readonly url: string;
  readonly method: string;
  readonly signal: AbortSignal | undefined;
  readonly #init: RequestInit;
  readonly #request?: Request;

  constructor(input: string | URL | Request, init: RequestInit = {}) {
    this.#init = init;
    this.#request = input instanceof Request ? input : undefined;
    this.url = input instanceof Request ? input.url : String(input);
    this.method = init.method ?? this.#request?.method ?? "GET";
    this.signal = (init.signal === undefined ? this.#request?.signal : init.signal) ?? undefined;
  }

  /** False for a stream or an iterator, which the first attempt uses up. */
  get replayable(): boolean {
    const body = fieldsOf(this.#init.body);
    return !(Symbol.asyncIterator in body || "next" in body);
  }

  get host(): string {
    try {
      return new URL(this.url).hostname.replace(/^\[|\]$/g, "");
    } catch {
      return ""; // The fetch itself will say what is wrong with the URL.
    }
  }

  /** `name` is in lower case. */
  header(name: string): string | undefined {
    const headers = this.#init.headers ?? this.#request?.headers ?? {};
    if (headers instanceof Headers) return headers.get(name) ?? undefined;
    const entries = Array.isArray(headers) ? headers : Object.entries(headers);
    return entries.find(([key]) => key?.toLowerCase() === name)?.[1]?.toString();
  }

  /** The one thing that the decider is told of a request. */
  async model(): Promise<string | undefined> {
    const bytes =
      this.#bytes() ??
      (this.#init.body == null
        ? await this.#request
            ?.clone()
            .text()
            .catch(() => undefined)
        : "");
    const { model } = fieldsOf(parseJson(bytes?.toString()));
    if (typeof model === "string") return model;
    const name = /^[^?#]*?\/(?:models?|deployments)\/([^/?#]+?)(?::[a-z]+)?(?:[/?#]|$)/i.exec(this.url)?.[1];
    return name && unescape(name);
  }

  /** Equal for a request and an SDK's repeat of it. */
  fingerprint(): string {
    return createHash("sha256")
      .update(`${this.method} ${this.url} `)
      .update(this.#bytes() ?? "")
      .digest("base64");
  }

  #bytes(): string | Buffer | undefined {
    const { body } = this.#init;
    if (ArrayBuffer.isView(body)) return Buffer.from(body.buffer, body.byteOffset, body.byteLength);
    if (body instanceof ArrayBuffer) return Buffer.from(body);
    return typeof body === "string" ? body : undefined;
  }
}
