import { attachDecision, DECISION_HEADER, encodeDecision, ROUTE_HEADER } from "../decision-of.js";
import type { Destination } from "../routes.js";
import { thrown, type Outcome } from "../work.js";
import { keysIn } from "./credentials.js";
import type { HttpRequest, Send } from "./request.js";
import { checkResponse, handOn, type CheckedResponse, type CheckOptions } from "./response.js";
import type { Router } from "./router.js";

export interface HttpAttempt extends CheckOptions {
  request: HttpRequest;
  router: Router;
  destination: Destination;
  send: Send;
  signal: AbortSignal | undefined;
}

/** Sends a request to one destination, and finds out how that went. */
export async function attemptRequest(attempt: HttpAttempt): Promise<Outcome<Response>> {
  const { request, router, destination, send, signal } = attempt;
  let outcome: Outcome<Response>;
  try {
    const response = await request.sendWith(send, signal, router.changesFor(request, destination));
    const checked = await checkResponse(response, request.info, attempt);
    const { body, failure } = checked;
    if (body && !failure) router.noteAnswer(request, destination, () => body.start());
    outcome = outcomeOf(response, checked, destination.route?.name, destination.origin === request.url?.origin);
  } catch (error) {
    outcome = thrown(error, destination);
  }
  if (outcome.failure) {
    outcome.failure.nonIdempotent = !request.info.safeToReplay;
    outcome.failure.keys = keysIn(request.url, request.headers);
  }
  return { ...outcome, oneShot: request.oneShot };
}

function outcomeOf(
  response: Response,
  checked: CheckedResponse,
  route: string | undefined,
  isAskedOrigin: boolean,
): Outcome<Response> {
  const { body, failure, isStream } = checked;
  return {
    failure,
    streams: isStream && !failure,
    discard: () => body?.close(),
    finish(decision) {
      const headers = failure || route ? new Headers(response.headers) : response.headers;
      if (route) headers.set(ROUTE_HEADER, route);
      // A cookie jar around us would take another origin's cookie for the first's, and send it there.
      if (route && !isAskedOrigin) headers.delete("set-cookie");
      if (decision) {
        headers.set(DECISION_HEADER, encodeDecision(decision));
        attachDecision(body?.error, decision, route);
      }
      // The OpenAI and Anthropic SDKs obey this, whatever their maxRetries.
      if (decision && !decision.callerMayRetry) headers.set("x-should-retry", "false");
      return handOn(response, checked, headers);
    },
  };
}
