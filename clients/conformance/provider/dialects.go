package provider

import (
	"cmp"
	"fmt"
	"strings"
)

// dialect is how one API words successes, errors and the steps of a stream.
type dialect struct {
	success string
	errors  map[string]failure
	steps   map[string]string
}

type failure struct {
	status int
	body   string
}

func dialectOf(path string) *dialect {
	switch {
	case strings.HasSuffix(path, "/messages"):
		return &messages
	case strings.HasSuffix(path, "/responses"):
		return &responses
	default:
		return &chat
	}
}

// expand puts the dialect's events in place of the steps that name them.
func (d *dialect) expand(steps []string, size int) []string {
	parts := make([]string, len(steps))
	for i, step := range steps {
		parts[i] = cmp.Or(d.steps[step], step)
		if step == "comment" {
			parts[i] = ": keep-alive\n\n"
		}
		if step == "text" || step == "comment" {
			parts[i] = strings.Repeat(parts[i], size/len(parts[i])+1)
		}
	}
	return parts
}

func openAIError(message, kind, code string) string {
	return fmt.Sprintf(`{"error":{"message":%q,"type":%q,"param":null,"code":%q}}`, message, kind, code)
}

var openAIErrors = map[string]failure{
	"rate_limit": {429, openAIError("Rate limit reached for requests per min (RPM).", "requests", "rate_limit_exceeded")},
	"no_credit":  {429, openAIError("You exceeded your current quota, please check your plan and billing details.", "insufficient_quota", "insufficient_quota")},
	"overloaded": {503, openAIError("The server is overloaded. Please try again later.", "server_error", "server_is_overloaded")},
	"auth":       {401, openAIError("Incorrect API key provided.", "invalid_request_error", "invalid_api_key")},
}

func chunk(delta, finish string) string {
	return `data: {"id":"chatcmpl-1","object":"chat.completion.chunk","created":1,"model":"mock","choices":[{"index":0,"delta":` +
		delta + `,"finish_reason":` + finish + "}]}\n\n"
}

var chat = dialect{
	success: `{"id":"chatcmpl-1","object":"chat.completion","created":1,"model":"mock","choices":[{"index":0,` +
		`"message":{"role":"assistant","content":"Hello"},"finish_reason":"stop"}],"usage":{"prompt_tokens":1,"completion_tokens":1,"total_tokens":2}}`,
	errors: openAIErrors,
	steps: map[string]string{
		"open":  chunk(`{"role":"assistant","content":"","refusal":null}`, "null"),
		"text":  chunk(`{"content":"Hello"}`, "null"),
		"close": chunk("{}", `"stop"`) + "data: [DONE]\n\n",
		"error": "data: " + openAIErrors["overloaded"].body + "\n\n",
	},
}

// event writes a named event, whose data repeats the name as its type.
func event(name, fields string) string {
	return fmt.Sprintf("event: %s\ndata: {\"type\":%[1]q%s}\n\n", name, fields)
}

const (
	outputText = `{"type":"output_text","text":"Hello","annotations":[]}`
	outputItem = `{"id":"msg_1","type":"message","role":"assistant","status":"completed","content":[` + outputText + `]}`
	outputAt   = `,"item_id":"msg_1","output_index":0,"content_index":0`
	inResponse = `{"id":"resp_1","object":"response","created_at":1,"model":"mock","error":null,"incomplete_details":null,`
	inProgress = inResponse + `"status":"in_progress","output":[]}`
	completed  = inResponse + `"status":"completed","output":[` + outputItem + `],"usage":{"input_tokens":1,"output_tokens":1,"total_tokens":2}}`
)

var responses = dialect{
	success: completed,
	errors:  openAIErrors,
	steps: map[string]string{
		"open": event("response.created", `,"response":`+inProgress) +
			event("response.in_progress", `,"response":`+inProgress) +
			event("response.output_item.added", `,"output_index":0,"item":{"id":"msg_1","type":"message","role":"assistant","status":"in_progress","content":[]}`) +
			event("response.content_part.added", outputAt+`,"part":{"type":"output_text","text":"","annotations":[]}`),
		"text": event("response.output_text.delta", outputAt+`,"delta":"Hello"`),
		"close": event("response.output_text.done", outputAt+`,"text":"Hello"`) +
			event("response.content_part.done", outputAt+`,"part":`+outputText) +
			event("response.output_item.done", `,"output_index":0,"item":`+outputItem) +
			event("response.completed", `,"response":`+completed),
		"error": event("response.failed", `,"sequence_number":3,"response":{"id":"resp_1","object":"response","status":"failed","output":[],`+
			`"error":{"code":"server_is_overloaded","message":"The server is overloaded. Please try again later."}}`),
	},
}

func anthropicError(kind, message string) string {
	return fmt.Sprintf(`{"type":"error","error":{"type":%q,"message":%q}}`, kind, message)
}

const inMessage = `{"id":"msg_1","type":"message","role":"assistant","model":"mock","stop_sequence":null,"usage":{"input_tokens":1,"output_tokens":1},`

var messages = dialect{
	success: inMessage + `"content":[{"type":"text","text":"Hello"}],"stop_reason":"end_turn"}`,
	errors: map[string]failure{
		"rate_limit": {429, anthropicError("rate_limit_error", "This request would exceed your rate limit of 50 requests per minute.")},
		"no_credit":  {400, anthropicError("invalid_request_error", "Your credit balance is too low to access the Anthropic API.")},
		"overloaded": {529, anthropicError("overloaded_error", "Overloaded")},
		"auth":       {401, anthropicError("authentication_error", "invalid x-api-key")},
	},
	steps: map[string]string{
		"open": event("message_start", `,"message":`+inMessage+`"content":[],"stop_reason":null}`) +
			event("content_block_start", `,"index":0,"content_block":{"type":"text","text":""}`) +
			event("ping", ""),
		"text": event("content_block_delta", `,"index":0,"delta":{"type":"text_delta","text":"Hello"}`),
		"close": event("content_block_stop", `,"index":0`) +
			event("message_delta", `,"delta":{"stop_reason":"end_turn","stop_sequence":null},"usage":{"output_tokens":1}`) +
			event("message_stop", ""),
		"error": "event: error\ndata: " + anthropicError("overloaded_error", "Overloaded") + "\n\n",
	},
}
