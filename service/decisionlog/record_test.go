package decisionlog

import (
	"bytes"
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

	// These have every field that the first release had.
	firstRequest = decide.Request{
		Status: 429, Body: `{"error":"SECRET"}`, RetryAfter: "8", Attempt: 2, Error: "SECRET\nline", RequestID: "r1",
		Context: map[string]string{"priority": "high", "isStreaming": "true", "user": "SECRET"},
		Headers: map[string]string{"x-key": "SECRET"}, Provider: "acme", Model: "m-1",
		ElapsedMs: 900, RemainingMs: new(uint32(0)), OutputStarted: true, NonIdempotent: true, CircuitOpen: true,
		Waiting: 3, RecentAttempts: 20, RecentFailures: 7,
	}
	firstClassification = classify.Classification{
		Class: classify.RateLimit, Transient: true, NeverBegan: true, Recognized: true, Rule: "tpm",
		Summary: "a rate limit", Advice: classify.RetryLater, HintMs: 8000, HintSource: "retry_after",
	}
)

func samplePolicy(t *testing.T) *decide.Policy {
	p, err := decide.Load("policy", []byte("retry: {contextPolicies: {priority: {high: fast}}}"))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// firstRecords returns the records in testdata/v1.jsonl, which the first release wrote.
func firstRecords(t *testing.T) []*Record {
	p := samplePolicy(t)
	retry := decide.Decision{
		Action: decide.Retry, Reason: decide.ServerHint, DelayMs: 8000, BackoffMs: 400, Resume: true,
		Message: "retry 2", Classification: firstClassification, Group: "fast", MaxRetries: decide.Unlimited,
		PolicyVersion: "abc",
	}
	fail := decide.Decision{
		Action: decide.Fail, Reason: decide.NotRetryable, Advice: classify.InspectError,
		Classification: classify.Classification{Class: classify.Unknown}, Group: "base", PolicyVersion: "abc",
	}
	report := &deciderv1.ReportRequest{
		RequestId: "r1", Attempt: 2, Status: 429, Group: "fast", Success: true, DelayMs: 8000,
		Provider: "acme", Model: "m-1",
	}
	return []*Record{
		NewDecision(noon, p, &firstRequest, &retry, false),
		NewDecision(noon, p, &firstRequest, &retry, true),
		NewDecision(noon, p, &decide.Request{Attempt: 1}, &fail, false),
		NewReport(noon, report),
	}
}

// fullDecision returns a request and a decision with every field that the log keeps.
func fullDecision() (*decide.Request, *decide.Decision) {
	req := firstRequest
	req.History, req.Route = "aGlzdG9yeQ", "main"
	req.Line = &decide.LineState{
		Memory: "bWVtb3J5", Waiting: 4, FailedBefore: []uint32{1, 3}, SentBefore: 9, SinceClosedMs: 5000, ClosedMs: 20,
		Admission: decide.AdmittedScout, UnderWay: true, AttemptMs: 30,
	}
	req.Routes = []decide.Route{
		{
			Name: "main", Provider: "acme", Model: "m-1", Account: "a0", ClosedMs: 20, HoldMs: 10,
			ContextTokens: 8000, Origin: "acme.example:443", CallersKey: true,
		},
		{Name: "spare"},
	}
	d := decide.Decision{
		Action: decide.Retry, Reason: decide.Failover, Classification: firstClassification, Group: "fast",
		MaxRetries: 3, PolicyVersion: "abc", SkipLine: true, Route: "spare", FallbackRoutes: []string{"main"},
		History: "bmV4dA", Probe: true,
		KeepError: true, CloseLine: &decide.LineClosure{HoldMs: 8000, DivertMs: 60_000, OtherRoutes: []string{"third"}},
	}
	d.Classification.Uncertain, d.Classification.Scope = true, classify.ScopeModel
	return &req, &d
}

// Logs like those in testdata are on users' disks, so their fields must never change.
func TestVersion1IsWrittenAndRead(t *testing.T) {
	req, d := fullDecision()
	for path, records := range map[string][]*Record{
		"testdata/v1.jsonl":        firstRecords(t),
		"testdata/v1-routes.jsonl": {NewDecision(noon, samplePolicy(t), req, d, false)},
	} {
		golden, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		lines := slices.Collect(bytes.Lines(golden))
		for i, record := range records {
			if written := record.Line(); !bytes.Equal(written, lines[i]) {
				t.Errorf("%s:%d is now written as\n%s", path, i+1, written)
			}
			if read, err := Parse(lines[i]); err != nil || !reflect.DeepEqual(read, record) {
				t.Errorf("%s:%d is now read as %+v, %v", path, i+1, read, err)
			}
		}
	}
}

func TestRecordGivesBackWhatTheEngineNeeds(t *testing.T) {
	req, d := fullDecision()
	for _, sample := range []any{*req, *req.Line, req.Routes[0], d.Classification} {
		for field, value := range reflect.ValueOf(sample).Fields() {
			if value.IsZero() && field.Name != "Explain" {
				t.Errorf("%s is new: add it to the log and to this test", field.Name)
			}
		}
	}
	whole := NewDecision(noon, samplePolicy(t), req, d, true)
	if got := whole.Classification.Engine(); got != d.Classification {
		t.Errorf("classification: %+v", got)
	}
	if got := whole.EngineRequest(); !reflect.DeepEqual(got, *req) {
		t.Errorf("with bodies: %+v", got)
	}
	safe := *req
	safe.Body, safe.Error, safe.RetryAfter, safe.Headers = "", "", "", nil
	safe.Context = map[string]string{"priority": "high", "isStreaming": "true", "user": ""}
	if got := NewDecision(noon, samplePolicy(t), req, d, false).EngineRequest(); !reflect.DeepEqual(got, safe) {
		t.Errorf("without bodies: %+v", got)
	}
}

func TestLineWithNoScopeGetsTheUsualOne(t *testing.T) {
	limit := (&Classification{Class: "rate_limit", Rule: "status-429"}).Engine()
	if limit.Scope != classify.ScopeKey || limit.Uncertain {
		t.Errorf("a rate limit: %+v", limit)
	}
	unknown := (&Classification{Class: "unknown", Rule: "unknown"}).Engine()
	if unknown.Scope != classify.ScopeRequest || !unknown.Uncertain {
		t.Errorf("an unknown failure: %+v", unknown)
	}
}

func TestLineIsSafeToPrint(t *testing.T) {
	const model = "a\u009b2J\u202eb"
	line := NewReport(noon, &deciderv1.ReportRequest{Model: model}).Line()
	read, err := Parse(line)
	if err != nil || read.Model != model || !bytes.Contains(line, []byte(`"a\u009b2J\u202eb"`)) {
		t.Errorf("%q is read as %+v, %v", line, read, err)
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
