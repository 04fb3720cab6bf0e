// Package lint finds what is legal in a policy but unlikely to be meant.
package lint

import (
	"fmt"
	"time"

	"github.com/retry-decider/decider/decide/policy"
	"github.com/retry-decider/decider/internal/humanize"
	"github.com/retry-decider/decider/internal/yamldoc"
)

// Check returns the warnings about a policy, in file order. now tells which groups have expired.
func Check(f *policy.File, now time.Time) policy.Problems {
	c := newChecker(f)
	c.checkContext()
	c.checkUnused()
	c.checkRegexIndex()
	for _, g := range c.groups {
		c.checkRateLimits(g)
		if g.inFile && !g.Continues {
			c.checkExpired(g, now)
			c.checkHidden(g)
			c.checkProviders(g)
			c.checkRegex(g)
			c.checkCeilings(g)
			c.checkLockstep(g)
		}
		if g.inFile {
			c.checkEndless(g)
		}
	}
	if c.work > maxWork {
		c.warnf(yamldoc.Start, "the policy is too large to compare each group with every other, "+
			"so some warnings may be missing; use fewer groups or shorter lists")
	}
	return c.warnings.Sorted()
}

// The checks that compare groups in pairs stop after about a second of work, which
// is counted in comparisons of two names so that the result is the same everywhere.
const (
	maxWork      = 200_000_000
	layeringWork = 200 // of combining two groups' settings
)

// spend counts work that is about to be done, and reports whether it may be.
func (c *checker) spend(work int64) bool {
	c.work += work
	return c.work <= maxWork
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
		c.groups = append(c.groups, &group{Group: g, resolved: f.Resolve(g, nil), inFile: g.Source != policy.Builtin})
	}
	base := &policy.Group{
		Name: policy.BaseName, At: f.Base.MaxRetries.At, Match: &policy.Match{}, Terms: policy.OwnTerms,
		Settings: f.Base,
	}
	c.groups = append(c.groups, &group{Group: base, resolved: f.Resolve(nil, nil), inFile: f.OwnBase})
	c.findReach()

	named := map[string]bool{}
	for _, key := range f.Context {
		for _, choice := range key.Choices {
			named[choice.Group] = true
		}
	}
	for _, g := range c.groups {
		g.selected = named[g.Name] && !g.isBase()
		if g.selected {
			c.selected = append(c.selected, g)
			delete(named, g.Name) // the first of a name is the one selected
		}
	}
	return c
}

func (g *group) isBase() bool { return g.Name == policy.BaseName && g.Source == policy.Written }

// String names the group in a message.
func (g *group) String() string {
	if g.isBase() {
		return policy.BaseName
	}
	return g.Terms.Title + " " + humanize.Quote(g.Name)
}

func (c *checker) warnf(at policy.Pos, format string, args ...any) {
	c.warnings = append(c.warnings, policy.Problem{File: c.file.Name, Pos: at, Message: fmt.Sprintf(format, args...)})
}
