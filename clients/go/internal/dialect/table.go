// Code generated from clients/dialects.yaml by `make generate`. DO NOT EDIT.

package dialect

var EventShapes = []Shape{
	{{[]string{"choices"}, "present", []string{}}},
	{{[]string{"type"}, "oneOf", []string{"response.created", "response.queued", "response.in_progress", "response.output_item.added", "response.content_part.added", "response.output_text.delta", "response.reasoning_text.delta", "response.reasoning_summary_text.delta", "response.function_call_arguments.delta"}}},
	{{[]string{"type"}, "oneOf", []string{"message_start", "content_block_start", "content_block_delta"}}},
	{{[]string{"candidates"}, "present", []string{}}},
	{{[]string{"messageStart"}, "present", []string{}}},
	{{[]string{"contentBlockDelta"}, "present", []string{}}},
	{{[]string{"done"}, "present", []string{}}, {[]string{"model"}, "present", []string{}}},
	{{[]string{"type"}, "oneOf", []string{"message-start", "content-delta"}}},
	{{[]string{"event_type"}, "oneOf", []string{"stream-start", "text-generation"}}},
}

var OpeningShapes = []Shape{
	{{[]string{"type"}, "oneOf", []string{"ping", "keepalive"}}},
	{{[]string{"choices"}, "present", []string{}}, {[]string{"choices", "*", "delta", "!role"}, "empty", []string{}}, {[]string{"choices", "*", "text"}, "empty", []string{}}, {[]string{"choices", "*", "message"}, "empty", []string{}}},
	{{[]string{"type"}, "oneOf", []string{"response.created", "response.queued", "response.in_progress"}}},
	{{[]string{"type"}, "oneOf", []string{"response.output_item.added"}}, {[]string{"item", "type"}, "oneOf", []string{"message", "reasoning"}}, {[]string{"item", "content"}, "empty", []string{}}, {[]string{"item", "summary"}, "empty", []string{}}},
	{{[]string{"type"}, "oneOf", []string{"response.content_part.added", "response.reasoning_summary_part.added"}}, {[]string{"part", "type"}, "oneOf", []string{"output_text", "summary_text", "reasoning_text", "text"}}, {[]string{"part", "text"}, "empty", []string{}}},
	{{[]string{"type"}, "oneOf", []string{"message_start"}}, {[]string{"message", "content"}, "empty", []string{}}},
	{{[]string{"type"}, "oneOf", []string{"content_block_start"}}, {[]string{"content_block", "type"}, "oneOf", []string{"text", "thinking"}}, {[]string{"content_block", "text"}, "empty", []string{}}, {[]string{"content_block", "thinking"}, "empty", []string{}}},
	{{[]string{"candidates"}, "present", []string{}}, {[]string{"candidates", "*", "content", "parts", "*", "*"}, "empty", []string{}}},
	{{[]string{"usageMetadata"}, "present", []string{}}, {[]string{"candidates"}, "empty", []string{}}},
	{{[]string{"messageStart"}, "present", []string{}}},
	{{[]string{"contentBlockDelta"}, "present", []string{}}, {[]string{"contentBlockDelta", "delta", "*"}, "empty", []string{}}},
	{{[]string{"done"}, "present", []string{}}, {[]string{"model"}, "present", []string{}}, {[]string{"message", "!role"}, "empty", []string{}}, {[]string{"response"}, "empty", []string{}}, {[]string{"thinking"}, "empty", []string{}}, {[]string{"total"}, "empty", []string{}}},
	{{[]string{"type"}, "oneOf", []string{"message-start"}}},
	{{[]string{"type"}, "oneOf", []string{"content-start"}}, {[]string{"delta", "message", "content", "text"}, "empty", []string{}}, {[]string{"delta", "message", "content", "thinking"}, "empty", []string{}}},
	{{[]string{"event_type"}, "oneOf", []string{"stream-start"}}},
}

var FinalShapes = []Shape{
	{{[]string{"type"}, "oneOf", []string{"[DONE]"}}},
	{{[]string{"type"}, "oneOf", []string{"response.completed", "response.incomplete", "response.cancelled", "response.done"}}},
	{{[]string{"type"}, "oneOf", []string{"message_stop"}}},
	{{[]string{"type"}, "oneOf", []string{"message_delta"}}, {[]string{"delta", "stop_reason"}, "filled", []string{}}},
	{{[]string{"promptFeedback", "blockReason"}, "filled", []string{}}},
	{{[]string{"messageStop"}, "present", []string{}}},
	{{[]string{"amazon-bedrock-invocationMetrics"}, "present", []string{}}},
	{{[]string{"done"}, "filled", []string{}}, {[]string{"model"}, "present", []string{}}},
	{{[]string{"type"}, "oneOf", []string{"message-end"}}},
	{{[]string{"event_type"}, "oneOf", []string{"stream-end"}}},
	{{[]string{"is_finished"}, "filled", []string{}}},
}

var ChoiceLists = []string{
	"choices",
	"candidates",
}

