# Code generated from clients/dialects.yaml by `make generate`. DO NOT EDIT.
# fmt: off
# ruff: noqa

from typing import Final, Literal, NamedTuple


class Condition(NamedTuple):
    path: list[str]
    test: Literal["oneOf", "present", "filled", "empty", "nonzero"]
    values: list[str]


Shape = list[Condition]

EVENT_SHAPES: Final[tuple[Shape, ...]] = (
    [Condition(["choices"], "present", [])],
    [Condition(["type"], "oneOf", ["response.created", "response.queued", "response.in_progress", "response.output_item.added", "response.content_part.added", "response.output_text.delta", "response.reasoning_text.delta", "response.reasoning_summary_text.delta", "response.function_call_arguments.delta"])],
    [Condition(["type"], "oneOf", ["message_start", "content_block_start", "content_block_delta"])],
    [Condition(["candidates"], "present", [])],
    [Condition(["messageStart"], "present", [])],
    [Condition(["contentBlockDelta"], "present", [])],
    [Condition(["done"], "present", []), Condition(["model"], "present", [])],
    [Condition(["type"], "oneOf", ["message-start", "content-delta"])],
    [Condition(["event_type"], "oneOf", ["stream-start", "text-generation"])],
)

OPENING_SHAPES: Final[tuple[Shape, ...]] = (
    [Condition(["type"], "oneOf", ["ping", "keepalive"])],
    [Condition(["choices"], "present", []), Condition(["choices", "*", "delta", "!role"], "empty", []), Condition(["choices", "*", "text"], "empty", []), Condition(["choices", "*", "message"], "empty", [])],
    [Condition(["type"], "oneOf", ["response.created", "response.queued", "response.in_progress"])],
    [Condition(["type"], "oneOf", ["response.output_item.added"]), Condition(["item", "type"], "oneOf", ["message", "reasoning"]), Condition(["item", "content"], "empty", []), Condition(["item", "summary"], "empty", [])],
    [Condition(["type"], "oneOf", ["response.content_part.added", "response.reasoning_summary_part.added"]), Condition(["part", "type"], "oneOf", ["output_text", "summary_text", "reasoning_text", "text"]), Condition(["part", "text"], "empty", [])],
    [Condition(["type"], "oneOf", ["message_start"]), Condition(["message", "content"], "empty", [])],
    [Condition(["type"], "oneOf", ["content_block_start"]), Condition(["content_block", "type"], "oneOf", ["text", "thinking"]), Condition(["content_block", "text"], "empty", []), Condition(["content_block", "thinking"], "empty", [])],
    [Condition(["candidates"], "present", []), Condition(["candidates", "*", "content", "parts", "*", "*"], "empty", [])],
    [Condition(["usageMetadata"], "present", []), Condition(["candidates"], "empty", [])],
    [Condition(["messageStart"], "present", [])],
    [Condition(["contentBlockDelta"], "present", []), Condition(["contentBlockDelta", "delta", "*"], "empty", [])],
    [Condition(["done"], "present", []), Condition(["model"], "present", []), Condition(["message", "!role"], "empty", []), Condition(["response"], "empty", []), Condition(["thinking"], "empty", []), Condition(["total"], "empty", [])],
    [Condition(["type"], "oneOf", ["message-start"])],
    [Condition(["type"], "oneOf", ["content-start"]), Condition(["delta", "message", "content", "text"], "empty", []), Condition(["delta", "message", "content", "thinking"], "empty", [])],
    [Condition(["event_type"], "oneOf", ["stream-start"])],
)

FINAL_SHAPES: Final[tuple[Shape, ...]] = (
    [Condition(["type"], "oneOf", ["[DONE]"])],
    [Condition(["type"], "oneOf", ["response.completed", "response.incomplete", "response.cancelled", "response.done"])],
    [Condition(["type"], "oneOf", ["message_stop"])],
    [Condition(["type"], "oneOf", ["message_delta"]), Condition(["delta", "stop_reason"], "filled", [])],
    [Condition(["promptFeedback", "blockReason"], "filled", [])],
    [Condition(["messageStop"], "present", [])],
    [Condition(["amazon-bedrock-invocationMetrics"], "present", [])],
    [Condition(["done"], "filled", []), Condition(["model"], "present", [])],
    [Condition(["type"], "oneOf", ["message-end"])],
    [Condition(["event_type"], "oneOf", ["stream-end"])],
    [Condition(["is_finished"], "filled", [])],
)

CHOICE_LISTS: Final[tuple[str, ...]] = (
    "choices",
    "candidates",
)

FINISH_REASON_FIELDS: Final[tuple[str, ...]] = (
    "finish_reason",
    "finishReason",
    "stop_reason",
)

ERROR_SHAPES: Final[tuple[Shape, ...]] = (
    [Condition(["type"], "oneOf", ["error", "response.failed"])],
    [Condition(["object"], "oneOf", ["error"])],
    [Condition(["status"], "oneOf", ["failed"])],
)

