package proxy

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/retry-decider/decider/clients/conformance/provider"
	"github.com/retry-decider/decider/clients/go/retrydecider"
	"github.com/retry-decider/decider/internal/testbin"
)

// checkHeaders expects these values, of which "" stands for no header.
func checkHeaders(t *testing.T, got reply, want map[string]string) {
	t.Helper()
	for name, value := range want {
		if got.header.Get(name) != value {
			t.Errorf("%s is not %q in %v", name, value, got)
		}
	}
}

func TestAFailHasTheProvidersResponseAndTheDecision(t *testing.T) {
	l, script := scripted(t, retrydecider.Options{}, provider.Reply{
		Error: "no_credit", Size: 200_000,
		Headers: map[string]string{"x-request-id": "abc", "x-decider-route": "the provider's"},
	})
	got := l.send(request{})
	if got.status != 429 || got.body != string(script.Sent()) || got.header.Get(messageHeader) == "" {
		t.Errorf("got %v", got)
	}
	checkHeaders(t, got, map[string]string{
		"x-request-id": "abc", "x-should-retry": "false", "x-decider-route": "",
		"x-decider-class": "quota", "x-decider-advice": "add_credit", "x-decider-reason": "not_retryable",
	})
}

func TestACallerIsFreeToRetryIfOnlyATimeLimitStoppedTheProxy(t *testing.T) {
	for name, c := range map[string]struct {
		limit  time.Duration
		header http.Header
	}{
		"--deadline":                {limit: time.Minute},
		"the deadline header":       {header: http.Header{deadlineHeader: {"60000"}}},
		"a header above --deadline": {limit: time.Minute, header: http.Header{deadlineHeader: {"900000"}}},
		"openai-node's timeout":     {limit: time.Hour, header: http.Header{"X-Stainless-Timeout": {"60"}}},
		"the Python SDKs' timeout":  {header: http.Header{"X-Stainless-Read-Timeout": {"60.0"}}},
		"the Google SDKs' timeout":  {header: http.Header{"X-Server-Timeout": {"60"}}},
		"an SDK with no timeout":    {limit: time.Minute, header: http.Header{"X-Stainless-Read-Timeout": {"None"}}},
	} {
		t.Run(name, func(t *testing.T) {
			l, _ := scripted(t, retrydecider.Options{WaitLimit: c.limit}, refusal("300"))
			got := l.send(request{header: c.header})
			if got.status != 429 || got.body != "slow down" {
				t.Errorf("got %v", got)
			}
			checkHeaders(t, got, map[string]string{
				"x-should-retry": "", "retry-after": "300", reasonHeader: "deadline",
			})
		})
	}
}

func TestAWaitNamedOnlyInTheBodyReachesTheCallerAsRetryAfter(t *testing.T) {
	l, _ := scripted(t, retrydecider.Options{WaitLimit: time.Minute},
		provider.Reply{Status: 429, Body: `{"error":{"message":"Rate limit reached. Please try again in 90.5s."}}`})
	checkHeaders(t, l.send(request{}), map[string]string{"x-should-retry": "", "retry-after": "91"})
}

func TestThePolicysOwnLimitStopsTheCallerToo(t *testing.T) {
	l, _ := scripted(t, retrydecider.Options{WaitLimit: time.Minute}, refusal("700"))
	checkHeaders(t, l.send(request{}), map[string]string{"x-should-retry": "false", reasonHeader: "hint_too_long"})
}

func TestTheDeadlineCutsNoAttemptOrStream(t *testing.T) {
	l, script := scripted(t, retrydecider.Options{WaitLimit: time.Millisecond},
		provider.Reply{Stream: []string{"open", "pause", "text", "close"}})
	go func() {
		testbin.Eventually(t, "the provider has the call", func() bool { return script.Open() == 1 })
		time.Sleep(50 * time.Millisecond)
		script.Release()
	}()
	if got := l.send(request{}); got.err != nil || !strings.HasSuffix(got.body, doneEvent) {
		t.Errorf("got %v", got)
	}
}

