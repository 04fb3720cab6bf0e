package explain

import (
	"cmp"
	"slices"
	"strings"

	"github.com/retry-decider/decider/decide"
	"github.com/retry-decider/decider/decide/policy"
)

const (
	// maxNamesTried bounds the work on a policy that names very many providers or models.
	maxNamesTried = 100
	// maxAlternatives is enough to show that the name matters.
	maxAlternatives = 5
)

// alternative is a group that would match if the request named a provider or a model,
// as a client's request does.
type alternative struct {
	names
	Group   string `json:"group"`
	verdict string
}

// names are patterns from a group's match. Each is empty if the request needs none.
type names struct {
	Provider string `json:"provider,omitempty"`
	Model    string `json:"model,omitempty"`
}

// alternatives tries the names that the policy's groups ask for and the request leaves out.
func (x explainer) alternatives(req *request, d *decide.Decision) []alternative {
	var found []alternative
	var tried []names
	for _, group := range x.policy.File().Groups {
		missing := missingNames(req, group.Match)
		if missing == (names{}) || slices.Contains(tried, missing) {
			continue
		}
		tried = append(tried, missing)
		// A pattern serves as a name, since a * in it matches itself.
		other := x.traceChanged(req, func(changed *request) {
			changed.Provider = cmp.Or(missing.Provider, req.Provider)
			changed.Model = cmp.Or(missing.Model, req.Model)
		})
		if other.Group != d.Group || other.Action != d.Action || other.MaxRetries != d.MaxRetries {
			found = append(found, alternative{names: missing, Group: other.Group, verdict: verdict(&other)})
		}
		if len(found) == maxAlternatives || len(tried) == maxNamesTried {
			break
		}
	}
	return found
}

func missingNames(req *request, match *policy.Match) names {
	var missing names
	if match != nil && len(match.Providers) > 0 && req.Provider == "" {
		missing.Provider = string(match.Providers[0])
	}
	if match != nil && len(match.Models) > 0 && req.Model == "" {
		missing.Model = string(match.Models[0])
	}
	return missing
}

// lacksProvider reports whether the policy's file sets up providers, and none has the name.
func (x explainer) lacksProvider(name string) bool {
	known := x.policy.File().Providers
	isIt := func(other string) bool { return strings.EqualFold(other, name) }
	return name != "" && len(known) > 0 && !slices.ContainsFunc(known, isIt)
}
