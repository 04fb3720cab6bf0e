package conformance

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/retry-decider/decider/clients/conformance/provider"
	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
	"github.com/retry-decider/decider/service/dial"
)

// Suite runs the scenarios against one adapter.
type Suite struct {
	// Decider is the path of the decider binary.
	Decider string
	// Adapter is the adapter's command line.
	Adapter []string
	// Include chooses scenarios by name.
	Include func(name string) bool
}

// lab is what the scenarios of one run share.
type lab struct {
	Suite
	dir      string
	provider *provider.Server
	addr     string // of the decider behind every proxy
	upstream deciderv1.DeciderServiceClient
	adapter  *adapter
}

// Run runs the scenarios concurrently, and describes each failure on out.
func (s Suite) Run(out io.Writer) error {
	scenarios, err := loadScenarios()
	if err != nil {
		return err
	}
	scenarios = slices.DeleteFunc(scenarios, func(sc scenario) bool { return !s.Include(sc.Name) })
	if len(scenarios) == 0 {
		return errors.New("no scenario is chosen")
	}
	l := &lab{Suite: s, provider: provider.Start()}
	defer l.provider.Close()
	if l.dir, err = os.MkdirTemp("", "conformance"); err != nil {
		return err
	}
	defer os.RemoveAll(l.dir)
	policy, _ := files.ReadFile("policy.yaml")
	if err := errors.Join(writeSecrets(l.dir), os.WriteFile(filepath.Join(l.dir, "policy.yaml"), policy, 0o600)); err != nil {
		return err
	}
	replica, err := l.serve(nil)
	if err != nil {
		return err
	}
	defer replica.Stop()
	conn, err := dial.Config{Addr: replica.Addr}.Dial()
	if err != nil {
		return err
	}
	defer conn.Close()
	l.addr, l.upstream = replica.Addr, deciderv1.NewDeciderServiceClient(conn)
	if l.adapter, err = startAdapter(s.Adapter, nil); err != nil {
		return err
	}
	return errors.Join(l.runAll(scenarios, out), l.adapter.close())
}

func (l *lab) serve(flags []string) (*Replica, error) {
	return Serve(l.Decider, append(flags, "--policy", filepath.Join(l.dir, "policy.yaml"))...)
}

func (l *lab) runAll(scenarios []scenario, out io.Writer) error {
	// Every listener opens before any scenario runs, so that none takes the port of a stopped decider.
	trials := make([]*trial, len(scenarios))
	for i, sc := range scenarios {
		trials[i] = &trial{lab: l, scenario: sc}
		defer trials[i].stop()
		if err := trials[i].listen(); err != nil {
			return fmt.Errorf("%s: %w", sc.Name, err)
		}
	}
	results := make([]error, len(trials))
	var running sync.WaitGroup
	for i, t := range trials {
		running.Go(func() { results[i] = t.run() })
	}
	running.Wait()
	failed := 0
	for i, err := range results {
		if err != nil {
			failed++
			fmt.Fprintf(out, "FAIL %s\n%v\n\n", scenarios[i].Name, err)
		}
	}
	if failed > 0 {
		return fmt.Errorf("%d of %d scenarios failed", failed, len(results))
	}
	fmt.Fprintf(out, "ok: %d scenarios\n", len(results))
	return nil
}
