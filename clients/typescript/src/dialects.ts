// Code generated from clients/dialects.yaml by `make generate`. DO NOT EDIT.

export interface Condition {
  readonly path: readonly string[];
  readonly test: "oneOf" | "present" | "filled" | "empty" | "nonzero";
  readonly values: readonly string[];
}

export type Shape = readonly Condition[];

// prettier-ignore
export const EVENT_SHAPES: readonly Shape[] = [
  [{ path: ["choices"], test: "present", values: [] }],
  [{ path: ["type"], test: "oneOf", values: ["response.created", "response.queued", "response.in_progress", "response.output_item.added", "response.content_part.added", "response.output_text.delta", "response.reasoning_text.delta", "response.reasoning_summary_text.delta", "response.function_call_arguments.delta"] }],
  [{ path: ["type"], test: "oneOf", values: ["message_start", "content_block_start", "content_block_delta"] }],
  [{ path: ["candidates"], test: "present", values: [] }],
  [{ path: ["messageStart"], test: "present", values: [] }],
  [{ path: ["contentBlockDelta"], test: "present", values: [] }],
  [{ path: ["done"], test: "present", values: [] }, { path: ["model"], test: "present", values: [] }],
  [{ path: ["type"], test: "oneOf", values: ["message-start", "content-delta"] }],
  [{ path: ["event_type"], test: "oneOf", values: ["stream-start", "text-generation"] }],
];

// prettier-ignore
export const OPENING_SHAPES: readonly Shape[] = [
  [{ path: ["type"], test: "oneOf", values: ["ping", "keepalive"] }],
  [{ path: ["choices"], test: "present", values: [] }, { path: ["choices", "*", "delta", "!role"], test: "empty", values: [] }, { path: ["choices", "*", "text"], test: "empty", values: [] }, { path: ["choices", "*", "message"], test: "empty", values: [] }],
  [{ path: ["type"], test: "oneOf", values: ["response.created", "response.queued", "response.in_progress"] }],
  [{ path: ["type"], test: "oneOf", values: ["response.output_item.added"] }, { path: ["item", "type"], test: "oneOf", values: ["message", "reasoning"] }, { path: ["item", "content"], test: "empty", values: [] }, { path: ["item", "summary"], test: "empty", values: [] }],
  [{ path: ["type"], test: "oneOf", values: ["response.content_part.added", "response.reasoning_summary_part.added"] }, { path: ["part", "type"], test: "oneOf", values: ["output_text", "summary_text", "reasoning_text", "text"] }, { path: ["part", "text"], test: "empty", values: [] }],
  [{ path: ["type"], test: "oneOf", values: ["message_start"] }, { path: ["message", "content"], test: "empty", values: [] }],
  [{ path: ["type"], test: "oneOf", values: ["content_block_start"] }, { path: ["content_block", "type"], test: "oneOf", values: ["text", "thinking"] }, { path: ["content_block", "text"], test: "empty", values: [] }, { path: ["content_block", "thinking"], test: "empty", values: [] }],
  [{ path: ["candidates"], test: "present", values: [] }, { path: ["candidates", "*", "content", "parts", "*", "*"], test: "empty", values: [] }],
  [{ path: ["usageMetadata"], test: "present", values: [] }, { path: ["candidates"], test: "empty", values: [] }],
  [{ path: ["messageStart"], test: "present", values: [] }],
  [{ path: ["contentBlockDelta"], test: "present", values: [] }, { path: ["contentBlockDelta", "delta", "*"], test: "empty", values: [] }],
  [{ path: ["done"], test: "present", values: [] }, { path: ["model"], test: "present", values: [] }, { path: ["message", "!role"], test: "empty", values: [] }, { path: ["response"], test: "empty", values: [] }, { path: ["thinking"], test: "empty", values: [] }, { path: ["total"], test: "empty", values: [] }],
  [{ path: ["type"], test: "oneOf", values: ["message-start"] }],
  [{ path: ["type"], test: "oneOf", values: ["content-start"] }, { path: ["delta", "message", "content", "text"], test: "empty", values: [] }, { path: ["delta", "message", "content", "thinking"], test: "empty", values: [] }],
  [{ path: ["event_type"], test: "oneOf", values: ["stream-start"] }],
];

