package provider

import "fmt"

func googleError(code int, status, message string) failure {
	return failure{code, fmt.Sprintf(`{"error":{"code":%d,"message":%q,"status":%q}}`, code, message, status)}
}

var geminiOverloaded = googleError(503, "UNAVAILABLE", "The model is overloaded. Please try again later.")

func candidate(text, finish string) string {
	return fmt.Sprintf(`{"candidates":[{"content":{"role":"model","parts":[{"text":%q}]}%s}]}`, text, finish)
}

const geminiStop = `,"finishReason":"STOP"`

var gemini = dialect{
	success: candidate("Hello", geminiStop),
	errors: map[string]failure{
		"rate_limit": googleError(429, "RESOURCE_EXHAUSTED", "Quota exceeded for requests per minute."),
		"no_credit":  googleError(429, "RESOURCE_EXHAUSTED", "Your prepayment credits are depleted."),
		"overloaded": geminiOverloaded,
		"auth":       googleError(400, "INVALID_ARGUMENT", "API key not valid. Please pass a valid API key."),
	},
	steps: map[string]string{
		"comment": comment,
		"open":    "data: " + candidate("", "") + "\r\n\r\n",
		"text":    "data: " + candidate("Hello", "") + "\r\n\r\n",
		"close":   "data: " + candidate("", geminiStop) + "\r\n\r\n",
		"error":   "data: " + geminiOverloaded.body + "\r\n\r\n",
	},
}
