package simulate

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/retry-decider/decider/cmd/decider/internal/cli"
	"github.com/retry-decider/decider/cmd/decider/internal/textout"
	"github.com/retry-decider/decider/internal/smallfile"
	"github.com/retry-decider/decider/internal/yamldoc"
	"github.com/retry-decider/decider/service/policyfile"
)

// maxRuns bounds --runs; past it the figures have long stopped moving.
const maxRuns = 10_000

type simulateFlags struct {
	Options
	cli.Output
	policies, only []string
	scenarios, svg string
	agents         int
	print          bool
}

// Command returns the command "decider simulate".
func Command() *cobra.Command {
	var f simulateFlags
	cmd := &cobra.Command{
		Use:   "simulate [--policy FILE]...",
		Short: "Compare policies on a fleet of agents, in virtual time",
		Long: `Run each policy on fleets of agents that share one provider. An agent makes its calls
one after another, and abandons its task when a call finally fails. The output gives
the tasks abandoned and, per finished task, the requests refused and the time taken.`,
		Example: `  decider simulate
  decider simulate --policy builtin --policy examples/chat.yaml --shared-client --svg load.svg
  decider simulate --scenario token-bucket --agents 1000
  decider simulate --print-scenarios > mine.yaml && decider simulate --scenarios mine.yaml`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd) },
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&f.policies, "policy", []string{"builtin"}, "a policy `FILE`, or builtin; repeat it to compare")
	flags.StringVar(&f.scenarios, "scenarios", "", "read the scenarios from `FILE` (default: the built-in ones)")
	flags.StringArrayVar(&f.only, "scenario", nil, "run only the scenario called `NAME`; may be repeated")
	flags.IntVar(&f.agents, "agents", 0, "use `N` agents in every scenario")
	flags.BoolVar(&f.SharedClient, "shared-client", false, "all agents use one client, which sends its contention counters")
	flags.Uint64Var(&f.Seed, "seed", 0, "the seed of the first run")
	flags.IntVar(&f.Runs, "runs", 10, "runs of each scenario, each with the next seed")
	flags.StringVar(&f.svg, "svg", "", "draw the load on the provider into `FILE`")
	f.AddFlag(cmd)
	flags.BoolVar(&f.print, "print-scenarios", false, "print the built-in scenarios, as a start for your own")
	return cmd
}

func (f *simulateFlags) run(cmd *cobra.Command) error {
	if f.print {
		_, err := io.WriteString(cmd.OutOrStdout(), BuiltinYAML)
		return err
	}
	if f.Runs < 1 || f.Runs > maxRuns || f.agents < 0 || f.agents > MaxAgents {
		return cli.Usagef("--runs must be from 1 to %d, and --agents from 1 to %d", maxRuns, MaxAgents)
	}
	scenarios, err := f.readScenarios()
	if err != nil {
		return err
	}
	entrants, err := f.readPolicies()
	if err != nil {
		return err
	}
	comparison, err := Compare(scenarios, entrants, f.Options)
	if err != nil {
		return err
	}
	if f.svg != "" {
		var picture bytes.Buffer
		if err := comparison.WriteSVG(&picture); err != nil {
			return err
		}
		if err := os.WriteFile(f.svg, picture.Bytes(), 0o644); err != nil {
			return err
		}
	}
	return f.Show(cmd, comparison, func(p *textout.Printer) { printOutcomes(p, comparison) }, false)
}

func (f *simulateFlags) readScenarios() (scenarios []Scenario, err error) {
	name, data := "builtin", []byte(BuiltinYAML)
	if f.scenarios != "" {
		name = f.scenarios
		if data, err = smallfile.Read(name, yamldoc.MaxBytes); err != nil {
			return nil, err
		}
	}
	if scenarios, err = ReadScenarios(name, data); err != nil {
		return nil, err
	}
	var names []string
	for i := range scenarios {
		names = append(names, scenarios[i].Name)
		if f.agents > 0 {
			scenarios[i].Agents = f.agents
		}
	}
	for _, wanted := range f.only {
		if !slices.Contains(names, wanted) {
			return nil, cli.Usagef("no scenario is called %q; %s", wanted, yamldoc.Suggest(wanted, names))
		}
	}
	return slices.DeleteFunc(scenarios, func(s Scenario) bool { return f.only != nil && !slices.Contains(f.only, s.Name) }), nil
}

func (f *simulateFlags) readPolicies() ([]Entrant, error) {
	var entrants []Entrant
	for _, path := range f.policies {
		name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
		if slices.ContainsFunc(entrants, func(e Entrant) bool { return e.Name == name }) {
			name = path
		}
		if path == "builtin" {
			path = ""
		}
		p, err := policyfile.Load(path)
		if err != nil {
			return nil, err
		}
		entrants = append(entrants, Entrant{Name: name, Decider: p})
	}
	return entrants, nil
}

func printOutcomes(p *textout.Printer, c *Comparison) {
	table := textout.NewTable("scenario", ">agents", "policy", ">abandoned", ">wasted/task", ">seconds/task")
	for i, scenario := range c.Scenarios {
		for j, outcome := range c.Outcomes[i] {
			abandoned, wasted, seconds := outcome.Figures()
			table.Add(textout.Normal, scenario.Name, strconv.Itoa(scenario.Agents), c.Entrants[j].Name, abandoned, wasted, seconds)
		}
	}
	p.Heading(fmt.Sprintf("Simulation, %d runs from seed %d; %s", c.Runs, c.Seed, c.Clients()))
	p.Table(table)
}