// prettier-ignore
export const FINAL_SHAPES: readonly Shape[] = [
  [{ path: ["type"], test: "oneOf", values: ["[DONE]"] }],
  [{ path: ["type"], test: "oneOf", values: ["response.completed", "response.incomplete", "response.cancelled", "response.done"] }],
  [{ path: ["type"], test: "oneOf", values: ["message_stop"] }],
  [{ path: ["type"], test: "oneOf", values: ["message_delta"] }, { path: ["delta", "stop_reason"], test: "filled", values: [] }],
  [{ path: ["promptFeedback", "blockReason"], test: "filled", values: [] }],
  [{ path: ["messageStop"], test: "present", values: [] }],
  [{ path: ["amazon-bedrock-invocationMetrics"], test: "present", values: [] }],
  [{ path: ["done"], test: "filled", values: [] }, { path: ["model"], test: "present", values: [] }],
  [{ path: ["type"], test: "oneOf", values: ["message-end"] }],
  [{ path: ["event_type"], test: "oneOf", values: ["stream-end"] }],
  [{ path: ["is_finished"], test: "filled", values: [] }],
];

// prettier-ignore
export const CHOICE_LISTS: readonly string[] = [
  "choices",
  "candidates",
];

// prettier-ignore
export const FINISH_REASON_FIELDS: readonly string[] = [
  "finish_reason",
  "finishReason",
  "stop_reason",
];

// prettier-ignore
export const ERROR_SHAPES: readonly Shape[] = [
  [{ path: ["type"], test: "oneOf", values: ["error", "response.failed"] }],
  [{ path: ["object"], test: "oneOf", values: ["error"] }],
  [{ path: ["status"], test: "oneOf", values: ["failed"] }],
];

// prettier-ignore
export const ERROR_FIELD_SHAPES: readonly Shape[] = [
  [{ path: ["error"], test: "nonzero", values: [] }],
  [{ path: ["error_code"], test: "nonzero", values: [] }],
  [{ path: ["base_resp", "status_code"], test: "nonzero", values: [] }],
  [{ path: ["Response", "Error"], test: "nonzero", values: [] }],
];

// prettier-ignore
export const ANSWER_SHAPES: readonly Shape[] = [
  [{ path: ["choices", "*", "message", "!role"], test: "filled", values: [] }],
  [{ path: ["choices", "*", "delta", "!role"], test: "filled", values: [] }],
  [{ path: ["choices", "*", "text"], test: "filled", values: [] }],
  [{ path: ["choices", "*", "finish_reason"], test: "oneOf", values: ["stop", "length", "tool_calls", "content_filter"] }],
  [{ path: ["candidates", "*", "content", "parts"], test: "filled", values: [] }],
  [{ path: ["content", "*", "type"], test: "filled", values: [] }],
  [{ path: ["output", "*", "type"], test: "filled", values: [] }],
  [{ path: ["message", "content"], test: "filled", values: [] }],
  [{ path: ["data", "*", "embedding"], test: "filled", values: [] }],
  [{ path: ["data", "*", "b64_json"], test: "filled", values: [] }],
  [{ path: ["data", "*", "url"], test: "filled", values: [] }],
  [{ path: ["embeddings"], test: "filled", values: [] }],
  [{ path: ["embedding"], test: "filled", values: [] }],
  [{ path: ["predictions"], test: "filled", values: [] }],
  [{ path: ["output", "text"], test: "filled", values: [] }],
  [{ path: ["text"], test: "filled", values: [] }],
  [{ path: ["results"], test: "filled", values: [] }],
];

// prettier-ignore
export const FAILED_FINISH_SHAPES: readonly Shape[] = [
  [{ path: ["choices", "*", "finish_reason"], test: "oneOf", values: ["error", "network_error", "insufficient_system_resource"] }],
  [{ path: ["stop_reason"], test: "oneOf", values: ["error", "network_error", "insufficient_system_resource"] }],
  [{ path: ["delta", "stop_reason"], test: "oneOf", values: ["error", "network_error", "insufficient_system_resource"] }],
  [{ path: ["finish_reason"], test: "oneOf", values: ["ERROR", "TIMEOUT"] }],
  [{ path: ["delta", "finish_reason"], test: "oneOf", values: ["ERROR", "TIMEOUT"] }],
];

