// Replaces the model in a request, and keeps every other byte.
import { MODEL_IN_PATH } from "../dialect/request.js";

const STRING = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"`;
/** A bracket, a string, or a field whose value is a string. */
const JSON_TOKEN = new RegExp(String.raw`[[\]{}]|(${STRING})(?:(\s*:\s*)${STRING})?`, "g");

export function swapModelInPath(path: string, model: string): string {
  const [start, end] = MODEL_IN_PATH.exec(path)?.indices?.[1] ?? [];
  if (start === undefined) return path;
  // A colon may stand in a path, and is part of many models' names.
  return path.slice(0, start) + encodeURIComponent(model).replaceAll("%3A", ":") + path.slice(end);
}

/** Replaces the top-level "model" of a valid JSON object. To parse and print it would round large numbers. */
export function swapModelInJson(json: string, model: string): string {
  let depth = 0;
  return json.replace(JSON_TOKEN, (token, name?: string, colon?: string) => {
    if (token === "{" || token === "[") depth++;
    if (token === "}" || token === "]") depth--;
    const isModel = depth === 1 && colon !== undefined && JSON.parse(name!) === "model";
    return isModel ? `${name}${colon}${JSON.stringify(model)}` : token;
  });
}
