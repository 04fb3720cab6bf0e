package retrydecider

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
)

// inspect returns the failure in a response, or nil if it is a success. Either
// way the application can still read the whole body.
func inspect(request *http.Request, response *http.Response) *Failure {
	if response.StatusCode >= http.StatusBadRequest {
		return errorResponse(response)
	}
	// A GET that returns a failed job has not itself failed.
	if response.StatusCode/100 != 2 || request.Method != http.MethodPost {
		return nil
	}
	mediaType, _, _ := strings.Cut(strings.ToLower(response.Header.Get("Content-Type")), ";")
	switch mediaType = strings.TrimSpace(mediaType); {
	case mediaType == "text/event-stream" && response.Header.Get("Content-Encoding") == "":
		return inspectStream(request, response)
	case (mediaType == "application/json" || strings.HasSuffix(mediaType, "+json")) && response.ContentLength <= maxBody:
		return inspectJSON(response)
	}
	return nil
}

func errorResponse(response *http.Response) *Failure {
	body := hold(response)
	body.readBriefly(never)
	return failedResponse(response, decoded(response, body.start), body.broken())
}

func failedResponse(response *http.Response, body []byte, err error) *Failure {
	return &Failure{Status: response.StatusCode, Header: response.Header, Body: string(body), Err: err}
}

// decoded undoes gzip, which net/http leaves to an application that set Accept-Encoding itself.
func decoded(response *http.Response, start []byte) []byte {
	if response.Header.Get("Content-Encoding") == "gzip" {
		if unzip, err := gzip.NewReader(bytes.NewReader(start)); err == nil {
			start, _ = io.ReadAll(io.LimitReader(unzip, maxBody+1))
		}
	}
	return start
}

func inspectJSON(response *http.Response) *Failure {
	body := hold(response)
	if response.ContentLength >= 0 {
		body.readUntil(never)
	} else {
		// Gateways send white space for minutes while the model works, and then perhaps an error.
		first := func() []byte { return bytes.TrimLeft(body.start, beforeObject) }
		body.readUntil(func() bool { return len(first()) > 0 })
		// It may be a stream of JSON values, as Gemini's is, so only the first is held.
		body.readBriefly(func() bool { return !bytes.HasPrefix(first(), []byte("{")) || outline(first()) != "" })
	}
	if err := body.broken(); err != nil {
		return failedResponse(response, nil, err)
	}
	text := decoded(response, body.start)
	if failed, empty := shapeOf(gjson.Parse(outline(text))); len(text) <= maxBody && (failed || empty) {
		return failedResponse(response, text, nil)
	}
	return nil
}

const beforeObject = "[ \t\r\n"

// outline returns the object that text starts with, alone or in an array, or ""
// if it is not complete. Long strings become "...": skipping the model's text at
// memory speed is what keeps a success cheap.
func outline(text []byte) string {
	const longString = 32
	text = bytes.TrimLeft(text, beforeObject)
	out := make([]byte, 0, 1<<10)
	for i, depth := 0, 0; i < len(text) && text[0] == '{'; i++ {
		switch out = append(out, text[i]); text[i] {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return string(out)
			}
		case '"':
			rest := stringRest(text[i+1:])
			if i += len(rest); len(rest) > longString {
				rest = []byte(`..."`)
			}
			out = append(out, rest...)
		}
	}
	return ""
}

// stringRest returns text up to and with its first quote that is not escaped, or all of it.
func stringRest(text []byte) []byte {
	for end := 0; ; {
		quote := bytes.IndexByte(text[end:], '"')
		if quote < 0 {
			return text
		}
		before := text[end : end+quote]
		end += quote + 1
		if backslashes := len(before) - len(bytes.TrimRight(before, `\`)); backslashes%2 == 0 {
			return text[:end]
		}
	}
}

// shapeOf reads an object's top-level fields in one pass, and reports whether they
// have the shape of an error, or of a completion with nothing in it.
func shapeOf(object gjson.Result) (failed, empty bool) {
	var noChoices, otherOutput bool
	object.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "error", "error_code":
			failed = filled(value) && value.Str != "0"
		case "type", "object":
			failed = value.Str == "error"
		case "status":
			failed = value.Str == "failed"
		case "base_resp":
			failed = filled(value.Get("status_code"))
		case "Response":
			failed = filled(value.Get("Error"))
		case "choices":
			noChoices = !filled(value)
		case "output", "output_text", "content", "candidates", "data", "message", "reply", "result", "results", "text":
			otherOutput = otherOutput || filled(value)
		}
		return !failed
	})
	return failed, noChoices && !otherOutput
}

// filled reports whether a value is there, and is not null, false, 0 or empty.
func filled(value gjson.Result) bool {
	if value.Type == gjson.JSON {
		return strings.Trim(value.Raw, "{}[] \t\r\n") != ""
	}
	return value.Type == gjson.True || value.Str != "" || value.Num != 0
}
