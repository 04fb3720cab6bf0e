package provider

import "fmt"

func anthropicError(kind, message string) string {
	return fmt.Sprintf(`{"type":"error","error":{"type":%q,"message":%q}}`, kind, message)
}

const inMessage = `{"id":"msg_1","type":"message","role":"assistant","model":"mock",` +
	`"stop_sequence":null,"usage":{"input_tokens":1,"output_tokens":1},`

var messages = dialect{
	success: inMessage + `"content":[{"type":"text","text":"Hello"}],"stop_reason":"end_turn"}`,
	errors: map[string]failure{
		"rate_limit": {429, anthropicError("rate_limit_error",
			"This request would exceed your rate limit of 50 requests per minute.")},
		"no_credit": {400, anthropicError("invalid_request_error",
			"Your credit balance is too low to access the Anthropic API.")},
		"overloaded": {529, anthropicError("overloaded_error", "Overloaded")},
		"auth":       {401, anthropicError("authentication_error", "invalid x-api-key")},
	},
	steps: map[string]string{
		"comment": comment,
		"open": event("message_start", `,"message":`+inMessage+`"content":[],"stop_reason":null}`) +
			event("content_block_start", `,"index":0,"content_block":{"type":"text","text":""}`) +
			event("ping", ""),
		"text": event("content_block_delta", `,"index":0,"delta":{"type":"text_delta","text":"Hello"}`),
		"close": event("content_block_stop", `,"index":0`) +
			event("message_delta", `,"delta":{"stop_reason":"end_turn","stop_sequence":null},`+
				`"usage":{"output_tokens":1}`) +
			event("message_stop", ""),
		"error": "event: error\ndata: " + anthropicError("overloaded_error", "Overloaded") + "\n\n",
	},
}
