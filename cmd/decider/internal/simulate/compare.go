package simulate

import (
	"fmt"
	"runtime"

	"golang.org/x/sync/errgroup"
)

// Candidate is a strategy to compare, under the name that the output gives it.
type Candidate struct {
	Name     string
	Strategy Strategy
}

// Comparison is how each candidate fared in each scenario.
type Comparison struct {
	Options
	Scenarios  []Scenario
	Candidates []Candidate
	Outcomes   [][]Outcome // by scenario, then by candidate
}

// Compare runs every scenario under every candidate, on the same seeds.
func Compare(scenarios []Scenario, candidates []Candidate, options Options) (*Comparison, error) {
	c := &Comparison{options, scenarios, candidates, make([][]Outcome, len(scenarios))}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range scenarios {
		c.Outcomes[i] = make([]Outcome, len(candidates))
		for j, candidate := range candidates {
			group.Go(func() error {
				outcome, err := Run(&scenarios[i], candidate.Strategy, options)
				if err != nil {
					return fmt.Errorf("scenario %q under %q: %w", scenarios[i].Name, candidate.Name, err)
				}
				c.Outcomes[i][j] = outcome
				return nil
			})
		}
	}
	return c, group.Wait()
}