// prettier-ignore
export const EMPTY_ANSWER_SHAPES: readonly Shape[] = [
  [{ path: ["choices"], test: "present", values: [] }, { path: ["choices", "*"], test: "empty", values: [] }, { path: ["candidates"], test: "empty", values: [] }, { path: ["content"], test: "empty", values: [] }, { path: ["data"], test: "empty", values: [] }, { path: ["message"], test: "empty", values: [] }, { path: ["output"], test: "empty", values: [] }, { path: ["output_text"], test: "empty", values: [] }, { path: ["reply"], test: "empty", values: [] }, { path: ["result"], test: "empty", values: [] }, { path: ["results"], test: "empty", values: [] }, { path: ["text"], test: "empty", values: [] }],
];

// prettier-ignore
export const BINARY_STREAM_TYPE = "application/vnd.amazon.eventstream";

// prettier-ignore
export const SSE_TYPE = "text/event-stream";

// prettier-ignore
export const JSON_STREAM_TYPES: readonly string[] = [
  "application/x-ndjson",
  "application/ndjson",
  "application/jsonl",
  "application/stream+json",
];

// prettier-ignore
export const INFERENCE_PATHS: readonly string[] = [
  "/completions$",
  "/responses(/compact|/input_tokens)?$",
  "/moderations$",
  "/images/(generations|edits|variations)$",
  "/audio/speech$",
  "(^|/v\\d\\w*|/anthropic)/messages(/count_tokens)?$",
  "/v1/complete$",
  "(:|%3[Aa])(generateContent|streamGenerateContent|generateAnswer|generateText|generateMessage)$",
  "(:|%3[Aa])(countTokens|computeTokens|rawPredict|streamRawPredict|serverStreamingPredict|rank)$",
  "/v1\\w*/(text:synthesize|speech:recognize|interactions)$",
  "/model/.+/(invoke|invoke-with-response-stream|converse|converse-stream|count-tokens)$",
  "/guardrail/[^/]+/version/[^/]+/apply$",
  "/(serving-)?endpoints/[^/]+/invocations(-response-stream)?$",
  "/cortex/inference(:|%3[Aa])complete$",
  "/actions/(chat|generateText|summarizeText|rerankText|applyGuardrails)$",
  "/ai/(language|image|reranking)-model$",
  "/v1/(sonar|tts|infer)$",
  "/paas/v4/layout_parsing$",
  "/v1/(genai|vlm)/[^/]+/[^/]+$",
  "(^|/api|/v\\d\\w*)/(chat|generate|generate_stream|completion|infill|classify|classifications|summarize|score|ocr)$",
  "/chat/classifications$",
  "/models/.+/(generate|generate_stream|infer)$",
  "/(rerank|reranks|reranking|ranking)$",
  "/(tokenize|detokenize|tokenizer|tokenization|tokenize-text|estimate-token-count)$",
  "/hf-inference/models/.+$",
  "/ai/run/.+$",
  "/workers-ai/(run/)?(@|%40).+$",
  "/image_generation/accounts/.+$",
  "/(text_to_image|text-to-image|image-to-image)$",
  "/ml/v1/(deployments/[^/]+/)?text/(chat|generation)(_stream)?$",
  "/stable-image/generate/\\w+$",
  "/text-to-speech/[^/]+(/stream)?(/with-timestamps)?$",
  "/v1/speak$",
  "/services/aigc/(text|multimodal)-generation/generation$",
  "/services/rerank/.+$",
  "/text/chatcompletion(_v2|_pro)?$",
  "/v1/(t2a_v2|image_generation)$",
  "/wenxinworkshop/(chat|completions|reranker|text2image)/[^/]+$",
  "/llm/chat-completions$",
];

