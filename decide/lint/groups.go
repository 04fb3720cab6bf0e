package lint

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"time"

	"github.com/retry-decider/decider/decide/policy"
	"github.com/retry-decider/decider/internal/humanize"
	"github.com/retry-decider/decider/internal/yamldoc"
)

// This file finds the groups that will not apply as their writer expects.

// checkContext finds the context policies that name no group.
func (c *checker) checkContext() {
	const maxSuggestions = 20 // each compares a name with every group's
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
			remedy := "add the group or correct the name"
			if len(c.warnings) < maxSuggestions && yamldoc.Nearest(choice.Group, names) != "" {
				remedy = yamldoc.Suggest(choice.Group, names)
			}
			c.warnf(choice.At, "no group is named %s, so this is skipped; %s", humanize.Quote(choice.Group), remedy)
		}
	}
}

// checkExpired finds a group whose until has passed.
func (c *checker) checkExpired(g *group, now time.Time) {
	if g.Expired(now) {
		c.warnf(g.At, "%s expired at %s, and no longer applies; remove it, or move its until",
			g, g.Until.Format(time.RFC3339))
	}
}

// checkHidden finds a group whose failures all go to earlier ones.
func (c *checker) checkHidden(g *group) {
	if g.onlyCanceled && g.resolved.Retries() {
		c.warnf(g.At, "%s never matches, since a cancellation is never retried; remove it", g)
	}
	if g.hiddenBy == nil || g.isBase() {
		return
	}
	first := g.hiddenBy[0]
	cause := fmt.Sprintf("%s at line %d takes", first, first.At.Line)
	if len(g.hiddenBy) > 1 {
		cause = fmt.Sprintf("%s at line %d and %d more take", first, first.At.Line, len(g.hiddenBy)-1)
	}
	switch {
	case g.Terms.Unshadow != "":
		c.warnf(g.At, "%s is hidden: %s its failures first; %s", g, cause, g.Terms.Unshadow)
	case g.leftPermanent:
		c.warnf(g.At, "%s is hidden: %s its transient failures first; move it above line %d, "+
			"or add transient: false if it is for permanent ones", g, cause, first.At.Line)
	default:
		c.warnf(g.At, "%s is hidden: %s all its failures first; move it above line %d, or remove it",
			g, cause, first.At.Line)
	}
}

// slashed fits /text/i and /a.*b/, but not a piece of a URL such as /v1/.
var slashed = regexp.MustCompile(`^/[^/]+/[gimsu]+$|^/[^/]*[*|][^/]*/$`)

// checkRegex finds a regex written as in JavaScript, which would silently never match.
func (c *checker) checkRegex(g *group) {
	if g.Match == nil || g.Match.Regex == nil {
		return
	}
	if slashed.MatchString(g.Match.Regex.String()) {
		c.warnf(g.At, "the errorRegex of %s looks for the slashes around it too; "+
			"remove them, and start with (?i) to ignore letter case", g)
	}
}

// checkEndless finds a group that would retry for ever what waiting cannot clear.
func (c *checker) checkEndless(g *group) {
	if !endless(g.resolved) {
		return
	}
	if g.permanent {
		c.warnf(g.At, "%s retries permanent failures without limit; %s", g, g.Terms.LimitRetries)
		return
	}
	if !g.selected {
		return
	}
	withinBudget := c.spend(int64(len(c.groups)) * layeringWork)
	if !withinBudget {
		return
	}
	for _, below := range c.groups {
		boundedAlone := below.permanent && below.resolved.Retries() && !endless(below.resolved)
		if boundedAlone && endless(c.file.Resolve(below.Group, g.Group)) {
			c.warnf(g.At, "%s, when it overrides %s, retries permanent failures without limit; "+
				"set a number of maxRetries or maxElapsedMs", g, below)
			return
		}
	}
}

func endless(s policy.Settings) bool {
	return s.Retries() && s.MaxRetries.Value == policy.Unlimited && !s.MaxElapsedMs.IsSet()
}
