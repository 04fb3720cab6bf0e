package decisionlog

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/retry-decider/decider/decide"
	"github.com/retry-decider/decider/decide/classify"
	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
)

var (
	noon = time.Date(2027, 1, 2, 13, 0, 0, 5e6, time.FixedZone("", 3600))

	fullRequest = decide.Request{
		Status: 429, Body: `{"error":"SECRET"}`, RetryAfter: "8", Attempt: 2, Error: "SECRET\nline", RequestID: "r1",
		Context: map[string]string{"priority": "high", "isStreaming": "true", "user": "SECRET"},
		Headers: map[string]string{"x-key": "SECRET"}, Provider: "acme", Model: "m-1",
		ElapsedMs: 900, RemainingMs: new(uint32(0)), OutputStarted: true, NonIdempotent: true, CircuitOpen: true,
		Waiting: 3, RecentAttempts: 20, RecentFailures: 7,
	}
	fullResult = classify.Classification{
		Class: classify.RateLimit, Transient: true, NeverBegan: true, Recognized: true, Rule: "tpm",
		Summary: "a rate limit", Advice: classify.RetryLater, HintMs: 8000, HintSource: "retry_after",
	}
)

func sampleRecords(t *testing.T) []*Record {
	p, err := decide.Load("policy", []byte("retry: {contextPolicies: {priority: {high: fast}}}"))
	if err != nil {
		t.Fatal(err)
	}
	retry := decide.Decision{
		Action: decide.Retry, Reason: decide.ServerHint, DelayMs: 8000, BackoffMs: 400, Resume: true, Message: "retry 2",
		Classification: fullResult, Group: "fast", MaxRetries: decide.Unlimited, PolicyVersion: "abc",
	}
	fail := decide.Decision{
		Action: decide.Fail, Reason: decide.NotRetryable, Advice: classify.InspectError,
		Classification: classify.Classification{Class: classify.Unknown}, Group: "base", PolicyVersion: "abc",
	}
	return []*Record{
		NewDecision(noon, p, &fullRequest, &retry, false),
		NewDecision(noon, p, &fullRequest, &retry, true),
		NewDecision(noon, p, &decide.Request{Attempt: 1}, &fail, false),
		NewReport(noon, &deciderv1.ReportRequest{RequestId: "r1", Attempt: 2, Status: 429, Group: "fast", Success: true, DelayMs: 8000, Provider: "acme", Model: "m-1"}),
	}
}

// Logs like testdata/v1.jsonl are on users' disks, so its fields must never change.
func TestVersion1IsWrittenAndRead(t *testing.T) {
	golden, err := os.ReadFile("testdata/v1.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	lines := slices.Collect(bytes.Lines(golden))
	for i, record := range sampleRecords(t) {
		if written, _ := json.Marshal(record); !bytes.Equal(written, bytes.TrimSpace(lines[i])) {
			t.Errorf("line %d is now written as\n%s", i+1, written)
		}
		if read, err := Parse(lines[i]); err != nil || !reflect.DeepEqual(read, record) {
			t.Errorf("line %d is now read as %+v, %v", i+1, read, err)
		}
	}
}

func TestRecordGivesBackWhatTheEngineNeeds(t *testing.T) {
	for _, sample := range []any{fullRequest, fullResult} {
		for field, value := range reflect.ValueOf(sample).Fields() {
			if value.IsZero() && field.Name != "Explain" {
				t.Errorf("%s is new: add it to the log and to this test", field.Name)
			}
		}
	}
	records := sampleRecords(t)
	if got := records[0].Failure.Result(); got != fullResult {
		t.Errorf("result: %+v", got)
	}
	if got := records[1].EngineRequest(); !reflect.DeepEqual(got, fullRequest) {
		t.Errorf("with bodies: %+v", got)
	}
	safe := fullRequest
	safe.Body, safe.Error, safe.RetryAfter, safe.Headers = "", "", "", nil
	safe.Context = map[string]string{"priority": "high", "isStreaming": "true", "user": ""}
	if got := records[0].EngineRequest(); !reflect.DeepEqual(got, safe) {
		t.Errorf("without bodies: %+v", got)
	}
}

func TestParseRefusesOtherLines(t *testing.T) {
	for line, want := range map[string]error{
		`{"v":1,"kind":"report","report":{},"addedLater":1}`: nil,
		`{"v":1,"kind":"decision","decision":{"act`:          ErrNotRecord,
		`{"v":1,"kind":"decision"}`:                          ErrNotRecord,
		`{"v":1,"kind":"report"}`:                            ErrNotRecord,
		`{"status":429,"attempt":1}`:                         ErrNotRecord,
		`null`:                                               ErrNotRecord,
		`{"v":2,"status":"changed"}`:                         ErrNewer,
	} {
		if _, err := Parse([]byte(line)); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", line, err, want)
		}
	}
}
