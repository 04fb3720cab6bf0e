import { format } from "node:util";
import type { Decision, Facts } from "./types.js";

const MAX_CHAIN = 8;

/** Carries a decision on a response, since headers are all that every SDK's error keeps of one. */
export const DECISION_HEADER = "x-decider-decision";

const decisions = new WeakMap<object, { decision: Decision; at: number }>();

type ResponseFacts = Pick<Facts, "status" | "headers" | "body">;

export type Fields = Record<string, unknown>;

/** Lets any value be read as a record: what is not an object has no fields. */
export function fieldsOf(value: unknown): Fields {
  return typeof value === "object" && value !== null ? (value as Fields) : {};
}

/** The error and its causes, outermost first. Of several gathered errors, the last comes first. */
function chainOf(error: unknown): unknown[] {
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
      const type =
        name && name !== "Error" ? name : (link?.constructor as { name?: string } | undefined)?.name;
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
  const headers = (error.headers ?? error.responseHeaders ?? response.headers) as Facts["headers"];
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

export function timeoutError(): Error {
  return new DOMException("the attempt timed out", "TimeoutError");
}

/** Marks the direct cause too, since the Vercel AI SDK keeps that and drops the error. */
export function attachDecision(error: unknown, decision: Decision): void {
  for (const link of [error, fieldsOf(error).cause])
    decisions.set(fieldsOf(link), { decision, at: performance.now() });
}

/** The decision of a call that ran since `start` and gave up with this error. An older mark means a reused error object. */
export function decisionSince(error: unknown, start: number): Decision | undefined {
  const marks = chainOf(error).flatMap((link) => decisions.get(fieldsOf(link)) ?? []);
  return marks.length > 0 ? marks.find(({ at }) => at >= start)?.decision : decisionOf(error);
}

/** The decision as JSON in ASCII, which is all that a header can hold. */
export function encodeDecision(decision: Decision): string {
  const escape = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(decision).replace(/[^ -~]/g, escape);
}

/** The decision that ended a call, from the error that it threw or the response that it returned. */
export function decisionOf(errorOrResponse: unknown): Decision | undefined {
  for (const link of chainOf(errorOrResponse).map(fieldsOf)) {
    const headers = link.headers ?? link.responseHeaders;
    const header =
      headers instanceof Headers ? headers.get(DECISION_HEADER) : fieldsOf(headers)[DECISION_HEADER];
    const decision = decisions.get(link)?.decision ?? (parseJson(header) as Decision | undefined);
    if (decision) return decision;
  }
  return undefined;
}

/** Undefined for what is not JSON text. */
export function parseJson(text: unknown): unknown {
  try {
    return typeof text === "string" ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}