func TestWithNoResponseTheProxyAnswersInJSON(t *testing.T) {
	stall := retrydecider.Options{StallTimeout: 50 * time.Millisecond}
	for name, c := range map[string]struct {
		options retrydecider.Options
		reply   provider.Reply
		status  int
		class   string
	}{
		"a reset":      {reply: provider.Reply{Fault: "reset"}, status: 502, class: "transport"},
		"a cut stream": {reply: provider.Reply{Stream: []string{"open"}}, status: 502, class: "transport"},
		"silence":      {options: stall, reply: provider.Reply{Fault: "pause"}, status: 504, class: "timeout"},
		"a stall":      {stall, provider.Reply{Stream: []string{"open", "pause"}}, 504, "timeout"},
	} {
		t.Run(name, func(t *testing.T) {
			l, _ := scripted(t, c.options, c.reply)
			got := l.send(request{path: chatPath + "?key=hunter2"})
			var shown struct{ Error struct{ Message string } }
			err := json.Unmarshal([]byte(got.body), &shown)
			isShown := err == nil && shown.Error.Message != ""
			if got.status != c.status || !isShown || strings.Contains(got.body, "hunter2") {
				t.Errorf("got %v", got)
			}
			checkHeaders(t, got, map[string]string{
				"content-type": "application/json", "x-should-retry": "false", classHeader: c.class,
			})
		})
	}
}

func TestAnEarlierResponseIsBetterThanNone(t *testing.T) {
	replies := []provider.Reply{refusal("0.01"), {Fault: "reset"}}
	l, _ := scripted(t, retrydecider.Options{}, replies...)
	if got := l.send(request{}); got.status != 429 || got.body != "slow down" || got.err != nil {
		t.Errorf("got %v", got)
	}
	// The refusal would tell this caller that no batch was made, which nobody knows.
	l, _ = scripted(t, retrydecider.Options{}, replies...)
	got := l.send(request{path: "/v1/batches"})
	if got.status != 502 || got.header.Get(adviceHeader) != "check_effects" {
		t.Errorf("got %v", got)
	}
}

func TestAnErrorWhoseBodyBreaksOffIsStillHandedOn(t *testing.T) {
	l, _ := scripted(t, retrydecider.Options{}, provider.Reply{Status: 401, Stream: []string{"Bad key", "reset"}})
	if got := l.send(request{}); got.status != 401 || got.body != "Bad key" || got.err != nil {
		t.Errorf("got %v", got)
	}
}

func TestAnErrorEventThatIsGivenUpIsAJSONError(t *testing.T) {
	for _, gzip := range []bool{false, true} {
		l, script := scripted(t, retrydecider.Options{},
			provider.Reply{Stream: []string{"open", "error", "pause"}, Gzip: gzip})
		got := l.send(request{})
		if got.status != 502 || !json.Valid([]byte(got.body)) || !strings.Contains(got.body, "server_is_overloaded") {
			t.Errorf("got %v", got)
		}
		checkHeaders(t, got, map[string]string{"content-type": "application/json", "content-encoding": ""})
		testbin.Eventually(t, "the streams are closed", func() bool { return script.Open() == 0 })
	}
}

func TestAStreamThatFailsAfterOutputBreaksTheCallersConnection(t *testing.T) {
	for _, ending := range []string{"reset", "pause", "failedFinish", "comment"} {
		l, script := scripted(t, retrydecider.Options{StallTimeout: time.Second},
			provider.Reply{Stream: []string{"open", "text", ending}})
		got := l.send(request{})
		if got.err == nil || !strings.Contains(got.body, "Hello") || strings.Contains(got.body, doneEvent) {
			t.Errorf("%s: got %v after %d attempts", ending, got, len(script.Requests()))
		}
	}
}

func TestWholeStreamsHideAFailureAtAnyPoint(t *testing.T) {
	const brokenEvent = `data: {"choices":[{` + "\n\n"
	for _, ending := range []string{"reset", "comment", "error", "failedFinish", brokenEvent + doneEvent} {
		l, script := scripted(t, retrydecider.Options{WholeStreams: true},
			provider.Reply{Stream: []string{"open", "text", ending}, Size: 100_000},
			provider.Reply{Stream: []string{"open", "text", "close"}})
		got := l.send(request{})
		if got.err != nil || got.body != string(script.Sent()) || len(script.Requests()) != 2 {
			t.Errorf("%q: got %v after %d attempts", ending, got, len(script.Requests()))
		}
	}
}

func TestAWholeStreamPastItsLimitIsHandedOn(t *testing.T) {
	event := strings.Replace(textEvent, "Hello", strings.Repeat("a", retrydecider.MaxWholeStream/4), 1)
	l, _ := scripted(t, retrydecider.Options{WholeStreams: true},
		provider.Reply{Stream: []string{event, event, event, event, "pause"}})
	response, err := l.open(request{})
	if err != nil || response.StatusCode != 200 {
		t.Fatalf("got %v, %v", response, err)
	}
	response.Body.Close()
}

func TestUnusualStatusesShareALabel(t *testing.T) {
	l, _ := scripted(t, retrydecider.Options{}, provider.Reply{Status: 298}, provider.Reply{Status: 299})
	l.send(request{})
	l.send(request{})
	l.awaitMetric(`decider_proxy_responses_total{route="",status_code="2xx"} 2`)
}
