package provider

import (
	"fmt"
	"strings"
)

// dialect is how one API words successes, errors and the steps of a stream.
type dialect struct {
	success string
	errors  map[string]failure
	// steps holds the events of a stream by name. A dialect with no comment or failedFinish sends nothing for it.
	steps      map[string]string
	streamType string // the default is SSE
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
	case strings.HasSuffix(path, "enerateContent"): // generateContent and streamGenerateContent
		return &gemini
	case strings.Contains(path, "/converse"):
		return &bedrock
	case strings.HasSuffix(path, "/api/chat"):
		return &ollama
	case strings.HasSuffix(path, "/v2/chat"):
		return &cohere
	default:
		return &chat
	}
}

// expand puts the dialect's events in place of the steps that name them.
func (d *dialect) expand(steps []string, size int) []string {
	parts := make([]string, len(steps))
	for i, step := range steps {
		parts[i] = step
		if chat.steps[step] != "" { // Chat has every step.
			parts[i] = d.steps[step]
		}
		if step == "text" || step == "comment" {
			parts[i] = strings.Repeat(parts[i], size/max(len(parts[i]), 1)+1)
		}
	}
	return parts
}

const comment = ": keep-alive\n\n"

// event writes a named event, whose data repeats the name as its type.
func event(name, fields string) string {
	return fmt.Sprintf("event: %s\ndata: {\"type\":%[1]q%s}\n\n", name, fields)
}
