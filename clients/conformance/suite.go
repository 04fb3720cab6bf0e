package conformance

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/retry-decider/decider/clients/conformance/provider"
	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
	"github.com/retry-decider/decider/internal/testbin"
	"github.com/retry-decider/decider/service/dial"
)

// Suite runs the scenarios against one adapter.
type Suite struct {
	// Decider is the path of the decider binary.
	Decider string
	// Adapter is the adapter's command line.
	Adapter []string
	// Without lists the [Features] that the adapter lacks.
	Without []string
	// With lists the [Extras] that it takes.
	With []string
	// Include chooses scenarios by name.
	Include func(name string) bool
}

// Run runs the scenarios concurrently, and describes each failure on out.
func (s Suite) Run(out io.Writer) error {
	scenarios, err := loadScenarios()
	if err := errors.Join(err, checkNames(s.Without, Features), checkNames(s.With, Extras)); err != nil {
		return err
	}
	scenarios = slices.DeleteFunc(scenarios, func(sc scenario) bool { return !s.Include(sc.Name) })
	chosen := len(scenarios)
	scenarios = slices.DeleteFunc(scenarios, func(sc scenario) bool { return !s.applies(sc) })
	if len(scenarios) == 0 {
		return errors.New("no scenario is chosen")
	}

	shared := &fixture{Suite: s}
	defer shared.close()
	if err := shared.open(); err != nil {
		return err
	}
	if err := errors.Join(shared.runAll(scenarios, out), shared.adapter.close()); err != nil {
		return err
	}
	fmt.Fprintf(out, "ok: %d scenarios passed, %d do not apply\n", len(scenarios), chosen-len(scenarios))
	return nil
}

// fixture is what the scenarios of one run share.
type fixture struct {
	Suite
	dir        string
	provider   *provider.Server
	refusedURL string
	adapter    *adapter
	// The deciders behind the recorders: one with policy.yaml, and one with the built-in policy.
	testPolicy, builtinPolicy upstream

	cleanups []func()
}

type upstream struct {
	addr   string
	client deciderv1.DeciderServiceClient
}

func (f *fixture) open() (err error) {
	f.dir, err = os.MkdirTemp("", "conformance")
	if err != nil {
		return err
	}
	f.onClose(func() { _ = os.RemoveAll(f.dir) })
	policy, _ := files.ReadFile("policy.yaml")
	if err := errors.Join(writeSecrets(f.dir), os.WriteFile(f.policyPath(), policy, 0o600)); err != nil {
		return err
	}

	f.provider = provider.Start()
	f.onClose(f.provider.Close)
	// The near end of an open connection is a port that nobody else can take, and on which nobody listens.
	conn, err := net.Dial("tcp", strings.TrimPrefix(f.provider.URL, "http://"))
	if err != nil {
		return err
	}
	f.onClose(func() { _ = conn.Close() })
	f.refusedURL = "http://" + conn.LocalAddr().String()

	f.testPolicy, err = f.startUpstream("--policy", f.policyPath())
	if err != nil {
		return err
	}
	f.builtinPolicy, err = f.startUpstream()
	if err != nil {
		return err
	}
	f.adapter, err = startAdapter(f.Adapter, nil)
	return err
}

func (f *fixture) policyPath() string { return filepath.Join(f.dir, "policy.yaml") }

func (f *fixture) onClose(cleanup func()) { f.cleanups = append(f.cleanups, cleanup) }

func (f *fixture) close() {
	for _, cleanup := range slices.Backward(f.cleanups) {
		cleanup()
	}
}

func (f *fixture) startReplica(flags ...string) (*replica, error) {
	r := &replica{binary: f.Decider, dir: f.dir, flags: flags, addr: testbin.FixedAddr()}
	if err := r.start(); err != nil {
		return nil, err
	}
	f.onClose(r.stop)
	return r, nil
}

func (f *fixture) startUpstream(flags ...string) (upstream, error) {
	r, err := f.startReplica(flags...)
	if err != nil {
		return upstream{}, err
	}
	conn, err := dial.Config{Addr: r.addr}.Dial()
	if err != nil {
		return upstream{}, err
	}
	f.onClose(func() { _ = conn.Close() })
	return upstream{r.addr, deciderv1.NewDeciderServiceClient(conn)}, nil
}

func (f *fixture) runAll(scenarios []scenario, out io.Writer) error {
	runs := make([]*scenarioRun, len(scenarios))
	for i, sc := range scenarios {
		runs[i] = &scenarioRun{fixture: f, scenario: sc, named: map[string]*call{}}
		if err := runs[i].listen(); err != nil {
			return fmt.Errorf("%s: %w", sc.Name, err)
		}
	}
	results := make([]error, len(runs))
	var running sync.WaitGroup
	for i, r := range runs {
		running.Go(func() { results[i] = r.run() })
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
	return nil
}
