import type { Outcome } from "../call.js";
import { attachDecision, DECISION_HEADER, encodeDecision } from "../errors.js";
import { MAX_BODY_BYTES } from "../facts.js";
import { MAX_TIMER_MS } from "../signals.js";
import { cutError, HeldBody } from "./held-body.js";
import type { HttpRequest } from "./request.js";
import { isErrorBody, isOutputSoFar } from "./shapes.js";
import { StreamWatcher } from "./sse.js";

/** The longest that the start of a body is held back. */
const HOLD_MS = 10_000;
/** An object that ends within this time, as nearly all do, is spared a parse to see if it is one of a stream. */
const OBJECT_MS = 250;

/** Finds out whether a response is a failure, reading as little of it as that takes. */
export function inspect(
  response: Response,
  request: HttpRequest,
): Promise<Outcome<Response>> | Outcome<Response> {
  if (response.status >= 400) return inspectError(response);
  // A fetch that gives Node streams has no getReader.
  if (response.ok && request.method.toUpperCase() === "POST" && response.body?.getReader) {
    const type = response.headers.get("content-type") ?? "";
    if (/^text\/event-stream/i.test(type)) return inspectStream(response, request.url);
    const length = Number(response.headers.get("content-length"));
    if (/^application\/([\w.-]+\+)?json\s*(;|$)/i.test(type) && length <= MAX_BODY_BYTES) {
      return inspectJson(response, new HeldBody(response), length > 0);
    }
  }
  return { finish: () => response };
}

async function inspectError(response: Response): Promise<Outcome<Response>> {
  const held = new HeldBody(response);
  await held.hold(HOLD_MS);
  return failed(response, held, { body: held.text() });
}

/** A body with no stated length may be a stream of JSON values, as Gemini's is, so only the first is held. */
async function inspectJson(response: Response, held: HeldBody, sized: boolean): Promise<Outcome<Response>> {
  // Gateways send white space for minutes while the model works, and then perhaps an error.
  await held.hold(MAX_TIMER_MS, () => !sized && held.opener !== undefined);
  if (held.opener === "{") await held.hold(OBJECT_MS);
  await held.hold(HOLD_MS, () => isOutputSoFar(held.text()));
  if (held.error) return failed(response, held, { error: held.error });
  const body = held.ended ? held.text() : "";
  return isErrorBody(body) ? failed(response, held, { body }) : { finish: () => held.release() };
}

async function inspectStream(response: Response, url: string): Promise<Outcome<Response>> {
  const watcher = new StreamWatcher(url);
  const held = new HeldBody(response, watcher);
  await held.hold(HOLD_MS, () => watcher.outputStarted || watcher.errorEvent !== undefined);
  if (held.opener === "{" || held.opener === "[") return inspectJson(response, held, false);
  if (watcher.errorEvent !== undefined) return failed(response, held, { body: watcher.errorEvent });
  const cutEarly = held.ended && !watcher.outputStarted && (held.error !== undefined || watcher.unfinished);
  if (cutEarly) return failed(response, held, { error: (held.error ??= cutError()) });
  return { finish: () => held.release(), streams: true };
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
