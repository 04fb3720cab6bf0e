import type { LlmFailure } from "@deepseek-ai/dsh-llm";
import { redact, type Failure } from "retry-decider";

/** The pi-ai adapter has the status only in its text: "429: {…}", "429 {…}" or "OpenAI API error (429): …". */
const STATUS_IN_MESSAGE = /^(?:[\w ]+ API error \()?([45]\d\d)[:) ]/;

/** Puts what DSH kept of a provider's answer in the shape of a response. */
export function factsOf(failure: LlmFailure): Pick<Failure, "status" | "body" | "retryAfter"> {
  const { code, message, status, providerRetryAfterMs } = failure;
  return {
    status: status ?? Number(STATUS_IN_MESSAGE.exec(message)?.[1] ?? 0),
    body: JSON.stringify({ error: { code, message: redact(message) } }),
    retryAfter: providerRetryAfterMs ? `${Math.ceil(providerRetryAfterMs)}ms` : undefined,
  };
}
