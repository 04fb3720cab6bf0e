package lint

import (
	"slices"

	"github.com/retry-decider/decider/decide/policy"
	"github.com/retry-decider/decider/internal/humanize"
)

// checkCeilings finds the values that a lower ceiling overrides.
func (c *checker) checkCeilings(g *group) {
	written, s := &g.Settings, &g.resolved
	if s.Action.Value == policy.Fail {
		return
	}
	c.checkClamped(g, "maxRetries", written.MaxRetries, s.MaxRetries)
	c.checkClamped(g, "maxDelayMs", written.MaxDelayMs, s.MaxDelayMs)
	if written.MaxDelayMs.Value <= s.MaxDelayMs.Value && s.Retries() {
		c.checkLongestWait(g)
	}
}

func (c *checker) checkClamped(g *group, name string, written, inForce policy.Setting[int64]) {
	if written.Value > inForce.Value {
		c.warnf(written.At, "%s of %s is clamped to %d, since base is a ceiling; "+
			"raise base's %s at line %d, or lower this one",
			name, g, inForce.Value, name, inForce.At.Line)
	}
}

// checkLongestWait finds a wait that is written in a group, and that maxDelayMs cuts.
func (c *checker) checkLongestWait(g *group) {
	written, ceiling := &g.Settings, g.resolved.MaxDelayMs.Value
	var longest policy.Setting[int64]
	switch {
	case written.DelaysMs.IsSet():
		longest = policy.Setting[int64]{Value: slices.Max(written.DelaysMs.Value), Origin: written.DelaysMs.Origin}
	case g.resolved.Uses("baseDelayMs"):
		longest = written.BaseDelayMs
	}
	if longest.Value > ceiling {
		c.warnf(longest.At, "%s asks for a wait of %s, but maxDelayMs cuts it to %s; "+
			"raise maxDelayMs, or shorten the wait", g, humanize.Duration(longest.Value), humanize.Duration(ceiling))
	}
}

// checkUnused finds the settings that bear on no decision. It goes by position,
// since through an anchor several groups may share one setting.
func (c *checker) checkUnused() {
	used := map[policy.Pos]bool{}
	type unusedSetting struct{ name, why string }
	unused := map[policy.Pos]unusedSetting{}
	for _, g := range c.groups {
		// A base with no retries is a switch that turns all of the policy off.
		if !g.inFile || g.Source == policy.Translated || c.file.Base.MaxRetries.Value == 0 {
			continue
		}
		for _, setting := range g.Settings.List() {
			why := whyUnused(&g.resolved, setting.Name)
			if why != "" && c.usedInLayers(g, setting.Name) {
				why = ""
			}
			if setting.Topic == policy.AltSchedule && !g.Settings.MaxRetries.IsSet() {
				why = "the group sets no maxRetries for another layer to replace"
			}
			if why == "" {
				used[setting.At] = true
			} else {
				unused[setting.At] = unusedSetting{setting.Name, why}
			}
		}
	}
	for at, setting := range unused {
		if !used[at] {
			c.warnf(at, "%s has no effect, since %s; remove it, or change that", setting.name, setting.why)
		}
	}
}

// usedInLayers reports whether a setting that g does not use alone comes into use
// when another group overrides g, or g another. In doubt it says yes.
func (c *checker) usedInLayers(g *group, name string) bool {
	uses := func(below, top *group) bool {
		withinBudget := c.spend(layeringWork)
		if !withinBudget {
			return true
		}
		if below.Match == nil || !below.resolved.Retries() {
			return false
		}
		s := c.file.Resolve(below.Group, top.Group)
		return whyUnused(&s, name) == ""
	}
	if g.isBase() {
		return name == "baseDelayMs" || // required
			slices.ContainsFunc(c.groups, func(top *group) bool { return whyUnused(&top.resolved, name) == "" })
	}
	if slices.ContainsFunc(c.selected, func(top *group) bool { return uses(g, top) }) {
		return true
	}
	overridesOthers := g.selected && g.resolved.Retries()
	return overridesOthers && slices.ContainsFunc(c.groups, func(below *group) bool { return uses(below, g) })
}

// whyUnused names the setting that makes another pointless, or returns "".
func whyUnused(s *policy.Settings, name string) string {
	linear := s.DelayStrategy.Value == policy.Linear && s.Uses(name)
	switch step := float64(s.BaseDelayMs.Value); {
	case linear && name == "delayMultiplier" && s.DelayMultiplier.Value < step:
		return "under linear it is a step in milliseconds, and baseDelayMs is larger"
	case linear && name == "baseDelayMs" && s.DelayMultiplier.Value > step:
		return "under linear the larger delayMultiplier is the step"
	case name == "maxRetries" && s.MaxRetries.Value == 0:
		return ""
	}
	return s.WhyUnused(name)
}
