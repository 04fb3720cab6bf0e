// Replaces the model in a request, and keeps every other byte.
import { findModelInPath } from "../dialect/request.js";

/** What follows the name of a field whose value is a string, up to that string's opening quote. */
const BEFORE_STRING_VALUE = /\s*:\s*(?=")/y;

export function swapModelInPath(path: string, model: string): string {
  const [start, end] = findModelInPath(path)?.indices?.[1] ?? [];
  if (start === undefined) return path;
  // A colon may stand in a path, and is part of many models' names.
  return path.slice(0, start) + encodeURIComponent(model).replaceAll("%3A", ":") + path.slice(end);
}

/** Replaces the top-level "model" of a valid JSON object. To parse and print it would round large numbers. */
export function swapModelInJson(json: string, model: string): string {
  let depth = 0;
  for (let at = 0; at < json.length; at++) {
    const character = json[at];
    if (character === "{" || character === "[") depth++;
    if (character === "}" || character === "]") depth--;
    if (character !== '"') continue;

    const end = endOfString(json, at);
    BEFORE_STRING_VALUE.lastIndex = end;
    if (depth === 1 && BEFORE_STRING_VALUE.test(json) && JSON.parse(json.slice(at, end)) === "model") {
      const valueStart = BEFORE_STRING_VALUE.lastIndex;
      return json.slice(0, valueStart) + JSON.stringify(model) + json.slice(endOfString(json, valueStart));
    }
    at = end - 1;
  }
  return json;
}

/** The offset after the closing quote of the string that opens at `start`. */
function endOfString(json: string, start: number): number {
  let at = start + 1;
  while (at < json.length && json[at] !== '"') at += json[at] === "\\" ? 2 : 1;
  return at + 1;
}
