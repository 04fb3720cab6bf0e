// Package lint finds what is legal in a policy but unlikely to be meant.
package lint

import (
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/retry-decider/decider/decide/policy"
	"github.com/retry-decider/decider/internal/yamldoc"
)

// Check returns the warnings about a policy, in file order.
func Check(f *policy.File) policy.Problems {
	c := newChecker(f)
	c.checkContext()
	c.checkUnused()
	for _, g := range c.groups {
		c.checkRateLimits(g)
		if g.inFile {
			c.checkHidden(g)
			c.checkSlashes(g)
			c.checkCeilings(g)
			c.checkLockstep(g)
			c.checkEndless(g)
		}
	}
	if c.work > mostWork {
		c.warnf(yamldoc.Start, "the policy is too large to compare each group with every other, so some warnings may be missing; use fewer groups or shorter lists")
	}
	return c.warnings.Sorted()
}

// The checks that compare groups in pairs stop after about a second of work, which
// is counted in comparisons of two names so that the result is the same everywhere.
const (
	mostWork     = 200_000_000
	layeringWork = 200 // of laying one group over another
)

// spend counts work that is about to be done, and reports whether it may be.
func (c *checker) spend(work int64) bool {
	c.work += work
	return c.work <= mostWork
}

type checker struct {
	file     *policy.File
	groups   []*group // in matching order, with base last as the group of what is left
	selected []*group // those that a context policy selects
	warnings policy.Problems
	work     int64
}

// group is a policy's group, or its base, and what the checks need to know of it.
type group struct {
	*policy.Group
	resolved policy.Settings // over base
	inFile   bool            // the user wrote it, so that its positions mean something
	selected bool            // by a context policy
	reach
}

func newChecker(f *policy.File) *checker {
	c := &checker{file: f}
	for i := range f.Groups {
		g := &f.Groups[i]
		c.groups = append(c.groups, &group{Group: g, resolved: f.Resolve(&g.Settings), inFile: g.Source != policy.Builtin})
	}
	base := &policy.Group{Name: policy.BaseName, At: f.Base.MaxRetries.At, Match: &policy.Match{}, Settings: f.Base}
	c.groups = append(c.groups, &group{Group: base, resolved: f.Resolve(), inFile: f.OwnBase})
	c.findReach()

	named := map[string]bool{}
	for _, key := range f.Context {
		for _, choice := range key.Choices {
			named[choice.Group] = true
		}
	}
	for _, g := range c.groups {
		if g.selected = named[g.Name] && !g.isBase(); g.selected {
			c.selected = append(c.selected, g)
			delete(named, g.Name) // the first of a name is the one selected
		}
	}
	return c
}

func (g *group) isBase() bool { return g.Name == policy.BaseName && g.Source == policy.Written }

// String names the group in a message.
func (g *group) String() string {
	switch {
	case g.isBase():
		return policy.BaseName
	case g.Source == policy.Harness:
		return "the retryPolicy of " + yamldoc.Quote(g.Name)
	}
	return "group " + yamldoc.Quote(g.Name)
}

func (c *checker) warnf(at policy.Pos, format string, args ...any) {
	c.warnings = append(c.warnings, policy.Problem{File: c.file.Name, Pos: at, Message: fmt.Sprintf(format, args...)})
}

// checkContext finds the context policies that name no group.
func (c *checker) checkContext() {
	const mostSuggestions = 20 // each compares a name with every group's
	exists := map[string]bool{}
	for i := range c.file.Groups {
		exists[c.file.Groups[i].Name] = true
	}
	names := slices.Sorted(maps.Keys(exists))
	for _, key := range c.file.Context {
		for _, choice := range key.Choices {
			if exists[choice.Group] {
				continue
			}
			remedy := "add the group or mend the name"
			if len(c.warnings) < mostSuggestions && yamldoc.Nearest(choice.Group, names) != "" {
				remedy = yamldoc.Suggest(choice.Group, names)
			}
			c.warnf(choice.At, "no group is named %s, so this is skipped; %s", yamldoc.Quote(choice.Group), remedy)
		}
	}
}

// checkHidden finds a group whose failures all go to earlier ones.
func (c *checker) checkHidden(g *group) {
	if g.onlyCanceled && g.resolved.Retries() {
		c.warnf(g.At, "%s never matches, since a cancellation is never retried; remove it", g)
	}
	// One retryPolicy becomes several groups, which overlap on purpose.
	inner := func(h *group) bool {
		return g.Source == policy.Harness && (h.Source == policy.Harness || !g.resolved.Retries())
	}
	if g.hiddenBy == nil || g.isBase() || slices.ContainsFunc(g.hiddenBy, inner) {
		return
	}
	first := g.hiddenBy[0]
	hiders := fmt.Sprintf("%s at line %d takes", first, first.At.Line)
	if len(g.hiddenBy) > 1 {
		hiders = fmt.Sprintf("%s at line %d and %d more take", first, first.At.Line, len(g.hiddenBy)-1)
	}
	switch {
	case g.Source == policy.Harness:
		c.warnf(g.At, "%s is hidden: %s its failures first; limit that group with providers", g, hiders)
	case g.leftPermanent:
		c.warnf(g.At, "%s is hidden: %s its transient failures first; move it above line %d, or add transient: false if it is for permanent ones",
			g, hiders, first.At.Line)
	default:
		c.warnf(g.At, "%s is hidden: %s all its failures first; move it above line %d, or remove it", g, hiders, first.At.Line)
	}
}

// slashed fits /text/i and /a.*b/, but not a piece of a URL such as /v1/.
var slashed = regexp.MustCompile(`^/[^/]+/[gimsu]+$|^/[^/]*[*|][^/]*/$`)

// checkSlashes finds a regex written as in JavaScript, which would silently never match.
func (c *checker) checkSlashes(g *group) {
	if g.Match != nil && g.Match.Regex != nil && slashed.MatchString(g.Match.Regex.String()) {
		c.warnf(g.At, "the errorRegex of %s looks for the slashes around it too; remove them, and start with (?i) to ignore letter case", g)
	}
}

// checkEndless finds a group that would retry for ever what waiting cannot clear.
func (c *checker) checkEndless(g *group) {
	endless := func(s policy.Settings) bool {
		return s.Retries() && s.MaxRetries.Value == policy.Unlimited && !s.MaxElapsedMs.IsSet()
	}
	switch {
	case !endless(g.resolved):
	case g.hopeless && g.Source == policy.Harness:
		c.warnf(g.At, "%s retries permanent failures, such as a wrong API key, without limit; use mode: normal with a large maxRetries", g)
	case g.hopeless:
		c.warnf(g.At, "%s retries permanent failures without limit; add transient: true to its match, or set a number of maxRetries or maxElapsedMs", g)
	case g.selected && c.spend(int64(len(c.groups))*layeringWork):
		for _, below := range c.groups {
			if below.hopeless && below.resolved.Retries() && !endless(below.resolved) && endless(c.file.Resolve(&below.Settings, &g.Settings)) {
				c.warnf(g.At, "%s, laid over %s, retries permanent failures without limit; set a number of maxRetries or maxElapsedMs", g, below)
				return
			}
		}
	}
}
