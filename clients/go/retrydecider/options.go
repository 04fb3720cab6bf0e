package retrydecider

import (
	"cmp"
	"context"
	"crypto/rand"
	"maps"
)

// Options describe a call to the decider. The deadline is the context's own.
type Options struct {
	// Provider is for the policy's `providers` and the counters. The default is the URL's host.
	Provider string
	// Model is for the policy's `models`. The default is the model that the request names.
	Model string
	// Context is what the policy's contextPolicies select on.
	Context map[string]string
	// RequestID seeds the jitter and joins log lines. The default is random, one for each call.
	RequestID string
	// NonIdempotent says that running the call twice would do harm.
	NonIdempotent bool
}

type optionsKey struct{}

// WithOptions returns a context whose calls have these options, laid over any that ctx has.
func WithOptions(ctx context.Context, options Options) context.Context {
	return context.WithValue(ctx, optionsKey{}, optionsOf(ctx).overlay(options))
}

func optionsOf(ctx context.Context) Options {
	options, _ := ctx.Value(optionsKey{}).(Options)
	return options
}

func (o Options) overlay(top Options) Options {
	if len(top.Context) > 0 {
		merged := maps.Collect(maps.All(o.Context))
		maps.Copy(merged, top.Context)
		o.Context = merged
	}
	o.Provider = cmp.Or(top.Provider, o.Provider)
	o.Model = cmp.Or(top.Model, o.Model)
	o.RequestID = cmp.Or(top.RequestID, o.RequestID)
	o.NonIdempotent = o.NonIdempotent || top.NonIdempotent
	return o
}

func (d *Decider) options(ctx context.Context) Options {
	options := d.config.Defaults.overlay(optionsOf(ctx))
	if options.RequestID == "" {
		options.RequestID = rand.Text()
	}
	return options
}
