// Lets the application find, on an error or a response, the decision that ended its call and the route that answered.
import { randomUUID } from "node:crypto";
import { chainOf } from "./errors.js";
import { fieldsOf, parseJson, type Fields } from "./json.js";
import type { Decision } from "./types.js";

/** These carry a decision and a route on a response, since headers are all that most SDKs' errors keep of one. */
export const DECISION_HEADER = "x-decider-decision";
export const ROUTE_HEADER = "x-decider-route";

interface SharedState {
  /** Tells the decision headers that this process wrote from those that an upstream sent. */
  issuer: string;
  attached: WeakMap<object, { decision: Decision; route?: string; at: number }>;
}

// A program may load both the ES module and the CommonJS one, and each must find the other's decisions.
const STATE = Symbol.for("retry-decider.decisions");
const globals = globalThis as { [STATE]?: SharedState };
globals[STATE] ??= { issuer: randomUUID(), attached: new WeakMap() };
const { issuer: ISSUER, attached } = globals[STATE];

/** The decision that ended a call, from the error that it threw or the response that it returned. */
export function decisionOf(errorOrResponse: unknown): Decision | undefined {
  for (const link of chainOf(errorOrResponse).map(fieldsOf)) {
    const decision = attached.get(link)?.decision ?? decodeDecision(headerOf(link, DECISION_HEADER));
    if (decision) return decision;
  }
  return undefined;
}

/** The name of the route that gave a response or an error, if the call had routes. */
export function routeOf(errorOrResponse: unknown): string | undefined {
  for (const link of chainOf(errorOrResponse).map(fieldsOf)) {
    const route = attached.get(link)?.route ?? headerOf(link, ROUTE_HEADER);
    if (route) return route;
  }
  return undefined;
}

/** Attaches it to the direct cause too, since the Vercel AI SDK keeps that and drops the error. */
export function attachDecision(error: unknown, decision: Decision, route?: string): void {
  for (const link of [error, fieldsOf(error).cause]) {
    attached.set(fieldsOf(link), { decision, route, at: performance.now() });
  }
}

/** The decision made since `start`. An older one means that an error object was thrown again by a new call. */
export function decisionSince(error: unknown, start: number): Decision | undefined {
  const entries = chainOf(error).flatMap((link) => attached.get(fieldsOf(link)) ?? []);
  return entries.length > 0 ? entries.find(({ at }) => at >= start)?.decision : decisionOf(error);
}

/** The decision as JSON in ASCII, which is all that a header can hold. */
export function encodeDecision(decision: Decision): string {
  const escape = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify({ ...decision, closeLine: undefined, issuer: ISSUER }).replace(/[^ -~]/g, escape);
}

function decodeDecision(header: string | undefined): Decision | undefined {
  const { issuer, ...decision } = fieldsOf(parseJson(header));
  return issuer === ISSUER ? (decision as unknown as Decision) : undefined;
}

function headerOf(link: Fields, name: string): string | undefined {
  const headers = fieldsOf(link.headers ?? link.responseHeaders ?? fieldsOf(link.response).headers);
  const value = typeof headers.get === "function" ? (headers as unknown as Headers).get(name) : headers[name];
  return typeof value === "string" ? value : undefined;
}
