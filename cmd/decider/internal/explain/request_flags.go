package explain

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/retry-decider/decider/cmd/decider/internal/cli"
	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
	"github.com/retry-decider/decider/internal/yamldoc"
)

// requestFlags are the flags that give the fields of a request.
type requestFlags struct {
	// fields holds the value of each flag that is named like a field and has a single value.
	fields                   request
	headers, context, routes []string
	failedRoute              string
}

func (f *requestFlags) define(set *pflag.FlagSet) {
	r := &f.fields
	r.RemainingMs = new(uint32)
	set.Uint32Var(&r.Status, "status", 0, "the HTTP `STATUS`; leave it out if there was no response")
	set.StringVar(&r.Body, "body", "", "the response body as `TEXT`, or @FILE, or @- for standard input")
	set.StringVar(&r.Error, "error", "", "the transport or SDK error's `TEXT`")
	set.StringVar(&r.RetryAfter, "retry-after", "", "the Retry-After header's `VALUE`: seconds, a date, or 8515ms")
	set.StringArrayVarP(&f.headers, "header", "H", nil, "a response header, as `'NAME: VALUE'`; may be repeated")
	set.Uint32Var(&r.Attempt, "attempt", 1, "this is the `N`th failure of the call")
	set.StringVar(&r.History, "history", "", "the `HISTORY` from the call's previous decision")
	set.StringVar(&r.Provider, "provider", "", "the provider's `NAME` or host")
	set.StringVar(&r.Model, "model", "", "the model's `NAME`")
	set.StringArrayVar(&f.context, "context", nil, "an entry of the context, as `KEY=VALUE`; may be repeated")
	set.StringVar(&r.RequestId, "request-id", "", "the call's `ID`, which seeds the jitter")
	set.BoolVar(&r.OutputStarted, "output-started", false, "part of a stream has reached the application")
	set.BoolVar(&r.NonIdempotent, "non-idempotent", false, "running the call twice would do harm")
	set.BoolVar(&r.CircuitOpen, "circuit-open", false, "the caller's own breaker is open")
	set.Uint32Var(&r.Waiting, "waiting", 0, "`N` other calls of this client wait to retry")
	set.Uint32Var(&r.RecentAttempts, "recent-attempts", 0, "the client made `N` attempts in the last 10 s")
	set.Uint32Var(&r.RecentFailures, "recent-failures", 0, "`N` of those failed")
	set.Uint32Var(&r.ElapsedMs, "elapsed-ms", 0, "`MS` since the first attempt began")
	set.Uint32Var(r.RemainingMs, "remaining-ms", 0, "`MS` until the caller's deadline (default: no deadline)")
	set.StringArrayVar(&f.routes, "route", nil, "a route that the call may use, as `NAME[,KEY=VALUE]...` "+
		"with the keys "+strings.Join(routeKeys, ", ")+"; repeat it in order of preference")
	set.StringVar(&f.failedRoute, "failed-route", "", "the `NAME` of the route that failed (default: the first)")
}

// applyTo sets in req what the command line gives.
func (f *requestFlags) applyTo(cmd *cobra.Command, req *request) error {
	var err error
	f.fields.Body, err = valueOrFile(cmd, f.fields.Body)
	if err != nil {
		return err
	}
	req.Attempt = max(req.Attempt, 1)
	given := f.fields.ProtoReflect()
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		field := given.Descriptor().Fields().ByName(protoreflect.Name(strings.ReplaceAll(flag.Name, "-", "_")))
		if _, repeats := flag.Value.(pflag.SliceValue); field != nil && !repeats {
			req.ProtoReflect().Set(field, given.Get(field))
		}
	})

	for _, header := range f.headers {
		isHeader := addHeader(req, header)
		if !isHeader {
			return cli.Usagef("--header %q is not NAME: VALUE", header)
		}
	}
	for _, entry := range f.context {
		key, value, ok := strings.Cut(entry, "=")
		if !ok {
			return cli.Usagef("--context %q is not KEY=VALUE", entry)
		}
		if req.Context == nil {
			req.Context = map[string]string{}
		}
		req.Context[key] = value
	}
	if f.routes != nil {
		req.Routes = nil
	}
	for _, text := range f.routes {
		route, err := parseRoute(text, req)
		if err != nil {
			return cli.Usagef("--route %q: %w", text, err)
		}
		req.Routes = append(req.Routes, route)
	}
	req.Route = cmp.Or(f.failedRoute, req.Route)
	return nil
}

var routeKeys = []string{"provider", "model", "account", "contextTokens"}

// parseRoute reads "NAME,KEY=VALUE,...". A route has the provider and model of req, and an
// account of its own, unless it says otherwise.
func parseRoute(text string, req *request) (*deciderv1.Route, error) {
	parts := strings.Split(text, ",")
	name := strings.TrimPrefix(strings.TrimSpace(parts[0]), "name=")
	if name == "" || strings.Contains(name, "=") {
		return nil, fmt.Errorf("start with the route's name, as in spare,%s", parts[0])
	}
	route := &deciderv1.Route{Name: name, Provider: req.Provider, Model: req.Model, Account: name}
	for _, part := range parts[1:] {
		key, value, _ := strings.Cut(strings.TrimSpace(part), "=")
		switch key {
		case "provider":
			route.Provider = value
		case "model":
			route.Model = value
		case "account":
			route.Account = value
		case "contextTokens":
			tokens, err := strconv.ParseUint(value, 10, 32)
			if err != nil {
				return nil, fmt.Errorf("contextTokens must be a whole number, not %q", value)
			}
			route.ContextTokens = uint32(tokens)
		default:
			return nil, fmt.Errorf("unknown key %q; %s", key, yamldoc.Suggest(key, routeKeys))
		}
		if value == "" {
			return nil, fmt.Errorf("%s has no value; write %[1]s=VALUE", key)
		}
	}
	return route, nil
}

// inSameCall returns a failure that has the response of facts, and all else from call.
func inSameCall(call, facts *request) *request {
	failure := proto.CloneOf(call)
	failure.Status = facts.Status
	failure.Body = facts.Body
	failure.Error = facts.Error
	failure.RetryAfter = facts.RetryAfter
	failure.Headers = facts.Headers
	failure.OutputStarted = facts.OutputStarted
	return failure
}
