package series

import (
	"testing"

	"google.golang.org/protobuf/proto"

	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
)

func TestCallCarriesWhatAClientWould(t *testing.T) {
	failure := &deciderv1.DecideRequest{
		Status: 429, Attempt: 1, RemainingMs: new(uint32(9000)), Line: &deciderv1.LineState{},
		Routes: []*deciderv1.Route{{Name: "a", Model: "big"}, {Name: "b", Model: "small"}},
	}
	var call Call
	first := call.Request(failure)
	call.Retry(first, &deciderv1.DecideResponse{
		History: "one", Route: "b", DelayMs: 100,
		CloseLine: &deciderv1.LineClosure{HoldMs: 1000, DivertMs: 5000, Memory: "m"},
	})

	second := call.Request(failure)
	want := &deciderv1.DecideRequest{
		Status: 429, Attempt: 2, History: "one", Route: "b", Model: "small", ElapsedMs: 100,
		RemainingMs: new(uint32(8900)), Line: &deciderv1.LineState{},
		Routes: []*deciderv1.Route{{Name: "a", Model: "big", HoldMs: 900, ClosedMs: 4900}, {Name: "b", Model: "small"}},
	}
	if !proto.Equal(second, want) {
		t.Errorf("after a move:\n got %v\nwant %v", second, want)
	}

	heldMs := call.Retry(second, &deciderv1.DecideResponse{History: "two", Route: "a", DelayMs: 200})
	wantLine := &deciderv1.LineState{Memory: "m", SinceClosedMs: 1000, Admission: deciderv1.Admission_ADMISSION_SCOUT}
	if third := call.Request(failure); heldMs != 700 || !proto.Equal(third.Line, wantLine) {
		t.Errorf("back on a closed line: held for %d ms, and then %v", heldMs, third)
	}
}

func TestCallerWithNoHistorySendsNone(t *testing.T) {
	failure := &deciderv1.DecideRequest{Status: 503, Attempt: 3}
	var call Call
	call.Retry(call.Request(failure), &deciderv1.DecideResponse{History: "one"})
	if next := call.Request(failure); next.Attempt != 4 || next.History != "" {
		t.Errorf("got %v", next)
	}
}
