import { Action, Advice, FailureClass, Reason, Scope, type DecideResponse } from "../gen/decider/v1/decider_pb.js";
import type { Decision } from "../types.js";

/** Throws if the action is one that this client cannot obey. */
export function toDecision(response: DecideResponse): Decision {
  if (response.action !== Action.RETRY && response.action !== Action.FAIL) {
    throw new Error(`unknown action ${response.action}`);
  }
  return {
    action: response.action === Action.RETRY ? "retry" : "fail",
    delayMs: response.delayMs,
    reason: nameOf(Reason, response.reason),
    failureClass: nameOf(FailureClass, response.failureClass),
    uncertain: response.uncertain,
    scope: nameOf(Scope, response.scope),
    advice: nameOf(Advice, response.advice),
    group: response.group,
    hintMs: response.hintMs,
    maxRetries: response.maxRetries,
    resume: response.resume,
    message: response.message,
    history: response.history,
    callerDeadline: response.callerDeadline,
    closeLine: response.closeLine,
    skipLine: response.skipLine,
    route: response.route,
    fallbackRoutes: response.fallbackRoutes,
    keepError: response.keepError,
    routeOutcomes: response.routeOutcomes.map(({ route, status, failureClass }) => ({
      route,
      status,
      failureClass: nameOf(FailureClass, failureClass),
    })),
    policyVersion: response.policyVersion,
    trace: response.trace.map(({ stage, subject, detail, layer }) => ({ stage, subject, detail, layer })),
    standIn: false,
  };
}

/** A value that a newer decider added reads as "unspecified". */
function nameOf<E extends Record<number, string>>(names: E, value: number): Lowercase<keyof E & string> {
  return (names[value] ?? "unspecified").toLowerCase() as Lowercase<keyof E & string>;
}
