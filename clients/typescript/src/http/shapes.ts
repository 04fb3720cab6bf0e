// Tells errors from output in the JSON of a 2xx response. What an error means is the decider's job.
import { fieldsOf, parseJson } from "../errors.js";

/** Most successes match none of these, and are never parsed. */
const MAY_BE_ERROR =
  /"(?:[eE]rror"(?!\s*:\s*null)|failed"|error_code"|base_resp"|choices"\s*:\s*(?:null|\[\s*\]))/;

/** What a completion may hold beside `choices` and still have no output. */
const OTHER_OUTPUT = [
  "output",
  "output_text",
  "content",
  "data",
  "candidates",
  "result",
  "results",
  "reply",
  "text",
  "message",
];

/** Whether a whole JSON body is an error, or a completion with nothing in it. */
export function isErrorBody(text: string): boolean {
  if (!MAY_BE_ERROR.test(text)) return false;
  const json = parseJson(text);
  const body = fieldsOf(Array.isArray(json) ? json[0] : json);
  return (
    isError(body) || ("choices" in body && ["choices", ...OTHER_OUTPUT].every((name) => isEmpty(body[name])))
  );
}

/** Whether the start of a body already shows that it is no error. */
export function isOutputSoFar(text: string): boolean {
  const objects = text.replace(/^[[\s]+/, "");
  if (!objects.startsWith("{")) return objects !== "";
  // The elements of an array that is still open, or the first of many lines.
  const elements = parseJson(`[${objects.trimEnd().replace(/,$/, "")}]`) as unknown[] | undefined;
  const first = elements?.[0] ?? parseJson(objects.split("\n", 1)[0]);
  return first !== undefined && !isError(first);
}

export function isError(json: unknown): boolean {
  const body = fieldsOf(json);
  return (
    !isEmpty(body.error) ||
    body.type === "error" ||
    body.object === "error" ||
    body.status === "failed" ||
    isNonZero(body.error_code) ||
    isNonZero(fieldsOf(body.base_resp).status_code) ||
    !isEmpty(fieldsOf(body.Response).Error)
  );
}

/** True of null, false, 0, "", [] and {}. */
export function isEmpty(value: unknown): boolean {
  return !value || (typeof value === "object" && Object.keys(value).length === 0);
}

function isNonZero(code: unknown): boolean {
  return !isEmpty(code) && code !== "0";
}
