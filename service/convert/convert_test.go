package convert

import (
	"reflect"
	"strings"
	"testing"

	"github.com/retry-decider/decider/decide"
	"github.com/retry-decider/decider/decide/classify"
	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
)

// Response converts enums by number, so the engine's and the API's must agree.
func TestEnumsAgree(t *testing.T) {
	for prefix, enum := range map[string]struct {
		engine []string
		api    map[int32]string
	}{
		"ACTION_":        {decide.ActionNames[:], deciderv1.Action_name},
		"REASON_":        {decide.ReasonNames[:], deciderv1.Reason_name},
		"FAILURE_CLASS_": {classify.ClassNames[:], deciderv1.FailureClass_name},
		"SCOPE_":         {classify.ScopeNames[:], deciderv1.Scope_name},
		"ADVICE_":        {classify.AdviceNames[:], deciderv1.Advice_name},
	} {
		if len(enum.engine) != len(enum.api) {
			t.Errorf("%s: %d values in the engine, %d in the API", prefix, len(enum.engine), len(enum.api))
		}
		for i, name := range enum.engine[1:] {
			if got := enum.api[int32(i+1)]; got != prefix+strings.ToUpper(name) {
				t.Errorf("%s is %s in the API", name, got)
			}
		}
	}
}

func TestEveryFieldReachesTheEngine(t *testing.T) {
	in, err := ParseRequest([]byte(`{"status":1,"body":"b","retry_after":"r","attempt":2,
		"context":{"c":"1"},"headers":{"h":"1"},
		"error":"e","requestId":"i","provider":"p","model":"m","elapsedMs":3,"remainingMs":4,
		"outputStarted":true,"nonIdempotent":true,
		"circuitOpen":true,"waiting":5,"recentAttempts":6,"recentFailures":7,"explain":true,"history":"h","route":"n",
		"line":{"memory":"m","waiting":1,"failedBefore":[2],"sentBefore":3,"sinceClosedMs":4,"closedMs":5,
			"admission":"ADMISSION_PACED","underWay":true,"attemptMs":6},
		"routes":[{"name":"n","provider":"p","model":"m","account":"a","closedMs":1,"contextTokens":2,
			"holdMs":3,"origin":"o","callersKey":true}]}`))
	if err != nil {
		t.Fatal(err)
	}
	want := decide.Request{
		Status: 1, Body: "b", RetryAfter: "r", Attempt: 2,
		Context: map[string]string{"c": "1"}, Headers: map[string]string{"h": "1"},
		Error: "e", RequestID: "i", Provider: "p", Model: "m", ElapsedMs: 3, RemainingMs: new(uint32(4)),
		OutputStarted: true, NonIdempotent: true, CircuitOpen: true, Waiting: 5, RecentAttempts: 6, RecentFailures: 7,
		Explain: true, History: "h", Route: "n",
		Line: &decide.LineState{
			Memory: "m", Waiting: 1, FailedBefore: []uint32{2}, SentBefore: 3, SinceClosedMs: 4, ClosedMs: 5,
			Admission: decide.AdmittedPaced, UnderWay: true, AttemptMs: 6,
		},
		Routes: []decide.Route{{
			Name: "n", Provider: "p", Model: "m", Account: "a", ClosedMs: 1, ContextTokens: 2,
			HoldMs: 3, Origin: "o", CallersKey: true,
		}},
	}
	got := Request(in)
	apiFields := in.ProtoReflect().Descriptor().Fields().Len()
	if !reflect.DeepEqual(got, want) || reflect.TypeOf(got).NumField() != apiFields {
		t.Errorf("got %+v", got)
	}
}

func TestBodyCutInsideACharacter(t *testing.T) {
	in, err := ParseRequest([]byte(`{"body": "\ud83d\udd25 \\ud83d \ud83d", "error": "a` + "\xe4\xbd" + `"}`))
	if err != nil || in.Body != "🔥 \\ud83d \uFFFD" || in.Error != "a\uFFFD" {
		t.Errorf("got %v, %v", in, err)
	}
}

func TestBadJSONNamesTheField(t *testing.T) {
	for text, want := range map[string]string{
		`{"context": {"isStreaming": true}}`: "context or headers must be in quotes",
		`{"attempt": -1}`:                    "attempt",
		`{"atempt": 1}`:                      `unknown field "atempt"`,
	} {
		if _, err := ParseRequest([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
