import * as table from "../dialects.js";
import { fieldsOf, parseJson, type Fields } from "../json.js";
import { hasShape, isFilled } from "./shape.js";
import type { Event } from "./split.js";

/**
 * What an event means for its stream. An opening event carries no output, and an unknown one counts as output.
 * SDKs report an error event themselves, but take a failing finish reason for an answer.
 */
export type EventKind = "opening" | "output" | "final" | "error" | "failedFinish";

/** Ends an OpenAI stream. It is the only event of a known dialect that is not JSON. */
const DONE_DATA = "[DONE]";
/** Bounds what is kept for a stream. It is the maximum that OpenAI allows. */
const MAX_CHOICES = 128;

/** An event's fields, and whether its data is well formed. Its name stands for a missing type. */
export function parseEvent({ name, data }: Event): { fields: Fields; wellFormed: boolean } {
  if (data === DONE_DATA) return { fields: { type: DONE_DATA }, wellFormed: true };
  const json = parseJson(data);
  const fields = fieldsOf(json);
  const hasType = typeof fields.type === "string" && fields.type !== "";
  if (name === "error" || (name !== "" && !hasType)) fields.type = name;
  return { fields, wellFormed: json !== undefined };
}

export function kindOf(event: Event, fields: Fields): EventKind {
  const holdsError = hasShape(fields, table.ERROR_FIELD_SHAPES) && !hasShape(fields, table.ANSWER_SHAPES);
  if (holdsError || hasShape(fields, table.ERROR_SHAPES)) return "error";
  if (hasShape(fields, table.FAILED_FINISH_SHAPES)) return "failedFinish";
  if (hasShape(fields, table.FINAL_SHAPES)) return "final";
  if (event.data === "" || hasShape(fields, table.OPENING_SHAPES)) return "opening";
  return "output";
}

/** Knows, for each choice of a stream that has begun, whether it has finished. */
export class Choices {
  readonly #finished = new Map<number, boolean>();

  /** Records an event's choices, and says whether one of them has a finish reason. */
  note(fields: Fields, kind: EventKind): boolean {
    let anyFinished = false;
    for (const name of table.CHOICE_LISTS) {
      const list = fields[name];
      if (!Array.isArray(list)) continue;
      for (const choice of list.map(fieldsOf)) {
        const given = typeof choice.index === "number" ? Math.trunc(choice.index) : 0;
        const index = Math.min(Math.max(given, 0), MAX_CHOICES);
        const finished = table.FINISH_REASON_FIELDS.some((field) => isFilled(choice[field]));
        if (finished || kind === "output") this.#finished.set(index, this.#finished.get(index) || finished);
        anyFinished ||= finished;
      }
    }
    return anyFinished;
  }

  allFinished(): boolean {
    return this.#finished.size > 0 && [...this.#finished.values()].every(Boolean);
  }
}
