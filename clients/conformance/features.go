package conformance

import (
	"errors"
	"slices"
)

// Features are what an adapter may lack. The README describes them.
var Features = []string{
	"hooks", "retry", "decide", "cancel", "oneShot", "options", "timeout", "routes", "ownKeyFailover",
}

// Extras are the config fields that only some adapters take.
var Extras = []string{"stallTimeoutMs", "wholeStreams"}

// hookKeys are the observations that come from hooks.
var hookKeys = []string{"hooks", "retries", "held"}

func checkNames(names, known []string) error {
	var problems []error
	for _, name := range names {
		problems = append(problems, oneOf(known...)(name))
	}
	return errors.Join(problems...)
}

// applies reports whether a scenario is for the suite's adapter.
func (s Suite) applies(sc scenario) bool {
	hasFeature := func(feature string) bool { return !slices.Contains(s.Without, feature) }
	missesExtra := func(extra string) bool { return sc.Config[extra] != nil && !slices.Contains(s.With, extra) }
	return !slices.ContainsFunc(s.Without, sc.needs) &&
		!slices.ContainsFunc(sc.Lacks, hasFeature) &&
		!slices.ContainsFunc(Extras, missesExtra)
}

// needs reports whether a scenario cannot run without a feature.
func (s scenario) needs(feature string) bool {
	switch {
	case slices.Contains(s.Needs, feature):
		return true
	case feature == "routes":
		return s.Config["routes"] != nil
	default:
		return slices.ContainsFunc(s.Steps, func(step step) bool { return step.needs(feature) })
	}
}

func (s step) needs(feature string) bool {
	switch feature {
	case "hooks":
		return hasAnyKey(s.When, hookKeys) || hasAnyKey(s.Call, []string{"circuitOpen", "hookThrows"})
	case "retry", "decide":
		return s.Call["via"] == feature
	case "cancel":
		return s.Then == "cancel"
	case "oneShot":
		return s.Call["oneShot"] == true
	case "options":
		return hasAnyKey(s.Call, []string{"provider", "model", "nonIdempotent"})
	default:
		return false
	}
}
