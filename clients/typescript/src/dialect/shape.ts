// The modules in this folder have the same logic and names as clients/go/internal/dialect, and run the same vectors.
import type { Condition, Shape } from "../dialects.js";
import type { Fields } from "../json.js";

/** Bounds the search for a nonzero value. */
const MAX_DEPTH = 16;

/** Whether the object has any of the shapes. clients/dialects.yaml explains their paths and tests. */
export function hasShape(fields: Fields, shapes: readonly Shape[]): boolean {
  return shapes.some((shape) => shape.every((condition) => meets(fields, condition)));
}

function meets(fields: Fields, { path, test, values }: Condition): boolean {
  switch (test) {
    case "present":
      return anyAt(fields, path, 0, (value) => value !== undefined);
    case "filled":
      return anyAt(fields, path, 0, isFilled);
    case "empty":
      return !anyAt(fields, path, 0, isFilled);
    case "nonzero":
      return anyAt(fields, path, 0, (value) => isNonzero(value, MAX_DEPTH));
    case "oneOf":
      return anyAt(fields, path, 0, (value) => typeof value === "string" && values.includes(value));
  }
}

/** Whether a value at the path, from its step `depth` on, passes the test. */
function anyAt(value: unknown, path: readonly string[], depth: number, test: (value: unknown) => boolean): boolean {
  const step = path[depth];
  if (step === undefined) return test(value);
  if (typeof value !== "object" || value === null) return false;
  const passes = (child: unknown): boolean => anyAt(child, path, depth + 1, test);
  if (step === "*") return Object.values(value).some(passes);
  if (step.startsWith("!")) {
    return Object.entries(value).some(([name, child]) => name !== step.slice(1) && passes(child));
  }
  return Object.hasOwn(value, step) && passes((value as Fields)[step]);
}

/** Whether a value is other than null, false, 0, "", [] and {}. */
export function isFilled(value: unknown): boolean {
  if (typeof value === "object" && value !== null) return Object.keys(value).length > 0;
  return Boolean(value);
}

/** Whether a value holds more than null, false, 0, "0" and blank strings. */
function isNonzero(value: unknown, depth: number): boolean {
  if (typeof value === "object" && value !== null) {
    return depth > 0 && Object.values(value).some((child) => isNonzero(child, depth - 1));
  }
  if (typeof value === "string") return !["", "0"].includes(value.trim());
  return Boolean(value);
}