// prettier-ignore
export const EMBEDDING_PATHS: readonly string[] = [
  "/(embeddings|embedding|embed|embed_sparse|embed_all|pooling|multimodalembeddings|contextualizedembeddings)$",
  "/embeddings/multimodal$",
  "(:|%3[Aa])(embedContent|batchEmbedContents|embedText|batchEmbedText|predict)$",
  "/pipeline/(feature-extraction|sentence-similarity)(/.+)?$",
  "/(services|wenxinworkshop)/embeddings/.+$",
  "/(cortex/inference(:|%3[Aa])embed|actions/embedText|ai/embedding-model)$",
];

// prettier-ignore
export const TRANSCRIPTION_PATHS: readonly string[] = [
  "/audio/(transcriptions|translations)$",
  "/v1/(speech-to-text|stt)$",
];

// prettier-ignore
export const EMBEDDING_MODEL_PATTERN = "[Ee]mbed|bge-";

// prettier-ignore
export const ASYNC_PATH_PATTERN = "/(async|batches|jobs|videos?)/";

// prettier-ignore
export const ASYNC_HEADERS: readonly string[] = [
  "x-dashscope-async",
];

// prettier-ignore
export const ASYNC_BODY_SHAPES: readonly Shape[] = [
  [{ path: ["background"], test: "filled", values: [] }, { path: ["prompt"], test: "empty", values: [] }],
  [{ path: ["background"], test: "filled", values: [] }, { path: ["prompt", "id"], test: "filled", values: [] }],
  [{ path: ["deferred"], test: "filled", values: [] }],
  [{ path: ["webhook"], test: "filled", values: [] }],
];

// prettier-ignore
export const IDEMPOTENCY_HEADERS: readonly string[] = [
  "idempotency-key",
  "x-idempotency-key",
];

// prettier-ignore
export const MODEL_IN_PATH_PATTERN = "/(?:models?|deployments)/([^/]+?)(?:(?::|%3[Aa])(?:[a-z]+[A-Z][A-Za-z]*|predict))?(?:/|$)";

// prettier-ignore
export const PATH_WITH_NO_MODEL_PATTERN = "/models/(chat/completions|completions|embeddings|images/\\w+)/?$";

// prettier-ignore
export const STATE_SHAPES: readonly Shape[] = [
  [{ path: ["previous_response_id"], test: "filled", values: [] }],
  [{ path: ["previous_interaction_id"], test: "filled", values: [] }],
  [{ path: ["conversation"], test: "filled", values: [] }],
  [{ path: ["conversation_id"], test: "filled", values: [] }],
  [{ path: ["container"], test: "filled", values: [] }],
  [{ path: ["prompt", "id"], test: "filled", values: [] }],
  [{ path: ["agent_id"], test: "filled", values: [] }],
  [{ path: ["file_id"], test: "filled", values: [] }],
  [{ path: ["cachedContent"], test: "filled", values: [] }],
  [{ path: ["cached_content"], test: "filled", values: [] }],
  [{ path: ["document", "file_id"], test: "filled", values: [] }],
  [{ path: ["images", "*", "file_id"], test: "filled", values: [] }],
  [{ path: ["input", "*", "type"], test: "oneOf", values: ["item_reference", "reasoning", "compaction"] }],
  [{ path: ["input", "*", "content", "*", "file_id"], test: "filled", values: [] }],
  [{ path: ["input", "*", "output", "file_id"], test: "filled", values: [] }],
  [{ path: ["input", "*", "output", "*", "file_id"], test: "filled", values: [] }],
  [{ path: ["messages", "*", "audio", "id"], test: "filled", values: [] }],
  [{ path: ["messages", "*", "content", "*", "file_id"], test: "filled", values: [] }],
  [{ path: ["messages", "*", "content", "*", "file", "file_id"], test: "filled", values: [] }],
  [{ path: ["messages", "*", "content", "*", "source", "file_id"], test: "filled", values: [] }],
  [{ path: ["messages", "*", "content", "*", "content", "*", "source", "file_id"], test: "filled", values: [] }],
  [{ path: ["contents", "*", "parts", "*", "fileData"], test: "filled", values: [] }],
  [{ path: ["contents", "*", "parts", "*", "file_data"], test: "filled", values: [] }],
  [{ path: ["tools", "*", "vector_store_ids"], test: "filled", values: [] }],
  [{ path: ["tools", "*", "container", "file_ids"], test: "filled", values: [] }],
  [{ path: ["tools", "*", "container"], test: "filled", values: [] }, { path: ["tools", "*", "container", "type"], test: "empty", values: [] }],
  [{ path: ["tools", "*", "input_image_mask", "file_id"], test: "filled", values: [] }],
  [{ path: ["tools", "*", "fileSearch"], test: "filled", values: [] }],
  [{ path: ["tools", "*", "file_search", "file_search_store_names"], test: "filled", values: [] }],
];

