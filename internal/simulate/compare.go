package simulate

import (
	"fmt"
	"runtime"

	"golang.org/x/sync/errgroup"
)

// Entrant is a policy to compare, under the name that the output gives it.
type Entrant struct {
	Name    string
	Decider Decider
}

// Comparison is how each policy fared in each scenario.
type Comparison struct {
	Options
	Scenarios []Scenario
	Entrants  []Entrant
	Outcomes  [][]Outcome // by scenario, then by entrant
}

// Compare runs every scenario under every policy, on the same seeds.
func Compare(scenarios []Scenario, entrants []Entrant, options Options) (*Comparison, error) {
	c := &Comparison{options, scenarios, entrants, make([][]Outcome, len(scenarios))}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range scenarios {
		c.Outcomes[i] = make([]Outcome, len(entrants))
		for j, entrant := range entrants {
			group.Go(func() (err error) {
				if c.Outcomes[i][j], err = Run(&scenarios[i], entrant.Decider, options); err != nil {
					return fmt.Errorf("scenario %q under %q: %w", scenarios[i].Name, entrant.Name, err)
				}
				return nil
			})
		}
	}
	return c, group.Wait()
}

// Clients says in words how the agents reach the provider.
func (o Options) Clients() string {
	if o.SharedClient {
		return "all agents share one client"
	}
	return "each agent has its own client"
}

// Figures returns the abandoned share, the wasted requests per finished task and
// the seconds per finished task, as text. The last two are "-" if no task finished.
func (o Outcome) Figures() (abandoned, wasted, seconds string) {
	abandoned = fmt.Sprintf("%.1f%%", 100*o.Abandoned())
	if o.Finished == 0 {
		return abandoned, "-", "-"
	}
	return abandoned, fmt.Sprintf("%.2f", o.Wasted()), fmt.Sprintf("%.1f", o.TaskTime.Seconds())
}