var FinishReasonFields = []string{
	"finish_reason",
	"finishReason",
	"stop_reason",
}

var ErrorShapes = []Shape{
	{{[]string{"type"}, "oneOf", []string{"error", "response.failed"}}},
	{{[]string{"object"}, "oneOf", []string{"error"}}},
	{{[]string{"status"}, "oneOf", []string{"failed"}}},
}

var ErrorFieldShapes = []Shape{
	{{[]string{"error"}, "nonzero", []string{}}},
	{{[]string{"error_code"}, "nonzero", []string{}}},
	{{[]string{"base_resp", "status_code"}, "nonzero", []string{}}},
	{{[]string{"Response", "Error"}, "nonzero", []string{}}},
}

var AnswerShapes = []Shape{
	{{[]string{"choices", "*", "message", "!role"}, "filled", []string{}}},
	{{[]string{"choices", "*", "delta", "!role"}, "filled", []string{}}},
	{{[]string{"choices", "*", "text"}, "filled", []string{}}},
	{{[]string{"choices", "*", "finish_reason"}, "oneOf", []string{"stop", "length", "tool_calls", "content_filter"}}},
	{{[]string{"candidates", "*", "content", "parts"}, "filled", []string{}}},
	{{[]string{"content", "*", "type"}, "filled", []string{}}},
	{{[]string{"output", "*", "type"}, "filled", []string{}}},
	{{[]string{"message", "content"}, "filled", []string{}}},
	{{[]string{"data", "*", "embedding"}, "filled", []string{}}},
	{{[]string{"data", "*", "b64_json"}, "filled", []string{}}},
	{{[]string{"data", "*", "url"}, "filled", []string{}}},
	{{[]string{"embeddings"}, "filled", []string{}}},
	{{[]string{"embedding"}, "filled", []string{}}},
	{{[]string{"predictions"}, "filled", []string{}}},
	{{[]string{"output", "text"}, "filled", []string{}}},
	{{[]string{"text"}, "filled", []string{}}},
	{{[]string{"results"}, "filled", []string{}}},
}

var FailedFinishShapes = []Shape{
	{{[]string{"choices", "*", "finish_reason"}, "oneOf", []string{"error", "network_error", "insufficient_system_resource"}}},
	{{[]string{"stop_reason"}, "oneOf", []string{"error", "network_error", "insufficient_system_resource"}}},
	{{[]string{"delta", "stop_reason"}, "oneOf", []string{"error", "network_error", "insufficient_system_resource"}}},
	{{[]string{"finish_reason"}, "oneOf", []string{"ERROR", "TIMEOUT"}}},
	{{[]string{"delta", "finish_reason"}, "oneOf", []string{"ERROR", "TIMEOUT"}}},
}

var EmptyAnswerShapes = []Shape{
	{{[]string{"choices"}, "present", []string{}}, {[]string{"choices", "*"}, "empty", []string{}}, {[]string{"candidates"}, "empty", []string{}}, {[]string{"content"}, "empty", []string{}}, {[]string{"data"}, "empty", []string{}}, {[]string{"message"}, "empty", []string{}}, {[]string{"output"}, "empty", []string{}}, {[]string{"output_text"}, "empty", []string{}}, {[]string{"reply"}, "empty", []string{}}, {[]string{"result"}, "empty", []string{}}, {[]string{"results"}, "empty", []string{}}, {[]string{"text"}, "empty", []string{}}},
}

const BinaryStreamType = "application/vnd.amazon.eventstream"

const SSEType = "text/event-stream"

var JSONStreamTypes = []string{
	"application/x-ndjson",
	"application/ndjson",
	"application/jsonl",
	"application/stream+json",
}

var InferencePaths = []string{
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
}

var EmbeddingPaths = []string{
	"/(embeddings|embedding|embed|embed_sparse|embed_all|pooling|multimodalembeddings|contextualizedembeddings)$",
	"/embeddings/multimodal$",
	"(:|%3[Aa])(embedContent|batchEmbedContents|embedText|batchEmbedText|predict)$",
	"/pipeline/(feature-extraction|sentence-similarity)(/.+)?$",
	"/(services|wenxinworkshop)/embeddings/.+$",
	"/(cortex/inference(:|%3[Aa])embed|actions/embedText|ai/embedding-model)$",
}

var TranscriptionPaths = []string{
	"/audio/(transcriptions|translations)$",
	"/v1/(speech-to-text|stt)$",
}

const EmbeddingModelPattern = "[Ee]mbed|bge-"

const AsyncPathPattern = "/(async|batches|jobs|videos?)/"

var AsyncHeaders = []string{
	"x-dashscope-async",
}

var AsyncBodyShapes = []Shape{
	{{[]string{"background"}, "filled", []string{}}, {[]string{"prompt"}, "empty", []string{}}},
	{{[]string{"background"}, "filled", []string{}}, {[]string{"prompt", "id"}, "filled", []string{}}},
	{{[]string{"deferred"}, "filled", []string{}}},
	{{[]string{"webhook"}, "filled", []string{}}},
}

