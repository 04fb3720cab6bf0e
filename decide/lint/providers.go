package lint

import (
	"slices"
	"strings"

	"github.com/retry-decider/decider/decide/classify"
	"github.com/retry-decider/decider/decide/policy"
	"github.com/retry-decider/decider/internal/humanize"
	"github.com/retry-decider/decider/internal/yamldoc"
)

// maxProvidersShown bounds the names that one warning lists.
const maxProvidersShown = 8

// checkProviders finds an entry of a group's providers that names none of those that the
// file sets up. Users name providers freely, so a vendor's name may well be none of them.
func (c *checker) checkProviders(g *group) {
	known := c.file.Providers
	if len(known) == 0 || g.Match == nil || g.Source != policy.Written {
		return
	}
	for _, glob := range g.Match.Providers {
		const matchingWork = 10 // of lowering a name's case and looking up its host
		withinBudget := c.spend(int64(len(known)) * matchingWork)
		if !withinBudget {
			return
		}
		if !slices.ContainsFunc(known, func(name string) bool { return namesProvider(glob, name) }) {
			c.warnf(g.At, "%s has %s under providers, which names none of this file's providers; %s",
				g, humanize.Quote(string(glob)), suggestProvider(string(glob), known))
		}
	}
}

// namesProvider matches as the engine does, to which a known provider's host has that provider's names too.
func namesProvider(glob policy.Glob, name string) bool {
	name = strings.ToLower(name)
	if glob.Matches(name) {
		return true
	}
	return strings.Contains(name, ".") && slices.ContainsFunc(classify.ProviderNames(name), glob.Matches)
}

func suggestProvider(entry string, known []string) string {
	shown := known[:min(len(known), maxProvidersShown)]
	if nearest := yamldoc.Nearest(entry, shown); nearest != "" {
		return "did you mean " + humanize.Quote(nearest) + "?"
	}
	var quoted []string
	for _, name := range shown {
		quoted = append(quoted, humanize.Quote(name))
	}
	if len(known) > len(shown) {
		quoted = append(quoted, "...")
	}
	return "use one of " + strings.Join(quoted, ", ")
}
