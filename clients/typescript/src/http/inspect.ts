import type { Outcome } from "../call.js";
import { attachDecision, DECISION_HEADER, encodeDecision } from "../errors.js";
import { MAX_BODY_BYTES } from "../facts.js";
import { cutError, HeldBody } from "./held-body.js";
import { isErrorBody, isOutputSoFar } from "./shapes.js";
import { StreamWatcher } from "./sse.js";

/** The longest that a response with no output yet is held back. */
const OPENING_MS = 10_000;
/** The longest wait for the body of an error status. */
const ERROR_BODY_MS = 2000;
/** The longest wait for the rest of JSON that has begun and has no stated length, since it may be a stream. */
const JSON_REST_MS = 250;

/** Finds out whether a response is a failure, reading as little of it as that takes. */
export function inspect(response: Response, method: string): Promise<Outcome<Response>> | Outcome<Response> {
  if (response.status >= 400) return inspectError(response);
  // A fetch that gives Node streams has no getReader.
  if (response.ok && method.toUpperCase() === "POST" && response.body?.getReader) {
    const type = response.headers.get("content-type") ?? "";
    if (/^text\/event-stream/i.test(type)) return inspectStream(response);
    const length = Number(response.headers.get("content-length"));
    if (/^application\/([\w.-]+\+)?json\s*(;|$)/i.test(type) && length <= MAX_BODY_BYTES) {
      return inspectJson(response, length > 0);
    }
  }
  return { finish: () => response };
}

async function inspectError(response: Response): Promise<Outcome<Response>> {
  const held = new HeldBody(response);
  await held.hold(ERROR_BODY_MS);
  return failed(response, held, { body: held.text() });
}

async function inspectJson(response: Response, sized: boolean): Promise<Outcome<Response>> {
  const held = new HeldBody(response);
  // Gateways send white space to keep the connection open while the model works.
  if (!sized) await held.hold(OPENING_MS, () => held.opener !== undefined);
  return inspectRestOfJson(response, held, sized);
}

async function inspectRestOfJson(
  response: Response,
  held: HeldBody,
  sized: boolean,
): Promise<Outcome<Response>> {
  // An array may be a stream, as Gemini's is, so its first element is not kept waiting.
  const isStreaming = (): boolean => held.opener === "[" && isOutputSoFar(held.text());
  if (sized) await held.hold(OPENING_MS);
  else if (!isStreaming()) await held.hold(JSON_REST_MS, isStreaming);
  if (held.error) return failed(response, held, { error: held.error });
  const body = held.ended ? held.text() : "";
  return isErrorBody(body) ? failed(response, held, { body }) : { finish: () => held.release() };
}

async function inspectStream(response: Response): Promise<Outcome<Response>> {
  const watcher = new StreamWatcher();
  const held = new HeldBody(response, watcher);
  await held.hold(OPENING_MS, () => watcher.outputStarted || watcher.errorEvent !== undefined);
  if (held.opener === "{" || held.opener === "[") return inspectRestOfJson(response, held, false);
  if (watcher.errorEvent !== undefined) return failed(response, held, { body: watcher.errorEvent });
  if (!held.ended || watcher.outputStarted) return { finish: () => held.release() };
  return failed(response, held, { error: (held.error ??= cutError()) });
}

function failed(
  response: Response,
  held: HeldBody,
  cause: { body?: string; error?: unknown },
): Outcome<Response> {
  return {
    failure: { status: response.status, headers: response.headers, ...cause },
    discard: () => held.discard(),
    finish(decision) {
      const headers = new Headers(response.headers);
      // The OpenAI and Anthropic SDKs obey this, whatever their maxRetries.
      headers.set("x-should-retry", "false");
      if (decision) {
        headers.set(DECISION_HEADER, encodeDecision(decision));
        attachDecision(held.error, decision);
      }
      return held.release(headers);
    },
  };
}
