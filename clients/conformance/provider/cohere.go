package provider

// cohereFailure ends a failed stream. Cohere has no error event.
var cohereFailure = event("message-end", `,"delta":{"finish_reason":"ERROR","error":"internal server error"}`)

// cohere is version 2 of the chat API.
var cohere = dialect{
	success: `{"id":"1","finish_reason":"COMPLETE",` +
		`"message":{"role":"assistant","content":[{"type":"text","text":"Hello"}]}}`,
	errors: map[string]failure{
		"rate_limit": plainError(429, "message", "You are limited to 40 API calls / minute."),
		"no_credit":  plainError(402, "message", "Please add or update your payment method."),
		"overloaded": plainError(503, "message", "The service is overloaded."),
		"auth":       plainError(401, "message", "invalid api token"),
	},
	steps: map[string]string{
		"comment": comment,
		"open": event("message-start", `,"id":"1","delta":{"message":{"role":"assistant"}}`) +
			event("content-start", `,"index":0,"delta":{"message":{"content":{"type":"text","text":""}}}`),
		"text": event("content-delta", `,"index":0,"delta":{"message":{"content":{"text":"Hello"}}}`),
		"close": event("content-end", `,"index":0`) +
			event("message-end", `,"delta":{"finish_reason":"COMPLETE"}`),
		"error":        cohereFailure,
		"failedFinish": cohereFailure,
	},
}
