package simulate

import (
	"bytes"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/retry-decider/decider/cmd/decider/internal/cli"
	"github.com/retry-decider/decider/internal/smallfile"
	"github.com/retry-decider/decider/internal/yamldoc"
)

// maxRuns bounds --runs; past it the figures have long stopped moving.
const maxRuns = 10_000

type flags struct {
	Options
	cli.Output
	policies, peers, only    []string
	scenarios, provider, svg string
	agents                   int
	sharedClient, print      bool
}

// Command returns the command "decider simulate".
func Command() *cobra.Command {
	var f flags
	cmd := &cobra.Command{
		Use:   "simulate [--policy FILE]...",
		Short: "Compare policies on a fleet of agents, in virtual time",
		Long: `Run each policy on fleets of agents that share one provider. An agent makes its calls
one after another, and abandons its task when a call finally fails. The output gives
the tasks abandoned and, per finished task, the requests refused and the time taken.`,
		Example: `  decider simulate
  decider simulate --policy builtin --policy examples/chat.yaml --shared-client --svg load.svg
  decider simulate --shared-client --peer aws-adaptive --peer inspect-adaptive
  decider simulate --scenario token-bucket --agents 1000 --clients 4
  decider simulate --print-scenarios > mine.yaml && decider simulate --scenarios mine.yaml`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd) },
	}
	set := cmd.Flags()
	set.StringArrayVar(&f.policies, "policy", []string{"builtin"}, "a policy `FILE`, or builtin; repeat it to compare")
	set.StringArrayVar(&f.peers, "peer", nil, "also run the model called `NAME`: aws-adaptive or inspect-adaptive")
	set.StringVar(&f.scenarios, "scenarios", "", "read the scenarios from `FILE` (default: the built-in ones)")
	set.StringArrayVar(&f.only, "scenario", nil, "run only the scenario called `NAME`; may be repeated")
	set.StringVar(&f.provider, "provider", "", "the provider's `NAME` in scenarios that give none")
	set.IntVar(&f.agents, "agents", 0, "use `N` agents in every scenario")
	set.IntVar(&f.Clients, "clients", 0, "deal the agents among `N` clients (default: one for each agent)")
	set.BoolVar(&f.sharedClient, "shared-client", false, "all agents use one client, as with --clients 1")
	set.Uint64Var(&f.Seed, "seed", 0, "the seed of the first run")
	set.IntVar(&f.Runs, "runs", 10, "runs of each scenario, each with the next seed")
	set.StringVar(&f.svg, "svg", "", "draw the load on the provider into `FILE`")
	set.BoolVar(&f.print, "print-scenarios", false, "print the built-in scenarios, as a start for your own")
	f.AddFlag(cmd)
	return cmd
}

func (f *flags) run(cmd *cobra.Command) error {
	if f.print {
		_, err := io.WriteString(cmd.OutOrStdout(), BuiltinYAML)
		return err
	}
	if err := f.validate(); err != nil {
		return err
	}
	if f.sharedClient {
		f.Clients = 1
	}
	scenarios, err := f.readScenarios()
	if err != nil {
		return err
	}
	candidates, err := f.readCandidates(scenarios)
	if err != nil {
		return err
	}
	comparison, err := Compare(scenarios, candidates, f.Options)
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
	return f.Show(cmd, comparison, comparison.print, false)
}

func (f *flags) validate() error {
	switch {
	case f.Runs < 1 || f.Runs > maxRuns:
		return cli.Usagef("--runs must be from 1 to %d", maxRuns)
	case f.agents < 0 || f.agents > MaxAgents:
		return cli.Usagef("--agents must be from 1 to %d", MaxAgents)
	case f.Clients < 0:
		return cli.Usagef("--clients must be at least 1")
	case f.sharedClient && f.Clients > 1:
		return cli.Usagef("--shared-client means --clients 1; give only one of them")
	}
	return nil
}

func (f *flags) readScenarios() ([]Scenario, error) {
	scenarios, err := loadScenarios(f.scenarios)
	if err != nil {
		return nil, err
	}
	var names []string
	for i := range scenarios {
		names = append(names, scenarios[i].Name)
		if f.agents > 0 {
			scenarios[i].Agents = f.agents
		}
	}
	if f.only == nil {
		return scenarios, nil
	}
	for _, wanted := range f.only {
		if !slices.Contains(names, wanted) {
			return nil, cli.Usagef("no scenario is called %q; %s", wanted, yamldoc.Suggest(wanted, names))
		}
	}
	return slices.DeleteFunc(scenarios, func(s Scenario) bool { return !slices.Contains(f.only, s.Name) }), nil
}

// loadScenarios reads a file's scenarios, or the built-in ones if path is empty.
func loadScenarios(path string) ([]Scenario, error) {
	if path == "" {
		return ReadScenarios("builtin", []byte(BuiltinYAML))
	}
	data, err := smallfile.Read(path, yamldoc.MaxBytes)
	if err != nil {
		return nil, err
	}
	return ReadScenarios(path, data)
}
