package retrydecider

import (
	"cmp"
	"context"
	"crypto/rand"
	"maps"
	"time"
)

// Options describe a call. Its deadline is the context's own.
type Options struct {
	// Provider is for the policy's `providers` and the counters. The default is the URL's host.
	Provider string
	// Model is for the policy's `models`. The default is the model that the request names.
	Model string
	// Context is what the policy's contextPolicies select on.
	Context map[string]string
	// RequestID seeds the jitter and joins log lines. The default is random, one for each call.
	RequestID string

	// NonIdempotent says that running the call twice would do harm. That is the default
	// for a POST that is no inference call and has no idempotency key, such as an upload.
	NonIdempotent bool
	// Idempotent says that such a POST is safe to run twice. NonIdempotent wins over it.
	Idempotent bool

	// Routes are the places that the call may go to, in order of preference.
	Routes []Route

	// WaitLimit is the time from the start of the call within which all its waits must end.
	// Unlike a context's deadline, it never cuts an attempt short. The default is no limit.
	WaitLimit time.Duration
	// StallTimeout fails an HTTP attempt that is silent for so long, before its response
	// or within it. The default is no limit, since models think for minutes.
	StallTimeout time.Duration
	// WholeStreams holds back the answer to an inference call until its end, or until it passes
	// [MaxWholeStream], so that a failure at any point is retried unseen.
	WholeStreams bool
	// Proxied says that the request is that of a reverse proxy's caller. A call whose own
	// key is refused then never moves to another route. A call whose last attempt got no
	// response ends with the provider's latest error response, if there was one.
	Proxied bool
}

// MaxWholeStream is the most that [Options.WholeStreams] holds back of one answer, in bytes.
const MaxWholeStream = 16 << 20

type optionsKey struct{}

// WithOptions returns a context whose calls have these options. Fields that are not
// set keep the values that ctx has.
func WithOptions(ctx context.Context, options Options) context.Context {
	return context.WithValue(ctx, optionsKey{}, optionsOf(ctx).merge(options))
}

func optionsOf(ctx context.Context) Options {
	options, _ := ctx.Value(optionsKey{}).(Options)
	return options
}

// merge returns o with each field that overrides sets.
func (o Options) merge(overrides Options) Options {
	if len(overrides.Context) > 0 {
		merged := maps.Collect(maps.All(o.Context))
		maps.Copy(merged, overrides.Context)
		o.Context = merged
	}
	if overrides.Routes != nil {
		o.Routes = overrides.Routes
	}
	o.Provider = cmp.Or(overrides.Provider, o.Provider)
	o.Model = cmp.Or(overrides.Model, o.Model)
	o.RequestID = cmp.Or(overrides.RequestID, o.RequestID)
	o.NonIdempotent = o.NonIdempotent || overrides.NonIdempotent
	o.Idempotent = o.Idempotent || overrides.Idempotent
	o.WaitLimit = cmp.Or(overrides.WaitLimit, o.WaitLimit)
	o.StallTimeout = cmp.Or(overrides.StallTimeout, o.StallTimeout)
	o.WholeStreams = o.WholeStreams || overrides.WholeStreams
	o.Proxied = o.Proxied || overrides.Proxied
	return o
}

func (d *Decider) options(ctx context.Context) Options {
	options := d.config.Defaults.merge(optionsOf(ctx))
	if options.RequestID == "" {
		options.RequestID = rand.Text()
	}
	return options
}
