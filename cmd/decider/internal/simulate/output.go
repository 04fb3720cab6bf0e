package simulate

import (
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/retry-decider/decider/cmd/decider/internal/textout"
)

func (c *Comparison) print(p *textout.Printer) {
	table := textout.NewTable(
		"scenario", ">agents", "policy", ">abandoned", ">wasted/task", ">seconds/task", ">p95", ">longest call")
	for i, scenario := range c.Scenarios {
		for j, outcome := range c.Outcomes[i] {
			f := outcome.figures()
			table.Add(textout.Normal, scenario.Name, strconv.Itoa(scenario.Agents), c.Candidates[j].Name,
				f.abandoned, f.wasted, f.meanSeconds, f.p95Seconds, f.longestCallSeconds)
		}
	}
	p.Heading(fmt.Sprintf("Simulation, %d runs from seed %d; %s", c.Runs, c.Seed, c.describeClients()))
	p.Table(table)
}

// describeClients says in words how the agents reach the provider.
func (o Options) describeClients() string {
	switch o.Clients {
	case 0:
		return "each agent has its own client"
	case 1:
		return "all agents share one client"
	}
	return fmt.Sprintf("the agents share %d clients", o.Clients)
}

// figures is an outcome as text.
type figures struct {
	abandoned, wasted, meanSeconds, p95Seconds, longestCallSeconds string
}

func (o Outcome) figures() figures {
	abandoned := fmt.Sprintf("%.1f%%", 100*o.Abandoned())
	if o.Finished == 0 {
		return figures{abandoned, "-", "-", "-", "-"}
	}
	return figures{
		abandoned:          abandoned,
		wasted:             fmt.Sprintf("%.2f", o.Wasted()),
		meanSeconds:        fmt.Sprintf("%.1f", o.MeanTime.Seconds()),
		p95Seconds:         fmt.Sprintf("%.1f", o.P95Time.Seconds()),
		longestCallSeconds: fmt.Sprintf("%.1f", o.LongestCall.Seconds()),
	}
}

// jsonRow is one scenario under one candidate. Its pointers are nil if no task finished.
type jsonRow struct {
	Scenario           string   `json:"scenario"`
	Policy             string   `json:"policy"`
	Agents             int      `json:"agents"`
	Abandoned          float64  `json:"abandoned"`
	Refused            int      `json:"refused"`
	WastedPerTask      *float64 `json:"wastedPerTask"`
	SecondsPerTask     *float64 `json:"secondsPerTask"`
	P95Seconds         *float64 `json:"p95Seconds"`
	LongestCallSeconds *float64 `json:"longestCallSeconds"`
}

// MarshalJSON gives a row for each scenario and candidate.
func (c *Comparison) MarshalJSON() ([]byte, error) {
	var rows []jsonRow
	for i, scenario := range c.Scenarios {
		for j, o := range c.Outcomes[i] {
			row := jsonRow{
				Scenario:  scenario.Name,
				Policy:    c.Candidates[j].Name,
				Agents:    scenario.Agents,
				Abandoned: o.Abandoned(),
				Refused:   o.Refused,
			}
			if o.Finished > 0 {
				row.WastedPerTask = new(o.Wasted())
				row.SecondsPerTask = new(o.MeanTime.Seconds())
				row.P95Seconds = new(o.P95Time.Seconds())
				row.LongestCallSeconds = new(o.LongestCall.Seconds())
			}
			rows = append(rows, row)
		}
	}
	return json.Marshal(map[string]any{
		"seed": c.Seed, "runs": c.Runs, "sharedClient": c.Clients == 1, "clients": c.Clients, "results": rows,
	})
}
