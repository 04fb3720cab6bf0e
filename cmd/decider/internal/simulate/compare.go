package simulate

import (
	"encoding/json"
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

// MarshalJSON gives a row for each scenario and policy.
func (c *Comparison) MarshalJSON() ([]byte, error) {
	type row struct {
		Scenario       string   `json:"scenario"`
		Policy         string   `json:"policy"`
		Agents         int      `json:"agents"`
		Abandoned      float64  `json:"abandoned"`
		Refused        int      `json:"refused"`
		WastedPerTask  *float64 `json:"wastedPerTask"` // null if no task finished, like the next
		SecondsPerTask *float64 `json:"secondsPerTask"`
	}
	var rows []row
	for i, scenario := range c.Scenarios {
		for j, o := range c.Outcomes[i] {
			r := row{Scenario: scenario.Name, Policy: c.Entrants[j].Name, Agents: scenario.Agents, Abandoned: o.Abandoned(), Refused: o.Refused}
			if o.Finished > 0 {
				r.WastedPerTask, r.SecondsPerTask = new(o.Wasted()), new(o.TaskTime.Seconds())
			}
			rows = append(rows, r)
		}
	}
	return json.Marshal(map[string]any{"seed": c.Seed, "runs": c.Runs, "sharedClient": c.SharedClient, "results": rows})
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
