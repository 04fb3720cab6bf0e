// Reads as much of a response as shows whether it is a failure, and hands it on as if it had not been read.
import { ResponseCheck } from "../dialect/check.js";
import type { RequestInfo } from "../dialect/request.js";
import { MAX_EVENT_BYTES, MAX_HELD_MS, MAX_SEARCHED_BYTES } from "../dialects.js";
import { timeoutError } from "../signals.js";
import type { Outcome } from "../work.js";
import { CheckedBody } from "./checked-body.js";

export interface CheckOptions {
  /** When a stream must be handed on at the latest, as from `performance.now()`. */
  holdUntil?: number;
  /** When a whole answer that has not arrived counts as a timeout, on the same clock. */
  answerBy?: number;
  /** Read any JSON answer to its end, so that one that breaks off is a failure, though it is no inference call's. */
  readsJsonAhead?: boolean;
}

/** A response, and what its start showed. */
export interface CheckedResponse {
  /** Absent if nothing was read. */
  body?: CheckedBody;
  failure?: Outcome<unknown>["failure"];
  /** The status is 2xx, but the body holds an error. */
  hidesError?: boolean;
  isStream?: boolean;
}

export async function checkResponse(
  response: Response,
  request: RequestInfo,
  { holdUntil = Infinity, answerBy = Infinity, readsJsonAhead }: CheckOptions,
): Promise<CheckedResponse> {
  const { status, headers } = response;
  if (status >= 400) {
    const body = new CheckedBody(response);
    await body.readAhead(() => body.size < MAX_SEARCHED_BYTES, performance.now() + MAX_HELD_MS);
    return { body, failure: { status, headers, body: body.start() } };
  }
  // The SDKs that take a fetch with Node streams expect one back, so such an answer passes unchecked.
  if (status >= 300 || !response.body?.getReader) return {};

  const contentType = headers.get("content-type") ?? "";
  const check = new ResponseCheck(request, status, contentType);
  if (check.verdict === "complete") {
    return readsJsonAhead && /json\s*(;|$)/i.test(contentType) ? readToEnd(response) : {};
  }
  const body = new CheckedBody(response, check);
  const holdsAnswer = (): boolean => check.verdict === "hold" && !check.isStream;
  await body.readAhead(holdsAnswer, answerBy);
  const holdEnd = Math.min(performance.now() + MAX_HELD_MS, holdUntil);
  await body.readAhead(() => check.verdict === "hold" && check.isStream, holdEnd);
  // What was labelled as a stream may have turned out to be a whole answer.
  await body.readAhead(holdsAnswer, answerBy);
  if (holdsAnswer()) body.fail(timeoutError());

  const { isStream } = check;
  if (check.verdict === "failed") {
    // The application gets the error alone, as it would behind a status. The stream might stay open after it.
    if (isStream) body.replaceWith(check.body);
    return { body, isStream, hidesError: true, failure: { status, headers, body: check.body } };
  }
  if (body.error !== undefined && !body.hasOutput) return { body, failure: { status, headers, error: body.error } };
  check.release();
  return { body, isStream };
}

async function readToEnd(response: Response): Promise<CheckedResponse> {
  const { status, headers } = response;
  const body = new CheckedBody(response);
  await body.readAhead(() => body.size < MAX_EVENT_BYTES);
  return body.error === undefined ? { body } : { body, failure: { status, headers, error: body.error } };
}

/** The response for the application, with these headers and its whole body. */
export function handOn(
  response: Response,
  { body, hidesError, isStream }: CheckedResponse,
  headers: Headers,
): Response {
  if (!body) {
    // The headers of a response from fetch cannot be changed, only replaced.
    return headers === response.headers ? response : Object.defineProperty(response, "headers", { value: headers });
  }
  if (hidesError && isStream) {
    headers.set("content-type", "application/json");
    headers.delete("content-length");
  }
  // An SDK would make an empty success of an error inside a 2xx.
  const { status, statusText } = hidesError ? { status: 502, statusText: "Bad Gateway" } : response;
  const copy = new Response(body.stream(), { status: Math.min(status, 599), headers });
  // The constructor takes no URL, no status above 599, and only some status texts.
  const { url, redirected, type } = response;
  return withFields(copy, { status, statusText, url, redirected, type });
}

function withFields(response: Response, fields: Partial<Response>): Response {
  const clone = (): Response => withFields(Response.prototype.clone.call(response), fields);
  for (const [name, value] of Object.entries({ ...fields, clone })) {
    Object.defineProperty(response, name, { value, configurable: true, writable: true });
  }
  return response;
}
