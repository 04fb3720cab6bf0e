import { unescape } from "node:querystring";
import * as table from "../dialects.js";
import type { Fields } from "../json.js";
import { hasShape } from "./shape.js";

const INFERENCE_PATH = new RegExp(table.INFERENCE_PATHS.join("|"));
const EMBEDDING_PATH = new RegExp(table.EMBEDDING_PATHS.join("|"));
const TRANSCRIPTION_PATH = new RegExp(table.TRANSCRIPTION_PATHS.join("|"));
const ASYNC_PATH = new RegExp(table.ASYNC_PATH_PATTERN);
const EMBEDDING_MODEL = new RegExp(table.EMBEDDING_MODEL_PATTERN);
const CREDENTIAL_NAME = new RegExp(table.CREDENTIAL_NAME_PATTERN);
const MODEL_IN_PATH = new RegExp(table.MODEL_IN_PATH_PATTERN, "d");
const PATH_WITH_NO_MODEL = new RegExp(table.PATH_WITH_NO_MODEL_PATTERN);

/** What a request's method, path, headers and body say about it. */
export interface RequestInfo {
  /** The call creates nothing but its answer. Only its 2xx is checked. */
  inference: boolean;
  /** The result compares only with those of the same model. */
  embedding: boolean;
  /** The answer may be plain text, and blank. */
  transcription: boolean;
  /** Sending the request twice does no harm. */
  safeToReplay: boolean;
  /** The body names something that one account at the provider holds. */
  refersToState: boolean;
  /** The model that the body names, or else the path, or "". */
  model: string;
}

/** Reads a request. The path is escaped, as it is sent. `fields` are those of its JSON body, if it has one. */
export function describeRequest(method: string, path: string, headers: Headers, fields: Fields): RequestInfo {
  const hasAny = (names: readonly string[]): boolean => names.some((name) => headers.get(name));
  const model = modelOf(path, fields);
  path = path.replace(/\/$/, "");

  const startsTask = ASYNC_PATH.test(path) || hasAny(table.ASYNC_HEADERS) || hasShape(fields, table.ASYNC_BODY_SHAPES);
  const kind = method === "POST" && !startsTask ? kindOfPath(path) : "other";
  const inference = kind !== "other";
  // HTTP defines every other method as idempotent.
  const mayCreate = method === "POST" || method === "PATCH";
  return {
    inference,
    embedding: kind === "embedding" || (inference && EMBEDDING_MODEL.test(model)),
    transcription: kind === "transcription",
    safeToReplay: !mayCreate || inference || hasAny(table.IDEMPOTENCY_HEADERS),
    refersToState: hasShape(fields, table.STATE_SHAPES),
    model,
  };
}

function kindOfPath(path: string): "embedding" | "transcription" | "inference" | "other" {
  if (EMBEDDING_PATH.test(path)) return "embedding";
  if (TRANSCRIPTION_PATH.test(path)) return "transcription";
  return INFERENCE_PATH.test(path) ? "inference" : "other";
}

/** Finds the model in an escaped path, as the first group, with that group's offsets. */
export function findModelInPath(path: string): RegExpExecArray | null {
  return PATH_WITH_NO_MODEL.test(path) ? null : MODEL_IN_PATH.exec(path);
}

function modelOf(path: string, { model }: Fields): string {
  if (typeof model === "string" && model !== "") return model;
  return unescape(findModelInPath(path)?.[1] ?? "");
}

/** Whether a request header carries a key or another of the caller's credentials. */
export function isCredentialHeader(name: string): boolean {
  name = name.toLowerCase();
  return table.KEY_HEADERS.includes(name) || table.CREDENTIAL_HEADERS.includes(name) || CREDENTIAL_NAME.test(name);
}

/** Whether a query parameter carries a key or another of the caller's credentials. */
export function isCredentialParameter(name: string): boolean {
  name = name.toLowerCase();
  const isListed = table.KEY_QUERY_PARAMETERS.includes(name) || table.CREDENTIAL_QUERY_PARAMETERS.includes(name);
  return isListed || CREDENTIAL_NAME.test(name);
}
