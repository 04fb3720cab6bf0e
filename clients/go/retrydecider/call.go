package retrydecider

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/retry-decider/decider/clients/go/line"
	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
)

// call is the state of one call over its attempts.
type call struct {
	*Decider
	Attempt
	ctx   context.Context
	began time.Time

	// destinations are where the call may go, in order of preference. There is at least one.
	destinations []destination
	current      int
	canMove      bool // the decider is told of the destinations, as routes
	usesLines    bool
	ticket       *ticket // nil unless usesLines

	oneShot bool // there can be no second attempt
	// sdkTimeout says that the context's deadline is an SDK's limit on one of its own attempts.
	sdkTimeout bool

	wasHeld bool // in a line, before any attempt so far
	history string
	retried *deciderv1.ReportRequest // the retry under way, if the decider ordered it
}

func (d *Decider) newCall(ctx context.Context) *call {
	return &call{Decider: d, Attempt: Attempt{Options: d.options(ctx)}, ctx: ctx, began: time.Now()}
}

// work is what a call retries. It holds the outcome of its latest attempt.
type work interface {
	// attempt tries once, at the call's current destination. It returns nil on a success.
	attempt() *Failure
	// keep makes the latest attempt's outcome the one that the application gets if the call fails.
	keep()
	// release frees what the latest attempt still holds open. An outcome that was kept stays readable.
	release()
}

// run makes attempts until one succeeds, which gives neither result, or the call
// fails, which gives the decision. An error means that the call was cancelled or never began.
func (c *call) run(w work) (*Decision, error) {
	if c.usesLines {
		c.ticket = c.lines.newTicket(c.destinations, line.Call{
			Began: c.began, Deadline: c.waitDeadline(), Context: c.Context,
		})
		defer c.ticket.close()
	}
	var decision Decision
	keptFrom := -1 // the destination that gave the outcome that is kept
	for c.Number = 1; ; c.Number++ {
		if err := c.awaitTurn(decision); err != nil {
			return c.interrupted(decision, err)
		}
		refusal := c.beforeRequest()
		if refusal != nil && c.Number == 1 {
			return nil, refusal
		}
		if refusal != nil {
			const message = "the BeforeRequest hook refused the retry"
			return new(refuse(decision, deciderv1.Reason_REASON_CIRCUIT_OPEN, message)), nil
		}

		failure := w.attempt()
		if failure == nil {
			c.succeeded()
			return nil, nil
		}
		var err error
		decision, err = c.failed(failure)
		if err != nil {
			w.release()
			return nil, err
		}

		// A decision of the client's own cannot compare routes' errors, so it replaces only the same route's.
		ownDecision := decision.PolicyVersion == ""
		keep := !c.canMove || keptFrom < 0 || decision.KeepError || (ownDecision && keptFrom == c.current)
		if keep {
			w.keep()
			keptFrom = c.current
		}
		// The outcome that ends the call stays open, so that the application can read all of it.
		if decision.Retry() || !keep {
			w.release()
		}
		if !decision.Retry() {
			return &decision, nil
		}
		if err := c.sleep(decision); err != nil {
			return c.interrupted(decision, err)
		}
	}
}

// ErrStopping is a cause with which to cancel a call's context, for a program that is shutting down. A call that
// is waiting to retry then ends with the provider's error, as one that ran out of time does.
var ErrStopping = errors.New("the program is stopping")

// interrupted gives the result of a call whose context ended during a wait. previous is the latest decision, if any.
func (c *call) interrupted(previous Decision, err error) (*Decision, error) {
	if !previous.Retry() || !errors.Is(context.Cause(c.ctx), ErrStopping) {
		return nil, err
	}
	decision := refuse(previous, deciderv1.Reason_REASON_DEADLINE, "shut down while the call waited to retry")
	decision.CallerMayRetry = true
	return &decision, nil
}

// waitDeadline returns when the call's waits must be over, or zero if there is no limit.
func (c *call) waitDeadline() time.Time {
	deadline, _ := c.ctx.Deadline()
	if c.limitedByOption() {
		return c.began.Add(c.WaitLimit)
	}
	return deadline
}

// limitedByOption reports whether WaitLimit ends before the context does.
func (c *call) limitedByOption() bool {
	deadline, hasDeadline := c.ctx.Deadline()
	return c.WaitLimit != 0 && (!hasDeadline || c.began.Add(c.WaitLimit).Before(deadline))
}

// awaitTurn chooses the next attempt's destination, and waits until its line lets the call go.
// previous is the decision that ordered the attempt, which is empty before the first.
func (c *call) awaitTurn(previous Decision) (err error) {
	candidates := c.candidates(previous)
	chosen := candidates[0]
	switch {
	case !c.usesLines:
	case previous.GetSkipLine():
		c.ticket.skip(chosen)
	default:
		chosen, err = c.ticket.wait(c.ctx, candidates, c.held)
	}
	c.moveTo(chosen)
	return err
}

// candidates returns the destinations that the next attempt may take, the best first.
func (c *call) candidates(previous Decision) []int {
	if previous.DecideResponse == nil {
		all := make([]int, len(c.destinations))
		for i := range all {
			all[i] = i
		}
		return all
	}
	named := c.indexesOf(append([]string{previous.Route}, previous.FallbackRoutes...))
	if len(named) == 0 {
		return []int{c.current}
	}
	return named
}

// indexesOf finds destinations by their routes' names. It leaves out names that the call did not offer.
func (c *call) indexesOf(names []string) (indexes []int) {
	for _, name := range names {
		i := slices.IndexFunc(c.destinations, func(d destination) bool { return d.route.Name == name })
		if i >= 0 {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

func (c *call) moveTo(index int) {
	to := &c.destinations[index]
	c.current, c.Route, c.Provider, c.Model = index, to.route, to.provider, to.model
}

func (c *call) held(destination int) {
	c.moveTo(destination)
	c.logWait("held in line, since the provider is refusing calls")
	if !c.wasHeld {
		c.wasHeld = true
		c.onHeld()
	}
}

func (c *call) succeeded() {
	if c.usesLines {
		c.ticket.succeeded()
	}
	c.count(true)
	c.onSuccess()
}

// sleep waits out a retry's delay.
func (c *call) sleep(decision Decision) error {
	details := []any{
		"class", decision.FailureClass.String(), "delay", decision.Delay(),
		"reason", decision.Reason.String(), "stand_in", decision.StandIn,
	}
	next := c.candidates(decision)[0]
	if next != c.current {
		details = append(details, "next_route", decision.Route)
	}
	c.logWait("waiting to retry", details...)

	waiting := &c.counters.Of(c.Provider).Waiting
	waiting.Add(1)
	if c.usesLines {
		c.ticket.addSleeping(next, 1)
	}
	c.onRetryScheduled(decision)
	select {
	case <-time.After(decision.Delay()):
	case <-c.ctx.Done():
	}
	waiting.Add(-1)
	if c.usesLines {
		c.ticket.addSleeping(next, -1)
	}

	if err := c.ctx.Err(); err != nil {
		return err
	}
	c.onRetryStarted(decision)
	c.Resume = decision.Resume
	return nil
}

func (c *call) logWait(message string, details ...any) {
	subject := []any{"request_id", clip(c.RequestID, maxName), "provider", c.Provider, "attempt", c.Number}
	if c.Route.Name != "" {
		subject = append(subject, "route", c.Route.Name)
	}
	onOwnStack(func() { c.log().InfoContext(c.ctx, message, append(subject, details...)...) })
}
