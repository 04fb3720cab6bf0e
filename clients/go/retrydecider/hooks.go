package retrydecider

import "context"

// Hooks follow a call. They run on the caller's goroutine, and any may be nil.
// A panic in one is logged, and the call goes on.
type Hooks struct {
	// BeforeRequest runs before each attempt. An error stops the call: the
	// application gets that error or, before a retry, the provider's last one.
	BeforeRequest func(context.Context, Attempt) error
	// OnError runs after each failed attempt, before the decider is asked.
	// It may change the failure, such as by setting CircuitOpen.
	OnError func(context.Context, Attempt, *Failure)
	// OnSuccess runs after an attempt succeeds: for a stream, at its first output.
	OnSuccess func(context.Context, Attempt)
	// OnRetryScheduled runs before the wait, with the attempt that failed.
	OnRetryScheduled func(context.Context, Attempt, Decision)
	// OnRetryStarted runs after the wait, with the same arguments.
	OnRetryStarted func(context.Context, Attempt, Decision)
}

// Attempt is one try at a call.
type Attempt struct {
	// Options are the call's. A model that only the request names is filled in at the first failure.
	Options
	// Number is 1 for the first attempt.
	Number int
	// Resume tells the function given to [Retry] to continue from the last token.
	Resume bool
	// OutputStarted is for that function to set once it has shown part of a stream;
	// a stream through the HTTP layer sets it too. The call is then retried only if
	// the policy allows a resume or a restart.
	OutputStarted bool
}

// hook runs a hook, if it is set, and keeps its panic from hiding the provider's error.
func (c *call) hook(set bool, run func()) {
	if !set {
		return
	}
	defer func() {
		if value := recover(); value != nil {
			c.log().ErrorContext(c.ctx, "a retry hook panicked", "request_id", c.RequestID, "panic", value)
		}
	}()
	run()
}
