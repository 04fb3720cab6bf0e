package simulate

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/retry-decider/decider/cmd/decider/internal/cli"
	"github.com/retry-decider/decider/internal/yamldoc"
	"github.com/retry-decider/decider/service/policyfile"
)

// peers are the strategies that no policy file can describe, since they pace first attempts.
var peers = map[string]Strategy{"aws-adaptive": AWSAdaptive{}, "inspect-adaptive": InspectAdaptive{}}

// readCandidates returns what the flags ask to compare.
func (f *flags) readCandidates(scenarios []Scenario) ([]Candidate, error) {
	needProvider := slices.ContainsFunc(scenarios, func(s Scenario) bool { return s.Routes[0].Provider == "" })
	var candidates []Candidate
	var names []string
	for _, path := range f.policies {
		name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
		if slices.Contains(names, name) {
			name = path
		}
		names = append(names, name)
		if path == "builtin" {
			path = ""
		}
		p, err := policyfile.Load(path)
		if err != nil {
			return nil, err
		}
		// Another program's settings have a policy for each provider, and none for a request that names none.
		providers := p.File().Providers
		if f.provider != "" || !needProvider || len(providers) == 0 {
			candidates = append(candidates, Candidate{name, PolicyStrategy{Policy: p, Provider: f.provider}})
			continue
		}
		for _, provider := range providers {
			strategy := PolicyStrategy{Policy: p, Provider: provider}
			candidates = append(candidates, Candidate{name + "/" + provider, strategy})
		}
	}
	for _, name := range f.peers {
		if peers[name] == nil {
			known := slices.Sorted(maps.Keys(peers))
			return nil, cli.Usagef("no peer is called %q; %s", name, yamldoc.Suggest(name, known))
		}
		candidates = append(candidates, Candidate{name, peers[name]})
	}
	return candidates, nil
}
