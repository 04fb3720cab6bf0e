// Package policy reads policy files and lays their settings over one another.
// It describes a policy; package decide applies one.
package policy

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"regexp"

	"github.com/retry-decider/decider/decide/classify"
	"github.com/retry-decider/decider/decide/internal/jsonpath"
	"github.com/retry-decider/decider/internal/yamldoc"
)

type (
	// Pos is a line and column in a policy file.
	Pos = yamldoc.Pos
	// Problem is one error or warning, with its position.
	Problem = yamldoc.Problem
	// Problems is the error that [Read] returns: everything wrong with a file.
	Problems = yamldoc.Problems
)

// MaxBytes is the size of the largest policy file.
const MaxBytes = yamldoc.MaxBytes

// BaseName is the group reported when none matches.
const BaseName = "base"

// File is a valid policy, with what it takes from the built-in one already in it.
type File struct {
	Name string   `json:"-"` // what messages call the file
	Base Settings // layer 1, as written
	// OwnBase is set if the file writes base itself. Only then is base a ceiling.
	OwnBase bool
	Groups  []Group      // layer 2, in matching order
	Context []ContextKey // layer 3, in file order
	// AnyContext is `contextMatch: any`: a request's unknown context keys are ignored.
	AnyContext bool
	Metrics    Metrics
}

// Source tells where a group came from.
type Source uint8

// The sources of groups, in the order in which they are matched.
const (
	Written Source = iota // under retry.errorPolicies
	Harness               // translated from DeepSeek Harness settings; several may share a name
	Builtin
)

// Group is one entry of errorPolicies.
type Group struct {
	Name     string
	At       Pos `json:"-"`
	Source   Source
	Match    *Match   // nil if only a context policy reaches the group
	Settings Settings // as written
}

// Match is a group's conditions. All that are set must hold; none set is `any: true`.
type Match struct {
	Statuses  []StatusRange
	Regex     *regexp.Regexp
	Path      *jsonpath.Path
	Values    []string // of Path; none means that it is present and not null
	Classes   []classify.Class
	Transient *bool
	Providers []Glob
	Models    []Glob
}

// StatusRange is the HTTP statuses from Least to Most, both included.
type StatusRange struct{ Least, Most uint32 }

// ContextKey is one entry of contextPolicies.
type ContextKey struct {
	Key     string
	Choices []Choice
}

// Choice names the group that some values of a context key select.
type Choice struct {
	Values []string // compared without regard to letter case
	Group  string   // may name no group, which is a warning and not an error
	At     Pos      `json:"-"`
}

// Narrowing is a limit on a broad match, so that it does not retry the hopeless by accident.
type Narrowing uint8

// The kinds of narrowing.
const (
	NotNarrowed Narrowing = iota
	// TransientOnly is for a match with only any, providers or models.
	TransientOnly
	// SkipShownPermanent is for statusCodes with no condition on the body or class.
	// It passes over a 408, 429 or 5xx that the response shows to be permanent.
	SkipShownPermanent
)

// LooksTransient reports whether [SkipShownPermanent] applies to a status.
func LooksTransient(status uint32) bool { return status == 408 || status == 429 || status/100 == 5 }

// Narrowing returns the limit on the group's match. Writing action out lifts it.
func (g *Group) Narrowing() Narrowing {
	m := g.Match
	switch {
	case m == nil, g.Settings.Action.IsSet(), m.Regex != nil, m.Path != nil, m.Classes != nil, m.Transient != nil:
		return NotNarrowed
	case m.Statuses != nil:
		return SkipShownPermanent
	}
	return TransientOnly
}

// Version is a hash of what the policy says. Comments, layout, encoding and the
// ignored keys of a DeepSeek Harness file do not change it.
func (f *File) Version() string {
	hash := sha256.New()
	_ = json.NewEncoder(hash).Encode(f) // a valid File holds nothing that JSON lacks
	return hex.EncodeToString(hash.Sum(nil)[:8])
}
