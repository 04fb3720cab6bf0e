package policy

import (
	"strings"
	"testing"

	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
)

func TestPolicyStatusStaysText(t *testing.T) {
	got := describePolicyStatus(&deciderv1.GetPolicyResponse{Source: "a\x1b[2J.yaml", LastError: "one\ntwo\r"})
	escaped := !strings.ContainsAny(got, "\x1b\r") && strings.Contains(got, `a\x1b[2J.yaml`)
	if !escaped || !strings.Contains(got, "error    one\nerror    two") {
		t.Errorf("got %q", got)
	}
}