ERROR_FIELD_SHAPES: Final[tuple[Shape, ...]] = (
    [Condition(["error"], "nonzero", [])],
    [Condition(["error_code"], "nonzero", [])],
    [Condition(["base_resp", "status_code"], "nonzero", [])],
    [Condition(["Response", "Error"], "nonzero", [])],
)

ANSWER_SHAPES: Final[tuple[Shape, ...]] = (
    [Condition(["choices", "*", "message", "!role"], "filled", [])],
    [Condition(["choices", "*", "delta", "!role"], "filled", [])],
    [Condition(["choices", "*", "text"], "filled", [])],
    [Condition(["choices", "*", "finish_reason"], "oneOf", ["stop", "length", "tool_calls", "content_filter"])],
    [Condition(["candidates", "*", "content", "parts"], "filled", [])],
    [Condition(["content", "*", "type"], "filled", [])],
    [Condition(["output", "*", "type"], "filled", [])],
    [Condition(["message", "content"], "filled", [])],
    [Condition(["data", "*", "embedding"], "filled", [])],
    [Condition(["data", "*", "b64_json"], "filled", [])],
    [Condition(["data", "*", "url"], "filled", [])],
    [Condition(["embeddings"], "filled", [])],
    [Condition(["embedding"], "filled", [])],
    [Condition(["predictions"], "filled", [])],
    [Condition(["output", "text"], "filled", [])],
    [Condition(["text"], "filled", [])],
    [Condition(["results"], "filled", [])],
)

FAILED_FINISH_SHAPES: Final[tuple[Shape, ...]] = (
    [Condition(["choices", "*", "finish_reason"], "oneOf", ["error", "network_error", "insufficient_system_resource"])],
    [Condition(["stop_reason"], "oneOf", ["error", "network_error", "insufficient_system_resource"])],
    [Condition(["delta", "stop_reason"], "oneOf", ["error", "network_error", "insufficient_system_resource"])],
    [Condition(["finish_reason"], "oneOf", ["ERROR", "TIMEOUT"])],
    [Condition(["delta", "finish_reason"], "oneOf", ["ERROR", "TIMEOUT"])],
)

EMPTY_ANSWER_SHAPES: Final[tuple[Shape, ...]] = (
    [Condition(["choices"], "present", []), Condition(["choices", "*"], "empty", []), Condition(["candidates"], "empty", []), Condition(["content"], "empty", []), Condition(["data"], "empty", []), Condition(["message"], "empty", []), Condition(["output"], "empty", []), Condition(["output_text"], "empty", []), Condition(["reply"], "empty", []), Condition(["result"], "empty", []), Condition(["results"], "empty", []), Condition(["text"], "empty", [])],
)

BINARY_STREAM_TYPE: Final = "application/vnd.amazon.eventstream"

SSE_TYPE: Final = "text/event-stream"

JSON_STREAM_TYPES: Final[tuple[str, ...]] = (
    "application/x-ndjson",
    "application/ndjson",
    "application/jsonl",
    "application/stream+json",
)

INFERENCE_PATHS: Final[tuple[str, ...]] = (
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
)

EMBEDDING_PATHS: Final[tuple[str, ...]] = (
    "/(embeddings|embedding|embed|embed_sparse|embed_all|pooling|multimodalembeddings|contextualizedembeddings)$",
    "/embeddings/multimodal$",
    "(:|%3[Aa])(embedContent|batchEmbedContents|embedText|batchEmbedText|predict)$",
    "/pipeline/(feature-extraction|sentence-similarity)(/.+)?$",
    "/(services|wenxinworkshop)/embeddings/.+$",
    "/(cortex/inference(:|%3[Aa])embed|actions/embedText|ai/embedding-model)$",
)

TRANSCRIPTION_PATHS: Final[tuple[str, ...]] = (
    "/audio/(transcriptions|translations)$",
    "/v1/(speech-to-text|stt)$",
)

EMBEDDING_MODEL_PATTERN: Final = "[Ee]mbed|bge-"

ASYNC_PATH_PATTERN: Final = "/(async|batches|jobs|videos?)/"

ASYNC_HEADERS: Final[tuple[str, ...]] = (
    "x-dashscope-async",
)

ASYNC_BODY_SHAPES: Final[tuple[Shape, ...]] = (
    [Condition(["background"], "filled", []), Condition(["prompt"], "empty", [])],
    [Condition(["background"], "filled", []), Condition(["prompt", "id"], "filled", [])],
    [Condition(["deferred"], "filled", [])],
    [Condition(["webhook"], "filled", [])],
)

IDEMPOTENCY_HEADERS: Final[tuple[str, ...]] = (
    "idempotency-key",
    "x-idempotency-key",
)

MODEL_IN_PATH_PATTERN: Final = "/(?:models?|deployments)/([^/]+?)(?:(?::|%3[Aa])(?:[a-z]+[A-Z][A-Za-z]*|predict))?(?:/|$)"

