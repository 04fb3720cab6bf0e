// Package jsonbody holds what the classifier and a policy's conditions must agree on
// about a response body: where its JSON is, and which parts echo the request.
package jsonbody

import (
	"iter"
	"strings"
)

// IsEcho reports whether a JSON key holds a copy of the request, as in a
// validation error. Nothing under such a key says what went wrong.
func IsEcho(key string) bool {
	switch key {
	case "input", "inputs", "messages", "prompt", "contents", "instructions", "tools",
		"request_body", "requestBodyValues", "flagged_input":
		return true
	}
	return false
}

// Documents yields the JSON in a body with its byte offset: the body itself, or
// the payload of each data line of an event stream. A document may be cut short.
func Documents(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		if doc := strings.TrimLeft(text, "\ufeff \t\r\n"); startsJSON(doc) {
			yield(len(text)-len(doc), doc)
			return
		}
		end := 0
		for line := range strings.Lines(text) {
			end += len(line)
			data, ok := strings.CutPrefix(line, "data:")
			doc := strings.TrimLeft(data, " ")
			if !ok || !startsJSON(doc) {
				continue
			}
			if !yield(end-len(doc), doc) {
				return
			}
		}
	}
}

func startsJSON(s string) bool { return s != "" && (s[0] == '{' || s[0] == '[') }
