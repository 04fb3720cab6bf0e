package explain

import (
	"fmt"
	"reflect"
	"testing"
	"time"

	"github.com/retry-decider/decider/decide"
)

func TestParse(t *testing.T) {
	type headers = map[string]string
	for text, want := range map[string]decide.Request{
		"HTTP/2 429\r\nRetry-After:8\r\n\r\n":                 {Status: 429, Headers: headers{"retry-after": "8"}},
		"HTTP/1.1 307 x\nA: 1\n\nHTTP/1.1 500 y\n\nb: c\n\nd": {Status: 500, Headers: headers{}, Body: "b: c\n\nd"},
		"HTTP/1.0 503\nA: 1\n{\"a\": 1}":                      {Status: 503, Headers: headers{"a": "1"}, Body: `{"a": 1}`},
		"HTTP/2 200\n\ndata: {curl: (18) transfer closed\n":   {Status: 200, Headers: headers{}, Body: "data: {", Error: "curl: (18) transfer closed"},
		"curl: (60) SSL certificate problem\nMore details: x": {Error: "curl: (60) SSL certificate problem"},
		"curl: (18) transfer closed\nHTTP/2 429\n\n{":         {Status: 429, Headers: headers{}, Body: "{", Error: "curl: (18) transfer closed"},
		"HTTP/2 400\n\n{\"message\": \"curl: (7) failed\"}\n": {Status: 400, Headers: headers{}, Body: `{"message": "curl: (7) failed"}`},
		// A proxy let the tunnel through, and then nothing answered.
		"HTTP/1.1 200 Connection established\n\ncurl: (35) reset": {Error: "curl: (35) reset"},
	} {
		if got, err := Parse(text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q:\n got %+v, %v\nwant %+v", text, got, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("HTTP/1.1 100 Continue\r\n\r\nHTTP/2 429\r\nRetry-After: 8\r\n\r\n{}curl: (18) cut")
	f.Add(`{"status": 503, "attempt": 4294967295, "remainingMs": 5000, "elapsedMs": 4294967295}`)
	f.Fuzz(func(t *testing.T, text string) {
		req, err := Parse(text)
		if req.Attempt = max(req.Attempt, 1); err != nil {
			return
		}
		if e, err := Explain(decide.Builtin(), req, time.Time{}); err == nil && e.Timeline.LeastTotalMs > e.Timeline.MostTotalMs {
			t.Errorf("%+v", e.Timeline)
		}
	})
}

func TestDeadlineBoundsTheTotal(t *testing.T) {
	p, err := decide.Load("p", []byte("retry: {base: {maxRetries: unlimited, baseDelayMs: 1000, maxDelayMs: 9000, maxElapsedMs: 20000}}"))
	if err != nil {
		t.Fatal(err)
	}
	e, err := Explain(p, decide.Request{Status: 503, Attempt: 1}, time.Time{})
	if got := e.Timeline; err != nil || got.End.Reason != "deadline" || got.LeastTotalMs < 11_000 || got.LeastTotalMs == got.MostTotalMs || got.MostTotalMs > 20_000 {
		t.Errorf("%+v, %v", got, err)
	}
}

func TestTimelineBoundsEveryCall(t *testing.T) {
	p, err := decide.Load("p", []byte("retry: {base: {maxRetries: 6, baseDelayMs: 1000, maxDelayMs: 9000}}"))
	if err != nil {
		t.Fatal(err)
	}
	req := decide.Request{Status: 503, Attempt: 1, RetryAfter: "3"}
	e, err := Explain(p, req, time.Time{})
	if err != nil || e.Timeline.LeastTotalMs != 22_000 || e.Timeline.MostTotalMs != 39_000 || e.Timeline.End.Attempt != 7 {
		t.Fatalf("%+v, %v", e.Timeline, err)
	}
	for id := range 200 {
		req.RequestID = fmt.Sprint(id)
		if _, total := follow(p, req, &e.Decision); total < e.Timeline.LeastTotalMs || total > e.Timeline.MostTotalMs {
			t.Errorf("call %d waits %d ms", id, total)
		}
	}
}
