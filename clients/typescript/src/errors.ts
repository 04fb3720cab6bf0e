// Reads the facts of a failure from whatever was thrown.
import { format } from "node:util";
import { fieldsOf, type Fields } from "./json.js";
import type { Failure } from "./types.js";

const MAX_CHAIN = 8;

type ResponseFacts = Pick<Failure, "status" | "headers" | "body">;

/** The error and its causes, outermost first. Of several gathered errors, the last comes first. */
export function chainOf(error: unknown): unknown[] {
  const chain = new Set([error]);
  for (const link of chain) {
    const { cause, errors } = fieldsOf(link);
    const gathered: unknown[] = Array.isArray(errors) ? errors.toReversed() : [];
    for (const next of [cause, ...gathered]) {
      if (next != null && chain.size < MAX_CHAIN) chain.add(next);
    }
  }
  return [...chain];
}

/** The cause chain as one text, with type names and codes. */
export function describeError(error: unknown): string {
  return chainOf(error ?? "")
    .map((link) => {
      if (typeof link !== "object") return format("%s", link);
      const { name, code, message } = fieldsOf(link);
      // The OpenAI and Anthropic errors are all named "Error"; their classes say more.
      const className = (link?.constructor as { name?: string } | undefined)?.name;
      const type = name && name !== "Error" ? name : className;
      // An SDK's message repeats the body, where an echoed request would pass for the error's own words.
      const text = ownResponse(fieldsOf(link))?.body ? undefined : message;
      return [type, code, text].filter((part) => part && typeof part === "string").join(": ");
    })
    .join("; caused by ");
}

/** Finds the HTTP response in an error of the OpenAI, Anthropic or Vercel AI SDK, or one shaped like them. */
export function responseIn(error: unknown): ResponseFacts {
  return chainOf(error).map(fieldsOf).map(ownResponse).find(Boolean) ?? {};
}

function ownResponse(error: Fields): ResponseFacts | undefined {
  const response = fieldsOf(error.response);
  const status = [error.status, error.statusCode, response.status].find(isStatus);
  const headers = (error.headers ?? error.responseHeaders ?? response.headers) as Failure["headers"];
  return (status ?? headers) ? { status, headers, body: bodyIn(error) } : undefined;
}

export function isStatus(value: unknown): value is number {
  return Number.isInteger(value) && (value as number) >= 100 && (value as number) <= 999;
}

function bodyIn(error: Fields): string | undefined {
  const body = error.responseBody ?? error.error ?? error.body ?? fieldsOf(error.response).data;
  if (body === undefined || typeof body === "string") return body;
  try {
    // OpenAI's SDK keeps the body's `error` field alone; Anthropic's keeps the whole body.
    return JSON.stringify(body === error.error && !("error" in fieldsOf(body)) ? { error: body } : body);
  } catch {
    return undefined; // Circular, so not a parsed body.
  }
}

/** Whether the error says that its caller gave up, as opposed to a timeout. */
export function isCancellation(error: unknown): boolean {
  const text = describeError(error);
  return /\b(AbortError|APIUserAbortError)\b/.test(text) && !/\bTimeoutError\b/.test(text);
}

/** Whether the error shows that none of the request was sent. */
export function neverConnected(error: unknown): boolean {
  return chainOf(error)
    .map(fieldsOf)
    .some(
      ({ syscall, code }) => syscall === "connect" || syscall === "getaddrinfo" || code === "UND_ERR_CONNECT_TIMEOUT",
    );
}

/** The host of the request that an error names, as those of the Anthropic and Vercel AI SDKs, axios and got do. */
export function hostIn(error: unknown): string | undefined {
  for (const link of chainOf(error).map(fieldsOf)) {
    for (const { url } of [link, link.request, link.response, link.config].map(fieldsOf)) {
      if (typeof url === "string" && URL.canParse(url)) return hostOf(new URL(url));
    }
  }
  return undefined;
}

/** The host's name, or its address without brackets. */
export function hostOf(url: URL): string {
  return url.hostname.replace(/^\[|\]$/g, "");
}