var IdempotencyHeaders = []string{
	"idempotency-key",
	"x-idempotency-key",
}

const ModelInPathPattern = "/(?:models?|deployments)/([^/]+?)(?:(?::|%3[Aa])(?:[a-z]+[A-Z][A-Za-z]*|predict))?(?:/|$)"

const PathWithNoModelPattern = "/models/(chat/completions|completions|embeddings|images/\\w+)/?$"

var StateShapes = []Shape{
	{{[]string{"previous_response_id"}, "filled", []string{}}},
	{{[]string{"previous_interaction_id"}, "filled", []string{}}},
	{{[]string{"conversation"}, "filled", []string{}}},
	{{[]string{"conversation_id"}, "filled", []string{}}},
	{{[]string{"container"}, "filled", []string{}}},
	{{[]string{"prompt", "id"}, "filled", []string{}}},
	{{[]string{"agent_id"}, "filled", []string{}}},
	{{[]string{"file_id"}, "filled", []string{}}},
	{{[]string{"cachedContent"}, "filled", []string{}}},
	{{[]string{"cached_content"}, "filled", []string{}}},
	{{[]string{"document", "file_id"}, "filled", []string{}}},
	{{[]string{"images", "*", "file_id"}, "filled", []string{}}},
	{{[]string{"input", "*", "type"}, "oneOf", []string{"item_reference", "reasoning", "compaction"}}},
	{{[]string{"input", "*", "content", "*", "file_id"}, "filled", []string{}}},
	{{[]string{"input", "*", "output", "file_id"}, "filled", []string{}}},
	{{[]string{"input", "*", "output", "*", "file_id"}, "filled", []string{}}},
	{{[]string{"messages", "*", "audio", "id"}, "filled", []string{}}},
	{{[]string{"messages", "*", "content", "*", "file_id"}, "filled", []string{}}},
	{{[]string{"messages", "*", "content", "*", "file", "file_id"}, "filled", []string{}}},
	{{[]string{"messages", "*", "content", "*", "source", "file_id"}, "filled", []string{}}},
	{{[]string{"messages", "*", "content", "*", "content", "*", "source", "file_id"}, "filled", []string{}}},
	{{[]string{"contents", "*", "parts", "*", "fileData"}, "filled", []string{}}},
	{{[]string{"contents", "*", "parts", "*", "file_data"}, "filled", []string{}}},
	{{[]string{"tools", "*", "vector_store_ids"}, "filled", []string{}}},
	{{[]string{"tools", "*", "container", "file_ids"}, "filled", []string{}}},
	{{[]string{"tools", "*", "container"}, "filled", []string{}}, {[]string{"tools", "*", "container", "type"}, "empty", []string{}}},
	{{[]string{"tools", "*", "input_image_mask", "file_id"}, "filled", []string{}}},
	{{[]string{"tools", "*", "fileSearch"}, "filled", []string{}}},
	{{[]string{"tools", "*", "file_search", "file_search_store_names"}, "filled", []string{}}},
}

var DeciderHeaders = []string{
	"retry-after",
	"retry-after-ms",
	"x-ms-retry-after-ms",
	"date",
	"x-should-retry",
	"x-amzn-errortype",
	"cf-mitigated",
}

var DeciderHeaderPrefixes = []string{
	"x-ratelimit-",
	"ratelimit",
	"anthropic-ratelimit-",
}

var KeyHeaders = []string{
	"authorization",
	"x-api-key",
	"api-key",
	"x-goog-api-key",
	"xi-api-key",
	"ocp-apim-subscription-key",
}

var OtherKeySchemes = []string{
	"token",
	"key",
	"api-key",
}

var KeyQueryParameters = []string{
	"key",
	"api_key",
	"api-key",
	"apikey",
	"access_token",
}

var CredentialHeaders = []string{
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
}

var CredentialQueryParameters = []string{
	"code",
	"token",
	"sig",
	"signature",
	"subscription-key",
	"x-amz-credential",
	"x-amz-signature",
	"x-amz-security-token",
}

const CredentialNamePattern = "(^|[-_])(auth|authorization|token|secret|password|credentials?|jwt|jwt-assertion)$|(^|[-_])(access|api|auth|secret|session)[-_]?(key|token)$|(^|[-_])(org|organization|project|tenant|workspace|account)([-_]?id)?$|([^yet]|[^c]y|[^h]e|[^e]t)[-_]key$"

const StandInRetries = 2

const StandInMidSeriesRetries = 4

const StandInBaseDelayMs = 1000

const StandInJitterRatio = 0.25

const StandInMaxHintMs = 60000

const StandInAttemptMs = 1000

const HedgeMs = 150

const DecideTimeoutMs = 500

const MaxHeldBytes = 65536

const MaxHeldMs = 10000

const MaxEventBytes = 33554432

const MaxSearchedBytes = 1048576

const MaxBodyBytes = 65536

const MaxLines = 1024

const LineIdleMs = 60000
