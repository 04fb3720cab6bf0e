package retrydecider

import "context"

// Hooks follow a call. They run on the caller's goroutine, and any may be nil.
// A panic in one is logged, and the call goes on.
type Hooks struct {
	// OnHeld runs the first time that a call has to wait in line, because the provider is
	// refusing calls like it. BeforeRequest follows when the wait is over.
	OnHeld func(context.Context, Attempt)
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
	// Options are the call's, with the Provider and Model of this attempt filled in.
	Options
	// Number is 1 for the first attempt.
	Number int
	// Route is where this attempt goes. It is empty if the call has no routes.
	Route Route
	// Resume tells the function given to [Retry] to continue from the last token.
	Resume bool
	// OutputStarted is for that function to set once it has shown part of a stream;
	// a stream through the HTTP layer sets it too. The call is then retried only if
	// the policy allows a resume or a restart.
	OutputStarted bool
}

func (c *call) onHeld() {
	if hook := c.config.Hooks.OnHeld; hook != nil {
		defer c.recoverHook()
		hook(c.ctx, c.Attempt)
	}
}

func (c *call) beforeRequest() error {
	if hook := c.config.Hooks.BeforeRequest; hook != nil {
		defer c.recoverHook()
		return hook(c.ctx, c.Attempt)
	}
	return nil
}

func (c *call) onError(failure *Failure) {
	if hook := c.config.Hooks.OnError; hook != nil {
		defer c.recoverHook()
		hook(c.ctx, c.Attempt, failure)
	}
}

func (c *call) onSuccess() {
	if hook := c.config.Hooks.OnSuccess; hook != nil {
		defer c.recoverHook()
		hook(c.ctx, c.Attempt)
	}
}

func (c *call) onRetryScheduled(decision Decision) {
	if hook := c.config.Hooks.OnRetryScheduled; hook != nil {
		defer c.recoverHook()
		hook(c.ctx, c.Attempt, decision)
	}
}

func (c *call) onRetryStarted(decision Decision) {
	if hook := c.config.Hooks.OnRetryStarted; hook != nil {
		defer c.recoverHook()
		hook(c.ctx, c.Attempt, decision)
	}
}

// recoverHook keeps a hook's panic from hiding the provider's error.
func (c *call) recoverHook() {
	if value := recover(); value != nil {
		c.log().ErrorContext(c.ctx, "a retry hook panicked", "request_id", c.RequestID, "panic", value)
	}
}
