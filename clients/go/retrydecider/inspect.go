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
	body := hold(response, func([]byte) bool { return false })
	return failedResponse(response, decoded(response, body.start), body.broken())
}

func failedResponse(response *http.Response, body string, err error) *Failure {
	return &Failure{Status: response.StatusCode, Header: response.Header, Body: body, Err: err}
}

// decoded undoes gzip, which net/http leaves to an application that set Accept-Encoding itself.
func decoded(response *http.Response, start []byte) string {
	if response.Header.Get("Content-Encoding") == "gzip" {
		if unzip, err := gzip.NewReader(bytes.NewReader(start)); err == nil {
			start, _ = io.ReadAll(io.LimitReader(unzip, maxBody+1))
		}
	}
	return string(start)
}

func inspectJSON(response *http.Response) *Failure {
	// A body of unknown length may be a stream of JSON values, as Gemini's is. Only the first is held.
	body := hold(response, func(start []byte) bool {
		return response.ContentLength < 0 && bytes.HasSuffix(bytes.TrimRight(start, ", \r\n"), []byte("}")) &&
			gjson.Valid(firstValue(string(start)).Raw)
	})
	if err := body.broken(); err != nil {
		return failedResponse(response, "", err)
	}
	if len(body.start) > maxBody {
		return nil
	}
	text := decoded(response, body.start)
	if failed, empty := shapeOf(firstValue(text)); len(text) <= maxBody && (failed || empty) {
		return failedResponse(response, text, nil)
	}
	return nil
}

// firstValue returns the first element of an array, or else the first value in text.
func firstValue(text string) gjson.Result {
	if value := gjson.Parse(text); value.IsArray() {
		return value.Get("0")
	}
	return gjson.Get(text, "..0")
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
		case "output", "content", "candidates", "data", "message", "result", "text":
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
