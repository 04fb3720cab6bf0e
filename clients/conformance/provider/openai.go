package provider

import "fmt"

func openAIError(message, kind, code string) string {
	return fmt.Sprintf(`{"error":{"message":%q,"type":%q,"param":null,"code":%q}}`, message, kind, code)
}

var openAIErrors = map[string]failure{
	"rate_limit": {429, openAIError("Rate limit reached for requests per min (RPM).",
		"requests", "rate_limit_exceeded")},
	"no_credit": {429, openAIError("You exceeded your current quota, please check your plan and billing details.",
		"insufficient_quota", "insufficient_quota")},
	"overloaded": {503, openAIError("The server is overloaded. Please try again later.",
		"server_error", "server_is_overloaded")},
	"auth": {401, openAIError("Incorrect API key provided.", "invalid_request_error", "invalid_api_key")},
}

func chunk(delta, finish string) string {
	return `data: {"id":"chatcmpl-1","object":"chat.completion.chunk","created":1,"model":"mock",` +
		`"choices":[{"index":0,"delta":` + delta + `,"finish_reason":` + finish + "}]}\n\n"
}

var chat = dialect{
	success: `{"id":"chatcmpl-1","object":"chat.completion","created":1,"model":"mock","choices":[{"index":0,` +
		`"message":{"role":"assistant","content":"Hello"},"finish_reason":"stop"}],` +
		`"usage":{"prompt_tokens":1,"completion_tokens":1,"total_tokens":2}}`,
	errors: openAIErrors,
	steps: map[string]string{
		"comment":      comment,
		"open":         chunk(`{"role":"assistant","content":"","refusal":null}`, "null"),
		"text":         chunk(`{"content":"Hello"}`, "null"),
		"close":        chunk("{}", `"stop"`) + "data: [DONE]\n\n",
		"failedFinish": chunk("{}", `"network_error"`) + "data: [DONE]\n\n",
		"error":        "data: " + openAIErrors["overloaded"].body + "\n\n",
	},
}

const (
	outputText = `{"type":"output_text","text":"Hello","annotations":[]}`
	outputItem = `{"id":"msg_1","type":"message","role":"assistant","status":"completed",` +
		`"content":[` + outputText + `]}`
	outputAt   = `,"item_id":"msg_1","output_index":0,"content_index":0`
	inResponse = `{"id":"resp_1","object":"response","created_at":1,"model":"mock",` +
		`"error":null,"incomplete_details":null,`
	inProgress = inResponse + `"status":"in_progress","output":[]}`
	completed  = inResponse + `"status":"completed","output":[` + outputItem + `],` +
		`"usage":{"input_tokens":1,"output_tokens":1,"total_tokens":2}}`
)

var responses = dialect{
	success: completed,
	errors:  openAIErrors,
	steps: map[string]string{
		"comment": comment,
		"open": event("response.created", `,"response":`+inProgress) +
			event("response.in_progress", `,"response":`+inProgress) +
			event("response.output_item.added", `,"output_index":0,`+
				`"item":{"id":"msg_1","type":"message","role":"assistant","status":"in_progress","content":[]}`) +
			event("response.content_part.added", outputAt+`,"part":{"type":"output_text","text":"","annotations":[]}`),
		"text": event("response.output_text.delta", outputAt+`,"delta":"Hello"`),
		"close": event("response.output_text.done", outputAt+`,"text":"Hello"`) +
			event("response.content_part.done", outputAt+`,"part":`+outputText) +
			event("response.output_item.done", `,"output_index":0,"item":`+outputItem) +
			event("response.completed", `,"response":`+completed),
		"error": event("response.failed", `,"sequence_number":3,`+
			`"response":{"id":"resp_1","object":"response","status":"failed","output":[],`+
			`"error":{"code":"server_is_overloaded","message":"The server is overloaded. Please try again later."}}`),
	},
}
