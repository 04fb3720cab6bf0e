// Package check is the command "decider check".
// It finds the errors and likely mistakes in a policy.
package check

import (
	"errors"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/retry-decider/decider/cmd/decider/internal/cli"
	"github.com/retry-decider/decider/cmd/decider/internal/textout"
	"github.com/retry-decider/decider/decide/lint"
	"github.com/retry-decider/decider/decide/policy"
	"github.com/retry-decider/decider/internal/humanize"
	"github.com/retry-decider/decider/service/policyfile"
)

// Command returns the command "decider check".
func Command() *cobra.Command {
	var out cli.Output
	var strict bool
	cmd := &cobra.Command{
		Use:   "check FILE",
		Short: "Find the errors and likely mistakes in a policy or a routes file",
		Long: `Load a policy as serve would. Print each error or warning with its position and a
remedy, and each group's attempts and longest total wait. A file with the key
"routes" is read as the proxy would, and its routes are listed.

The exit status is 1 if there is an error or, under --strict, a warning.`,
		Example: `  decider check policy.yaml
  decider check --strict policy.yaml     # in CI
  decider check ~/.dsh/settings.yaml
  decider check routes.yaml`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cobra.FixedCompletions(cli.PolicyExtensions, cobra.ShellCompDirectiveFilterFileExt),
		RunE: func(cmd *cobra.Command, args []string) error {
			if args[0] == "" {
				return cli.Usagef("the file's name is empty")
			}
			if data, isRoutes := readIfRoutes(args[0]); isRoutes {
				return checkRoutes(cmd, &out, args[0], data, strict)
			}
			result := checkResult{File: args[0], Errors: policy.Problems{}, Warnings: policy.Problems{}, Groups: []Schedule{}}
			if p, err := policyfile.Load(args[0]); err == nil {
				result.Version, result.Groups = p.Version(), Schedules(p.File())
				result.Warnings = append(result.Warnings, lint.Check(p.File(), time.Now())...)
			} else if !out.JSON || !errors.As(err, &result.Errors) {
				return err
			}
			result.OK = len(result.Errors) == 0 && (!strict || len(result.Warnings) == 0)
			return out.Show(cmd, result, result.write, !result.OK)
		},
	}
	cmd.Flags().BoolVar(&strict, "strict", false, "fail on warnings too")
	out.AddFlag(cmd)
	return cmd
}

type checkResult struct {
	File     string          `json:"file"`
	OK       bool            `json:"ok"`
	Version  string          `json:"version,omitempty"`
	Errors   policy.Problems `json:"errors"`
	Warnings policy.Problems `json:"warnings"`
	Groups   []Schedule      `json:"groups"`
}

func (r checkResult) write(p *textout.Printer) {
	table := textout.NewTable("Group", ">Attempts", "Waits before jitter", ">Worst total", ">With hints")
	for _, s := range r.Groups {
		var waits []string
		for _, ms := range s.WaitsMs {
			waits = append(waits, humanize.Duration(ms))
		}
		if int64(s.Attempts)-1 > int64(len(waits)) {
			waits = append(waits, "...")
		}
		style := textout.Normal
		if s.Builtin {
			style = textout.Faint
		}
		table.Add(style, s.Group, bounded(s.Attempts, textout.Number), strings.Join(waits, " "), bounded(s.WorstMs, humanize.Duration), bounded(s.HintedMs, humanize.Duration))
	}
	p.Table(table)
	p.Gap()
	for _, w := range r.Warnings {
		p.Linef(textout.Warning, "%s:%d:%d: warning: %s", w.File, w.Line, w.Column, w.Message)
	}
	if len(r.Warnings) == 0 {
		p.Linef(textout.Good, "%s: ok, version %s", r.File, r.Version)
	} else {
		p.Linef(textout.Strong, "%s: loads with %s, version %s", r.File, textout.Count(len(r.Warnings), "warning"), r.Version)
	}
}

func bounded(b Bound, word func(int64) string) string {
	if b == policy.Unlimited {
		return "unlimited"
	}
	return word(int64(b))
}
