package retrydecider

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// event is one SSE event, and what it means for the stream.
type event struct {
	data  string
	kind  eventKind
	known bool // it is of OpenAI chat, OpenAI Responses or Anthropic messages
}

type eventKind int

const (
	opening eventKind = iota // carries no output
	output
	final
	failed
)

// nextEvent returns the first event in stream, with the blank line that ends it.
// If it is not complete, that is all of stream.
func nextEvent(stream []byte) (text []byte, complete bool) {
	end := 0
	for line := range bytes.Lines(stream) {
		if end += len(line); blank(line) {
			return stream[:end], true
		}
	}
	return stream, false
}

// blank reports whether text starts with an empty line.
func blank(text []byte) bool {
	return bytes.HasPrefix(text, []byte("\n")) || bytes.HasPrefix(text, []byte("\r\n"))
}

// mayBeSSE reports whether a body that starts so could be an SSE stream.
func mayBeSSE(start []byte) bool {
	start = bytes.TrimLeft(start, "\uFEFF \r\n")
	return slices.ContainsFunc([]string{":", "data:", "event:", "id:", "retry:"}, func(field string) bool {
		return strings.HasPrefix(field, string(start[:min(len(start), len(field))]))
	})
}

func parseEvent(text []byte) event {
	var name string
	var data []string
	for line := range strings.Lines(strings.TrimPrefix(string(text), "\uFEFF")) {
		switch field, value, _ := strings.Cut(line, ":"); strings.TrimSpace(field) {
		case "event":
			name = strings.TrimSpace(value)
		case "data":
			data = append(data, strings.TrimSpace(value))
		}
	}
	e := event{data: strings.Join(data, "\n")}
	e.kind, e.known = meaning(name, e.data)
	return e
}

// parseLastEvent is parseEvent for an event that may be cut short, which then counts for nothing.
func parseLastEvent(text []byte) event {
	e := parseEvent(text)
	if _, complete := nextEvent(text); !complete && e.data != done && !gjson.Valid(e.data) {
		e.kind = opening
	}
	return e
}

const done = "[DONE]"

func meaning(name, data string) (kind eventKind, known bool) {
	if data == done {
		return final, true
	}
	object := gjson.Parse(data)
	if isError, _ := shapeOf(object); isError || name == "error" {
		return failed, false
	}
	switch name = cmp.Or(object.Get("type").Str, name); name {
	case "ping", "keepalive":
		return opening, false
	case "response.failed":
		return failed, true
	case "message_stop", "response.completed", "response.incomplete":
		return final, true
	case "message_start", "response.created", "response.queued", "response.in_progress":
		return opening, true
	case "content_block_start":
		return partKind(object.Get("content_block")), true
	case "response.output_item.added":
		return partKind(object.Get("item")), true
	case "response.content_part.added", "response.reasoning_summary_part.added":
		return partKind(object.Get("part")), true
	}
	if choices := object.Get("choices"); choices.IsArray() {
		return chunkKind(choices), true
	}
	if data == "" {
		return opening, false
	}
	return output, name == "content_block_delta" || strings.HasPrefix(name, "response.")
}

// textParts say nothing by starting. A tool call does, and on the provider's side may be running.
var textParts = []string{"text", "thinking", "message", "reasoning", "output_text", "summary_text"}

func partKind(part gjson.Result) eventKind {
	if slices.Contains(textParts, part.Get("type").Str) && !anyFilled(part, "text", "thinking", "content", "summary") {
		return opening
	}
	return output
}

func chunkKind(choices gjson.Result) (kind eventKind) {
	for _, choice := range choices.Array() {
		if filled(choice.Get("finish_reason")) {
			return final
		}
		if anyFilled(choice, "text", "message") {
			kind = output
		}
		for name, value := range choice.Get("delta").Map() {
			if name != "role" && filled(value) {
				kind = output
			}
		}
	}
	return kind
}

func anyFilled(object gjson.Result, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return filled(object.Get(name)) })
}
