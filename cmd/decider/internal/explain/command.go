package explain

import (
	"maps"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/retry-decider/decider/cmd/decider/internal/cli"
	"github.com/retry-decider/decider/cmd/decider/internal/textout"
	"github.com/retry-decider/decider/decide"
	"github.com/retry-decider/decider/service/convert"
	"github.com/retry-decider/decider/service/policyfile"
)

type explainFlags struct {
	cli.Output
	policyPath       string
	request          decide.Request
	remainingMs      uint32
	headers, context []string
}

// Command returns the command "decider explain".
func Command() *cobra.Command {
	var f explainFlags
	cmd := &cobra.Command{
		Use:   "explain [FILE]",
		Short: "Show how one failure is decided, step by step",
		Long: `Show what a failure is, which group takes it, where each setting comes from, and every
attempt of a call that keeps failing that way.

Give the failure by flags, or in FILE or on standard input as the output of "curl -si"
or a DecideRequest in JSON. Flags are laid over the input. Standard input is read if
FILE is -, or if none of --status, --body and --error is given.`,
		Example: `  decider explain --status 429 --retry-after 8
  decider explain --policy policy.yaml --status 500 --body @error.json --context priority=high
  decider explain --error 'read: connection reset by peer' --output-started
  curl -sSi "$URL" -d @request.json 2>&1 | decider explain --policy policy.yaml`,
		Args: cobra.MaximumNArgs(1),
		RunE: f.run,
	}
	cli.AddPolicyFlag(cmd, &f.policyPath, "use the policy in `FILE` (default: the built-in policy)")
	flags := cmd.Flags()
	flags.SortFlags = false
	bindRequest(flags, &f.request)
	flags.Uint32Var(&f.remainingMs, "remaining-ms", 0, "`MS` until the caller's deadline (default: no deadline)")
	flags.StringArrayVarP(&f.headers, "header", "H", nil, "a response header, as `'NAME: VALUE'`; may be repeated")
	flags.StringArrayVar(&f.context, "context", nil, "an entry of the context, as `KEY=VALUE`; may be repeated")
	f.AddFlag(cmd)
	return cmd
}

// bindRequest defines the flags that are fields of r, with r's values as their defaults.
func bindRequest(flags *pflag.FlagSet, r *decide.Request) {
	flags.Uint32Var(&r.Status, "status", r.Status, "the HTTP `STATUS`; leave it out if there was no response")
	flags.StringVar(&r.Body, "body", r.Body, "the response body as `TEXT`, or @FILE, or @- for standard input")
	flags.StringVar(&r.Error, "error", r.Error, "the transport or SDK error's `TEXT`")
	flags.StringVar(&r.RetryAfter, "retry-after", r.RetryAfter, "the Retry-After header's `VALUE`: seconds, a date, or 8515ms")
	flags.Uint32Var(&r.Attempt, "attempt", max(r.Attempt, 1), "this is the `N`th failure of the call")
	flags.StringVar(&r.Provider, "provider", r.Provider, "the provider's `NAME` or host")
	flags.StringVar(&r.Model, "model", r.Model, "the model's `NAME`")
	flags.StringVar(&r.RequestID, "request-id", r.RequestID, "the call's `ID`, which seeds the jitter")
	flags.BoolVar(&r.OutputStarted, "output-started", r.OutputStarted, "part of a stream has reached the application")
	flags.BoolVar(&r.NonIdempotent, "non-idempotent", r.NonIdempotent, "running the call twice would do harm")
	flags.BoolVar(&r.CircuitOpen, "circuit-open", r.CircuitOpen, "the caller's own breaker is open")
	flags.Uint32Var(&r.Waiting, "waiting", r.Waiting, "`N` other calls of this client wait to retry")
	flags.Uint32Var(&r.RecentAttempts, "recent-attempts", r.RecentAttempts, "the client made `N` attempts in the last 10 s")
	flags.Uint32Var(&r.RecentFailures, "recent-failures", r.RecentFailures, "`N` of those failed")
	flags.Uint32Var(&r.ElapsedMs, "elapsed-ms", r.ElapsedMs, "`MS` since the first attempt began")
}

func (f *explainFlags) run(cmd *cobra.Command, args []string) error {
	p, err := policyfile.Load(f.policyPath)
	if err != nil {
		return err
	}
	req, err := readFailure(cmd, args)
	if err != nil {
		return err
	}
	if err := f.layOver(cmd, &req); err != nil {
		return err
	}
	e, err := Explain(p, req, time.Now())
	if err != nil {
		return cli.Usage(err)
	}
	decision, err := convert.MarshalJSON(convert.Response(&e.Decision))
	if err != nil {
		return err
	}
	return f.Show(cmd, explainResult{decision, e.Timeline}, func(p *textout.Printer) { writeExplanation(p, e) }, false)
}

// readFailure reads the failure in the file or on standard input, if one is meant.
func readFailure(cmd *cobra.Command, args []string) (decide.Request, error) {
	errNone := cli.Usagef(`give a failure: --status, --error, or the output of "curl -si" on standard input`)
	switch changed := cmd.Flags().Changed; {
	case len(args) > 0:
	case changed("status") || changed("body") || changed("error"):
		return decide.Request{}, nil
	case textout.IsTerminal(cmd.InOrStdin()):
		return decide.Request{}, errNone
	default:
		args = []string{"-"}
	}
	text, err := readText(cmd, args[0])
	if err != nil {
		return decide.Request{}, err
	}
	if strings.TrimSpace(text) == "" {
		return decide.Request{}, errNone
	}
	return Parse(text)
}

func readText(cmd *cobra.Command, path string) (string, error) {
	in, err := cli.OpenInput(cmd, path)
	if err != nil {
		return "", err
	}
	defer in.Close()
	return ReadText(in)
}

// layOver sets in req what the command line gives.
func (f *explainFlags) layOver(cmd *cobra.Command, req *decide.Request) (err error) {
	fields := pflag.NewFlagSet("", pflag.ContinueOnError)
	bindRequest(fields, req)
	cmd.Flags().Visit(func(flag *pflag.Flag) { _ = fields.Set(flag.Name, flag.Value.String()) }) // fails for the other flags
	if cmd.Flags().Changed("remaining-ms") {
		req.RemainingMs = &f.remainingMs
	}
	for _, header := range f.headers {
		if !AddHeader(req, header) {
			return cli.Usagef("--header %q is not NAME: VALUE", header)
		}
	}
	context := map[string]string{}
	maps.Copy(context, req.Context)
	for _, entry := range f.context {
		key, value, ok := strings.Cut(entry, "=")
		if !ok {
			return cli.Usagef("--context %q is not KEY=VALUE", entry)
		}
		context[key] = value
	}
	req.Context = context
	if path, isFile := strings.CutPrefix(f.request.Body, "@"); isFile {
		req.Body, err = readText(cmd, path)
	}
	return err
}
