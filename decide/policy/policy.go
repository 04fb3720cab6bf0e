// Package policy reads policy files and combines their layers of settings.
// It describes a policy; package decide applies one.
package policy

import (
	"regexp"
	"time"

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
//
// The JSON names in this file are what [File.Version] hashes. They never change.
type File struct {
	// Name is what messages call the file.
	Name string `json:"-"`
	// Base is as written.
	Base Settings `json:"Base"`
	// OwnBase is set if the file writes base itself. Only then is base a ceiling.
	OwnBase bool `json:"OwnBase"`
	// Groups are in matching order.
	Groups []Group `json:"Groups"`
	// Context is in file order.
	Context []ContextKey `json:"Context"`
	// AnyContext is `contextMatch: any`: a request's unknown context keys are ignored.
	AnyContext bool    `json:"AnyContext"`
	Metrics    Metrics `json:"Metrics"`
	// Providers are the names that callers will send, if the file is another program's and sets them up.
	Providers []string `json:"-"`
}

// Regexes returns each group's errorRegex, or nil for a group that has none.
func (f *File) Regexes() []*regexp.Regexp {
	regexes := make([]*regexp.Regexp, len(f.Groups))
	for i := range f.Groups {
		if m := f.Groups[i].Match; m != nil {
			regexes[i] = m.Regex
		}
	}
	return regexes
}

// Source tells where a group came from.
type Source uint8

// The sources of groups, in the order in which they are matched.
const (
	Written    Source = iota // under retry.errorPolicies
	Translated               // from another program's settings
	Builtin
)

// Group is one entry of errorPolicies.
type Group struct {
	Name   string `json:"Name"`
	At     Pos    `json:"-"`
	Source Source `json:"Source"`
	// Match is nil if only a context policy reaches the group.
	Match *Match `json:"Match"`
	// Settings are as written.
	Settings Settings `json:"Settings"`
	// Until is when the group stops applying. Zero means never.
	Until time.Time `json:"Until,omitzero"`
	// Continues is set if the group comes from the same entry of the file as the one
	// before it. The two share a name, and people are shown only the first.
	Continues bool `json:"-"`
	// Terms is how messages speak of the group.
	Terms *Terms `json:"-"`
}

// Expired reports whether the group's until has passed.
func (g *Group) Expired(now time.Time) bool { return !g.Until.IsZero() && now.After(g.Until) }

// Match is a group's conditions. All that are set must hold; none set is `any: true`.
type Match struct {
	Statuses []StatusRange  `json:"Statuses"`
	Regex    *regexp.Regexp `json:"Regex"`
	// RegexSteps is the size of Regex once compiled. A search takes at most so many steps for each byte.
	RegexSteps int            `json:"-"`
	Path       *jsonpath.Path `json:"Path"`
	// Values are those of Path. None means that it is present and not null.
	Values    []string         `json:"Values"`
	Classes   []classify.Class `json:"Classes"`
	Transient *bool            `json:"Transient"`
	Providers []Glob           `json:"Providers"`
	Models    []Glob           `json:"Models"`
	Uncertain *bool            `json:"Uncertain,omitempty"`
}

// Probes reports whether the match is for uncertain failures alone. m may be nil.
func (m *Match) Probes() bool { return m != nil && m.Uncertain != nil && *m.Uncertain }

// StatusRange is the HTTP statuses from Min to Max, both included. 0 stands for no response.
type StatusRange struct {
	Min uint32 `json:"Least"`
	Max uint32 `json:"Most"`
}

// ContextKey is one entry of contextPolicies.
type ContextKey struct {
	Key     string   `json:"Key"`
	Choices []Choice `json:"Choices"`
}

// Choice names the group that some values of a context key select.
type Choice struct {
	// Values are in lower case, since they ignore letter case.
	Values []string `json:"Values"`
	// Group may name no group, which is a warning and not an error.
	Group string `json:"Group"`
	At    Pos    `json:"-"`
}

// Exclusion is what a broad match leaves out, so that it does not retry a permanent failure by accident.
type Exclusion uint8

// The kinds of exclusion.
const (
	ExcludesNothing Exclusion = iota
	// ExcludesPermanent is for a match with only any, providers, models or `uncertain: false`.
	ExcludesPermanent
	// ExcludesShownPermanent is for statusCodes with no condition on the body or class.
	// It leaves out a 408, 429 or 5xx that the response shows to be permanent.
	ExcludesShownPermanent
)

// LooksTransient reports whether [ExcludesShownPermanent] applies to a status.
func LooksTransient(status uint32) bool { return status == 408 || status == 429 || status/100 == 5 }

// Exclusion returns what the group's match leaves out. A group that writes action leaves out nothing.
func (g *Group) Exclusion() Exclusion {
	m := g.Match
	switch {
	case m == nil, g.Settings.Action.IsSet():
		return ExcludesNothing
	case m.Regex != nil, m.Path != nil, m.Classes != nil, m.Transient != nil, m.Probes():
		return ExcludesNothing
	case m.Statuses != nil:
		return ExcludesShownPermanent
	}
	return ExcludesPermanent
}
