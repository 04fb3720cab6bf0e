package dialect

import (
	"net/http"
	"strings"
	"testing"
)

func BenchmarkDescribeRequest(b *testing.B) {
	message := `{"role":"user","content":[{"type":"text","text":"` + strings.Repeat("word ", 200) + `"}]}`
	for name, messages := range map[string]int{"small": 0, "large": 500} {
		body := []byte(`{"model":"m","messages":[` + strings.Repeat(message+",", messages) + message + `]}`)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				DescribeRequest(http.MethodPost, "/v1/chat/completions", nil, body)
			}
		})
	}
}

func BenchmarkResponseCheck(b *testing.B) {
	const fields = `"id":"chatcmpl-1","object":"chat.completion","created":1,"model":"m"`
	answer := []byte(`{` + fields + `,"choices":[{"index":0,"message":{"content":"Hello"},"finish_reason":"stop"}]}`)
	event := []byte(`data: {` + fields + `,"choices":[{"index":0,"delta":{"content":"Hi"}}]}` + "\n\n")
	b.Run("answer", func(b *testing.B) {
		for b.Loop() {
			run(newCheck("application/json"), answer)
		}
	})
	b.Run("event", func(b *testing.B) {
		check := newCheck(SSEType)
		for b.Loop() {
			check.Feed(event)
		}
	})
}