PATH_WITH_NO_MODEL_PATTERN: Final = "/models/(chat/completions|completions|embeddings|images/\\w+)/?$"

STATE_SHAPES: Final[tuple[Shape, ...]] = (
    [Condition(["previous_response_id"], "filled", [])],
    [Condition(["previous_interaction_id"], "filled", [])],
    [Condition(["conversation"], "filled", [])],
    [Condition(["conversation_id"], "filled", [])],
    [Condition(["container"], "filled", [])],
    [Condition(["prompt", "id"], "filled", [])],
    [Condition(["agent_id"], "filled", [])],
    [Condition(["file_id"], "filled", [])],
    [Condition(["cachedContent"], "filled", [])],
    [Condition(["cached_content"], "filled", [])],
    [Condition(["document", "file_id"], "filled", [])],
    [Condition(["images", "*", "file_id"], "filled", [])],
    [Condition(["input", "*", "type"], "oneOf", ["item_reference", "reasoning", "compaction"])],
    [Condition(["input", "*", "content", "*", "file_id"], "filled", [])],
    [Condition(["input", "*", "output", "file_id"], "filled", [])],
    [Condition(["input", "*", "output", "*", "file_id"], "filled", [])],
    [Condition(["messages", "*", "audio", "id"], "filled", [])],
    [Condition(["messages", "*", "content", "*", "file_id"], "filled", [])],
    [Condition(["messages", "*", "content", "*", "file", "file_id"], "filled", [])],
    [Condition(["messages", "*", "content", "*", "source", "file_id"], "filled", [])],
    [Condition(["messages", "*", "content", "*", "content", "*", "source", "file_id"], "filled", [])],
    [Condition(["contents", "*", "parts", "*", "fileData"], "filled", [])],
    [Condition(["contents", "*", "parts", "*", "file_data"], "filled", [])],
    [Condition(["tools", "*", "vector_store_ids"], "filled", [])],
    [Condition(["tools", "*", "container", "file_ids"], "filled", [])],
    [Condition(["tools", "*", "container"], "filled", []), Condition(["tools", "*", "container", "type"], "empty", [])],
    [Condition(["tools", "*", "input_image_mask", "file_id"], "filled", [])],
    [Condition(["tools", "*", "fileSearch"], "filled", [])],
    [Condition(["tools", "*", "file_search", "file_search_store_names"], "filled", [])],
)

DECIDER_HEADERS: Final[tuple[str, ...]] = (
    "retry-after",
    "retry-after-ms",
    "x-ms-retry-after-ms",
    "date",
    "x-should-retry",
    "x-amzn-errortype",
    "cf-mitigated",
)

DECIDER_HEADER_PREFIXES: Final[tuple[str, ...]] = (
    "x-ratelimit-",
    "ratelimit",
    "anthropic-ratelimit-",
)

KEY_HEADERS: Final[tuple[str, ...]] = (
    "authorization",
    "x-api-key",
    "api-key",
    "x-goog-api-key",
    "xi-api-key",
    "ocp-apim-subscription-key",
)

OTHER_KEY_SCHEMES: Final[tuple[str, ...]] = (
    "token",
    "key",
    "api-key",
)

KEY_QUERY_PARAMETERS: Final[tuple[str, ...]] = (
    "key",
    "api_key",
    "api-key",
    "apikey",
    "access_token",
)

CREDENTIAL_HEADERS: Final[tuple[str, ...]] = (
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
)

CREDENTIAL_QUERY_PARAMETERS: Final[tuple[str, ...]] = (
    "code",
    "token",
    "sig",
    "signature",
    "subscription-key",
    "x-amz-credential",
    "x-amz-signature",
    "x-amz-security-token",
)

CREDENTIAL_NAME_PATTERN: Final = "(^|[-_])(auth|authorization|token|secret|password|credentials?|jwt|jwt-assertion)$|(^|[-_])(access|api|auth|secret|session)[-_]?(key|token)$|(^|[-_])(org|organization|project|tenant|workspace|account)([-_]?id)?$|([^yet]|[^c]y|[^h]e|[^e]t)[-_]key$"

STAND_IN_RETRIES: Final = 2

STAND_IN_MID_SERIES_RETRIES: Final = 4

STAND_IN_BASE_DELAY_MS: Final = 1000

STAND_IN_JITTER_RATIO: Final = 0.25

STAND_IN_MAX_HINT_MS: Final = 60000

STAND_IN_ATTEMPT_MS: Final = 1000

HEDGE_MS: Final = 150

DECIDE_TIMEOUT_MS: Final = 500

MAX_HELD_BYTES: Final = 65536

MAX_HELD_MS: Final = 10000

MAX_EVENT_BYTES: Final = 33554432

MAX_SEARCHED_BYTES: Final = 1048576

MAX_BODY_BYTES: Final = 65536

MAX_LINES: Final = 1024

LINE_IDLE_MS: Final = 60000
