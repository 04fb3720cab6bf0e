package main

import (
	"fmt"
	"time"

	"github.com/retry-decider/decider/decide"
	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
	"github.com/retry-decider/decider/service/convert"
)

func overloaded() *deciderv1.DecideRequest {
	return &deciderv1.DecideRequest{
		Status: 529, Attempt: 1, RequestId: "6f1c2d0e-8a47-4b5e-9c31-2f7d90ab34e6",
		Provider: "provider-0.example.com", Model: "model-0",
		Body: `{"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}`,
	}
}

// withHistoryAndRoutes is the fourth failure of a call that has ten routes, and has left one.
func withHistoryAndRoutes() *deciderv1.DecideRequest {
	in := overloaded()
	in.Line = &deciderv1.LineState{}
	for i := range 10 {
		in.Routes = append(in.Routes, &deciderv1.Route{
			Name: fmt.Sprint("route-", i), Account: fmt.Sprint("a", i), ContextTokens: 200_000,
			Provider: fmt.Sprintf("provider-%d.example.com", i), Model: fmt.Sprint("model-", i),
		})
	}
	for in.Attempt < 4 {
		out := must(convert.Decide(decide.Builtin(), in, time.Now()))
		in.History, in.Route = out.History, out.Route
		in.Attempt++
	}
	return in
}

// closingALine is a rate limit that a crowd of calls has met.
func closingALine() *deciderv1.DecideRequest {
	in := overloaded()
	in.Status, in.RetryAfter = 429, "8"
	in.Body = `{"type":"error","error":{"type":"rate_limit_error","message":"Too many requests per minute"}}`
	in.Line = &deciderv1.LineState{Waiting: 20, FailedBefore: []uint32{1, 2, 3, 4, 5, 6}, SentBefore: 90, AttemptMs: 80}
	return in
}

// policyOf writes a policy of n groups with the given matches, and a last one.
func policyOf(n int, match func(int) string, last string) []byte {
	return fmt.Appendf(groupsOf("", n, match), "    - {name: last, match: %s}\n", last)
}

func groupsOf(settings string, n int, match func(int) string) []byte {
	text := []byte("retry:\n" + settings + "  errorPolicies:\n")
	for i := range n {
		text = fmt.Appendf(text, "    - {name: g%d, match: %s, policy: {maxRetries: 3}}\n", i, match(i))
	}
	return text
}

// regexPolicy puts 1,000 groups, each with its own regex, before the built-in ones.
func regexPolicy() *decide.Policy {
	shapes := []string{
		`shard %d is unavailable`,
		`(?i)tenant %d .*quota`,
		`(?i)(worker|replica)-%d (crashed|restarting)`,
		`\bE%d: [a-z]+ limit exceeded`,
	}
	return must(decide.Load("regexes", groupsOf("  extends: builtin\n", 1000, func(i int) string {
		return "{errorRegex: '" + fmt.Sprintf(shapes[i%len(shapes)], i) + "'}"
	})))
}
