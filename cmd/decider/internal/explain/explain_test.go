package explain

import (
	"fmt"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/retry-decider/decider/decide"
)

func TestParseFailure(t *testing.T) {
	type headers = map[string]string
	for _, c := range []struct {
		text string
		want *request
	}{
		{"HTTP/2 429\r\nRetry-After:8\r\n\r\n", &request{Status: 429, Headers: headers{"retry-after": "8"}}},
		{"HTTP/1.1 307 x\nA: 1\n\nHTTP/1.1 500 y\n\nb: c\n\nd", &request{Status: 500, Body: "b: c\n\nd"}},
		{"HTTP/1.0 503\nA: 1\n{\"a\": 1}", &request{Status: 503, Headers: headers{"a": "1"}, Body: `{"a": 1}`}},
		{"HTTP/2 200\n\ndata: {curl: (18) cut\n", &request{Status: 200, Body: "data: {", Error: "curl: (18) cut"}},
		{"curl: (60) SSL problem\nMore details: x", &request{Error: "curl: (60) SSL problem"}},
		{"curl: (18) cut\nHTTP/2 429\n\n{", &request{Status: 429, Body: "{", Error: "curl: (18) cut"}},
		{"HTTP/2 400\n\n{\"m\": \"curl: (7) x\"}\n", &request{Status: 400, Body: `{"m": "curl: (7) x"}`}},
		// A proxy let the tunnel through, and then nothing answered.
		{"HTTP/1.1 200 Connection established\n\ncurl: (35) reset", &request{Error: "curl: (35) reset"}},

		{"429", &request{Status: 429}},
		{"429: {\"error\":\n1}\n", &request{Status: 429, Body: "{\"error\":\n1}"}},
		{`429:{"a": 1}`, &request{Status: 429, Body: `{"a": 1}`}},
		{`529 {"type": "error"}`, &request{Status: 529, Body: `{"type": "error"}`}},
		{"HTTP 503 Service Unavailable", &request{Status: 503, Body: "Service Unavailable"}},
		{"Error code: 400 - {'a': 1}", &request{Status: 400, Body: "{'a': 1}"}},
		{"Traceback:\n  x\nopenai.RateLimitError: Error code: 429 - y", &request{Status: 429, Body: "y"}},
		{"Error: 401 Incorrect API key", &request{Status: 401, Body: "Incorrect API key"}},
		{"Connection error.", &request{Error: "Connection error."}},
		{"4290 tokens is too many", &request{Error: "4290 tokens is too many"}},
		{"127.0.0.1:443 refused\n500 lines", &request{Error: "127.0.0.1:443 refused\n500 lines"}},
		{"cut in \xe4\xb8", &request{Error: "cut in \uFFFD"}},
	} {
		if got, err := parseFailure(c.text); err != nil || !proto.Equal(got, c.want) {
			t.Errorf("%q:\n got %v, %v\nwant %v", c.text, got, err, c.want)
		}
	}
}

func FuzzParseFailure(f *testing.F) {
	f.Add("HTTP/1.1 100 Continue\r\n\r\nHTTP/2 429\r\nRetry-After: 8\r\n\r\n{}curl: (18) cut")
	f.Add(`{"status": 503, "attempt": 4294967295, "remainingMs": 5000, "elapsedMs": 4294967295}`)
	f.Add(`{"status": 503, "routes": [{"name": "a"}, {"name": "b", "origin": "b", "holdMs": 9}]}`)
	f.Add("openai.APIError: Error code: 429 - {}")
	f.Fuzz(func(t *testing.T, text string) {
		req, err := parseFailure(text)
		if err != nil {
			return
		}
		req.Attempt = max(req.Attempt, 1)
		e, err := explainer{policy: decide.Builtin()}.explain([]*request{req})
		if err == nil && e.Timeline.MinTotalMs > e.Timeline.MaxTotalMs {
			t.Errorf("%+v", e.Timeline)
		}
	})
}

func newExplainer(t *testing.T, base string) explainer {
	p, err := decide.Load("p", []byte("retry: {base: {baseDelayMs: 1000, maxDelayMs: 9000, "+base+"}}"))
	if err != nil {
		t.Fatal(err)
	}
	return explainer{policy: p}
}

func TestDeadlineBoundsTheTotal(t *testing.T) {
	x := newExplainer(t, "maxRetries: unlimited, maxElapsedMs: 20000")
	got, err := x.timeline([]*request{{Status: 503, Attempt: 1, RequestId: "a"}})
	if err != nil || got.End.Reason != "deadline" {
		t.Fatalf("%+v, %v", got, err)
	}
	if got.MinTotalMs < 11_000 || got.MinTotalMs == got.MaxTotalMs || got.MaxTotalMs > 20_000 {
		t.Errorf("the total is from %d to %d ms", got.MinTotalMs, got.MaxTotalMs)
	}
}

func TestTimelineBoundsEveryCall(t *testing.T) {
	x := newExplainer(t, "maxRetries: 6")
	failures := []*request{{Status: 503, Attempt: 1, RetryAfter: "3", RequestId: "a"}}
	all, err := x.timeline(failures)
	if err != nil || all.MinTotalMs != 22_000 || all.MaxTotalMs != 39_000 || all.End.Attempt != 7 {
		t.Fatalf("%+v, %v", all, err)
	}
	for id := range 200 {
		one, err := x.follow(failures, fmt.Sprint(id))
		if err != nil || one.waitedMs < all.MinTotalMs || one.waitedMs > all.MaxTotalMs {
			t.Errorf("call %d waits %d ms, %v", id, one.waitedMs, err)
		}
	}
}
