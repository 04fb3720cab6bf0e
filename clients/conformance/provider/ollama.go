package provider

import "fmt"

func ollamaLine(text string, done bool) string {
	return fmt.Sprintf(`{"model":"mock","message":{"role":"assistant","content":%q},"done":%t}`+"\n", text, done)
}

var ollamaBusy = plainError(503, "error", "server busy, please try again. maximum pending requests exceeded")

var ollama = dialect{
	success: ollamaLine("Hello", true),
	errors: map[string]failure{
		"rate_limit": plainError(429, "error", "too many concurrent requests"),
		"no_credit":  plainError(402, "error", "insufficient credits"),
		"overloaded": ollamaBusy,
		"auth":       plainError(401, "error", "unauthorized"),
	},
	streamType: "application/x-ndjson",
	steps: map[string]string{
		"open":  ollamaLine("", false),
		"text":  ollamaLine("Hello", false),
		"close": ollamaLine("", true),
		"error": ollamaBusy.body + "\n",
	},
}
