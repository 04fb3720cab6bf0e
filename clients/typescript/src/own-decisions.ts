// The decisions that the client makes itself: the stand-in's, and a fail in place of a retry that cannot be made.
import type { DecideRequest } from "./decide-request.js";
import { standIn } from "./dialect/stand-in.js";
import { isCancellation, neverConnected } from "./errors.js";
import type { Decision, Failure } from "./types.js";

// The history that the stand-in gives is the decider's last one, or else START_HISTORY, followed by a mark for each
// of the stand-in's retries since. So an application's own loop carries that count without knowing of it.
const START_HISTORY = "start";
/** It is not URL-safe, so it is never part of the decider's own history. */
const RETRY_MARK = "!";

/** The history to send to the decider. */
export function withoutRetryMarks(history: string): string {
  return history.split(RETRY_MARK, 1)[0]!;
}

/** `cause` says why the decider did not answer. */
export function standInDecision(request: DecideRequest, failure: Failure, cause: string): Decision {
  const history = failure.history || START_HISTORY;
  const decidersHistory = withoutRetryMarks(history);
  const midSeries = decidersHistory !== START_HISTORY;
  const verdict = standIn(request, {
    retries: midSeries ? history.length - decidersHistory.length : request.attempt - 1,
    midSeries,
    neverConnected: neverConnected(failure.error),
    canceled: isCancellation(failure.error),
    now: Date.now(),
  });
  const decision = {
    ...blankDecision(),
    ...verdict,
    message: `the decider did not answer, so the stand-in rule applies: ${JSON.stringify(cause)}`,
    callerDeadline: verdict.reason === "deadline",
    standIn: true,
    cause,
  };
  if (verdict.action === "fail") return decision;
  const route = request.route || (request.routes?.[0]?.name ?? "");
  return { ...decision, route, history: midSeries ? history + RETRY_MARK : history };
}

/** Turns a retry that cannot be made into a fail. What the decision says of the failure stays. */
export function overrule(decision: Decision | undefined, reason: Decision["reason"], message: string): Decision {
  return {
    ...(decision ?? blankDecision()),
    action: "fail",
    reason,
    message,
    advice: "retry_later",
    delayMs: 0,
    resume: false,
    skipLine: false,
    history: "",
    route: "",
    fallbackRoutes: [],
  };
}

function blankDecision(): Decision {
  return {
    action: "fail",
    delayMs: 0,
    reason: "unspecified",
    failureClass: "unspecified",
    uncertain: false,
    scope: "unspecified",
    advice: "unspecified",
    group: "",
    hintMs: 0,
    resume: false,
    message: "",
    history: "",
    callerDeadline: false,
    skipLine: false,
    route: "",
    fallbackRoutes: [],
    keepError: false,
    routeOutcomes: [],
    policyVersion: "",
    trace: [],
    standIn: false,
  };
}
