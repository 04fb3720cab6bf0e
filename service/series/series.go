// Package series follows one call through a series of failures, in virtual time. It
// carries from each decision to the next request what a client would: the attempt, the
// history, the time that has passed, the route, and the state of the lines.
package series

import (
	"cmp"
	"math"

	"google.golang.org/protobuf/proto"

	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
)

// Call is a call whose every attempt fails at once. The zero value has not been retried yet.
type Call struct {
	retries  uint32
	waitedMs int64
	history  string
	route    string
	closures map[string]closure // the latest of each line, by the name of its route
}

// closure is a decision's closing of a line. Its times count as [Call.WaitedMs] does.
type closure struct {
	startMs     int64
	holdEndMs   int64
	divertEndMs int64 // the end of the route's cool-down
	memory      string
}

// WaitedMs returns how long the call has waited in all.
func (c *Call) WaitedMs() int64 { return c.waitedMs }

// Request returns the request about the call's next attempt. failure holds the facts
// of that attempt, and the call's own facts as they were at the start of the series.
func (c *Call) Request(failure *deciderv1.DecideRequest) *deciderv1.DecideRequest {
	req := proto.CloneOf(failure)
	if c.retries > 0 {
		req.Attempt = saturate(int64(req.Attempt) + int64(c.retries))
		req.Route = c.route
		req.ElapsedMs = saturate(int64(req.ElapsedMs) + c.waitedMs)
	}
	if c.retries > 0 && keepsHistory(failure) {
		req.History = c.history
	}
	if req.RemainingMs != nil {
		req.RemainingMs = new(saturate(int64(*req.RemainingMs) - c.waitedMs))
	}
	for _, route := range req.Routes {
		closed := c.closures[route.Name]
		route.HoldMs = saturate(max(int64(route.HoldMs), closed.holdEndMs) - c.waitedMs)
		route.ClosedMs = saturate(max(int64(route.ClosedMs), closed.holdEndMs, closed.divertEndMs) - c.waitedMs)
		if route.Name == RouteOf(req) {
			req.Provider, req.Model = cmp.Or(route.Provider, req.Provider), cmp.Or(route.Model, req.Model)
		}
	}
	if closed, ok := c.closures[RouteOf(req)]; ok && req.Line != nil {
		req.Line = c.stateAfter(closed, req.Line)
	}
	return req
}

// keepsHistory reports whether the caller that starts a series so sends the history back.
// One that is past its first attempt and still has none does not, unless routes need it.
func keepsHistory(start *deciderv1.DecideRequest) bool {
	return start.Attempt == 1 || start.History != "" || len(start.Routes) > 0
}

// stateAfter returns the state of a line that the call has closed, and then tried again.
func (c *Call) stateAfter(closed closure, given *deciderv1.LineState) *deciderv1.LineState {
	state := &deciderv1.LineState{
		Memory:        closed.memory,
		Waiting:       given.Waiting,
		SinceClosedMs: saturate(max(1, c.waitedMs-closed.startMs)),
		ClosedMs:      saturate(closed.holdEndMs - c.waitedMs),
		Admission:     deciderv1.Admission_ADMISSION_SCOUT,
		AttemptMs:     given.AttemptMs,
	}
	if state.ClosedMs > 0 {
		state.Admission = deciderv1.Admission_ADMISSION_EARLY
	}
	return state
}

// Retry obeys the decision to retry req. It returns how long the call then waits for
// its line to open, beyond the decision's delay.
func (c *Call) Retry(req *deciderv1.DecideRequest, decision *deciderv1.DecideResponse) (heldMs int64) {
	if closeLine := decision.CloseLine; closeLine != nil {
		if c.closures == nil {
			c.closures = map[string]closure{}
		}
		closed := closure{
			startMs:     c.waitedMs,
			holdEndMs:   c.waitedMs + int64(closeLine.HoldMs),
			divertEndMs: c.waitedMs + int64(closeLine.DivertMs),
			memory:      closeLine.Memory,
		}
		c.closures[RouteOf(req)] = closed
		for _, name := range closeLine.OtherRoutes {
			c.closures[name] = closed
		}
	}
	c.retries++
	c.history, c.route = decision.History, decision.Route
	c.waitedMs += int64(decision.DelayMs)
	if !decision.SkipLine {
		heldMs = max(0, c.closures[c.route].holdEndMs-c.waitedMs)
	}
	c.waitedMs += heldMs
	return heldMs
}

// RouteOf returns the name of the route that failed, or "" if req has no routes.
func RouteOf(req *deciderv1.DecideRequest) string {
	if len(req.Routes) == 0 {
		return ""
	}
	return cmp.Or(req.Route, req.Routes[0].Name)
}

func saturate(n int64) uint32 { return uint32(min(max(n, 0), math.MaxUint32)) }
