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

type policyResult struct {
	File     string          `json:"file"`
	OK       bool            `json:"ok"`
	Version  string          `json:"version,omitempty"`
	Errors   policy.Problems `json:"errors"`
	Warnings policy.Problems `json:"warnings"`
	Groups   []schedule      `json:"groups"`
	// TotalAttempts bounds a call whose failures fall into several groups.
	TotalAttempts bound `json:"totalAttempts,omitempty"`
}

func checkPolicy(cmd *cobra.Command, out *cli.Output, path string, strict bool) error {
	// No list is nil, so that JSON has an empty one.
	result := policyResult{File: path, Errors: policy.Problems{}, Warnings: policy.Problems{}, Groups: []schedule{}}
	p, err := policyfile.Load(path)
	switch {
	case err == nil:
		result.Version = p.Version()
		result.Groups = schedules(p.File())
		result.TotalAttempts = attempts(p.File().Base.MaxRetries.Value)
		result.Warnings = append(result.Warnings, lint.Check(p.File(), time.Now())...)
		result.OK = !strict || len(result.Warnings) == 0
	case out.JSON && errors.As(err, &result.Errors):
		// The errors are the result.
	default:
		return err
	}
	return out.Show(cmd, result, result.write, !result.OK)
}

func (r policyResult) write(p *textout.Printer) {
	r.writeSchedules(p)
	p.Gap()
	for _, w := range r.Warnings {
		p.Linef(textout.Warning, "%s:%d:%d: warning: %s", w.File, w.Line, w.Column, w.Message)
	}
	if len(r.Warnings) == 0 {
		p.Linef(textout.Good, "%s: ok, version %s", r.File, r.Version)
		return
	}
	warnings := textout.Count(len(r.Warnings), "warning")
	p.Linef(textout.Strong, "%s: loads with %s, version %s", r.File, warnings, r.Version)
}

func (r policyResult) writeSchedules(p *textout.Printer) {
	table := textout.NewTable("Group", ">Attempts", "Waits before jitter", ">Worst total", ">With hints")
	exception := ""
	for _, s := range r.Groups {
		style := textout.Normal
		if s.Builtin {
			style = textout.Faint
		}
		table.Add(style, s.Group, s.Attempts.describe(textout.Number), s.describeWaits(),
			s.WorstMs.describe(humanize.Duration), s.HintedMs.describe(humanize.Duration))
		if s.Attempts > r.TotalAttempts {
			exception = ", except under a group that has more"
		}
	}
	p.Table(table)
	if len(r.Groups) > 1 && r.TotalAttempts != policy.Unlimited {
		p.Linef(textout.Faint, "  A call that fails in several ways has at most %s in all%s.",
			textout.Count(int64(r.TotalAttempts), "attempt"), exception)
	}
}

func (s schedule) describeWaits() string {
	var waits []string
	for _, ms := range s.WaitsMs {
		waits = append(waits, humanize.Duration(ms))
	}
	if retries := int64(s.Attempts) - 1; retries > int64(len(waits)) {
		waits = append(waits, "...")
	}
	return strings.Join(waits, " ")
}