// prettier-ignore
export const DECIDER_HEADERS: readonly string[] = [
  "retry-after",
  "retry-after-ms",
  "x-ms-retry-after-ms",
  "date",
  "x-should-retry",
  "x-amzn-errortype",
  "cf-mitigated",
];

// prettier-ignore
export const DECIDER_HEADER_PREFIXES: readonly string[] = [
  "x-ratelimit-",
  "ratelimit",
  "anthropic-ratelimit-",
];

// prettier-ignore
export const KEY_HEADERS: readonly string[] = [
  "authorization",
  "x-api-key",
  "api-key",
  "x-goog-api-key",
  "xi-api-key",
  "ocp-apim-subscription-key",
];

// prettier-ignore
export const OTHER_KEY_SCHEMES: readonly string[] = [
  "token",
  "key",
  "api-key",
];

// prettier-ignore
export const KEY_QUERY_PARAMETERS: readonly string[] = [
  "key",
  "api_key",
  "api-key",
  "apikey",
  "access_token",
];

// prettier-ignore
export const CREDENTIAL_HEADERS: readonly string[] = [
  "cookie",
  "proxy-authorization",
  "openai-organization",
  "openai-project",
  "anthropic-organization-id",
  "anthropic-workspace-id",
  "chatgpt-account-id",
  "x-goog-user-project",
  "x-amz-security-token",
  "x-dashscope-workspace",
  "x-hf-bill-to",
  "cf-aig-authorization",
  "cf-access-client-id",
  "cf-access-client-secret",
  "helicone-auth",
  "x-portkey-api-key",
  "x-portkey-virtual-key",
  "x-litellm-api-key",
];

// prettier-ignore
export const CREDENTIAL_QUERY_PARAMETERS: readonly string[] = [
  "code",
  "token",
  "sig",
  "signature",
  "subscription-key",
  "x-amz-credential",
  "x-amz-signature",
  "x-amz-security-token",
];

// prettier-ignore
export const CREDENTIAL_NAME_PATTERN = "(^|[-_])(auth|authorization|token|secret|password|credentials?|jwt|jwt-assertion)$|(^|[-_])(access|api|auth|secret|session)[-_]?(key|token)$|(^|[-_])(org|organization|project|tenant|workspace|account)([-_]?id)?$|([^yet]|[^c]y|[^h]e|[^e]t)[-_]key$";

// prettier-ignore
export const STAND_IN_RETRIES = 2;

// prettier-ignore
export const STAND_IN_MID_SERIES_RETRIES = 4;

// prettier-ignore
export const STAND_IN_BASE_DELAY_MS = 1000;

// prettier-ignore
export const STAND_IN_JITTER_RATIO = 0.25;

// prettier-ignore
export const STAND_IN_MAX_HINT_MS = 60000;

// prettier-ignore
export const STAND_IN_ATTEMPT_MS = 1000;

// prettier-ignore
export const HEDGE_MS = 150;

// prettier-ignore
export const DECIDE_TIMEOUT_MS = 500;

// prettier-ignore
export const MAX_HELD_BYTES = 65536;

// prettier-ignore
export const MAX_HELD_MS = 10000;

// prettier-ignore
export const MAX_EVENT_BYTES = 33554432;

// prettier-ignore
export const MAX_SEARCHED_BYTES = 1048576;

// prettier-ignore
export const MAX_BODY_BYTES = 65536;

// prettier-ignore
export const MAX_LINES = 1024;

// prettier-ignore
export const LINE_IDLE_MS = 60000;
