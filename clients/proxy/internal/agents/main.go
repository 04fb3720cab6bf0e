// Command agents runs real coding agents against a mock provider's rate limit. Each runs alone until it gives
// up, and then through `decider proxy`, against a limit that lasts longer than that. It needs a network
// namespace that has only loopback: see the Makefile.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/retry-decider/decider/clients/conformance/provider"
	"github.com/retry-decider/decider/internal/testbin"
)

const (
	// margin is how much longer the limit lasts than the agent's own retries.
	margin   = 15 * time.Second
	turnTime = 8 * time.Minute
)

var (
	deciderPath = flag.String("decider", "bin/decider", "the decider binary")
	modules     = flag.String("modules", "node_modules", "the folder in which npm installed the agents")
	only        regexp.Regexp
)

func main() {
	log.SetFlags(0)
	flag.TextVar(&only, "run", regexp.MustCompile(""), "run only the agents whose names match this `regexp`")
	flag.Parse()
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	if err := checkOnlyLoopback(); err != nil {
		return err
	}
	mock := provider.Start()
	defer mock.Close()
	agents := agentsFor("")
	results := make([]error, len(agents))
	var running sync.WaitGroup
	for i, a := range agents {
		if only.MatchString(a.name) {
			running.Go(func() { results[i] = compare(mock, i) })
		}
	}
	running.Wait()
	return errors.Join(results...)
}

func checkOnlyLoopback() error {
	interfaces, err := net.Interfaces()
	for _, each := range interfaces {
		if each.Flags&net.FlagUp != 0 && each.Flags&net.FlagLoopback == 0 {
			return fmt.Errorf("the agents could reach the network through %s; run `make agents`", each.Name)
		}
	}
	return err
}

// compare runs the agent at this index alone, and then through the proxy.
func compare(mock *provider.Server, index int) error {
	endless := startLimit(mock, turnTime)
	defer endless.Close()
	alone := agentsFor(endless.URL)[index]
	output, _ := alone.takeTurn()
	if endless.refusals() == 0 {
		return fmt.Errorf("%s never called the provider:\n%s", alone.name, output)
	}
	fmt.Printf("%s alone gave up after %d refusals in %v\n", alone.name, endless.refusals(), endless.span())

	longer := startLimit(mock, endless.span()+margin)
	defer longer.Close()
	cmd := exec.Command(*deciderPath, "proxy", "--upstream", longer.URL, "--listen", "127.0.0.1:0")
	cmd.Env = testbin.Environ()
	dir, err := os.MkdirTemp("", "proxy")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	proxy, err := testbin.Launch(cmd, dir)
	if err != nil {
		return err
	}
	defer proxy.Kill()
	output, err = agentsFor("http://" + proxy.Proxy)[index].takeTurn()
	if err == nil && !strings.Contains(output, "Hello") {
		err = errors.New("it did not print the answer")
	}
	if err != nil {
		return fmt.Errorf("%s did not finish its turn (%w):\n%s\n%s", alone.name, err, output, proxy.Log())
	}
	fmt.Printf("%s through the proxy outlasted a limit of %v, and finished after %d refusals in %v\n",
		alone.name, longer.duration, longer.refusals(), longer.span())
	return nil
}

// takeTurn runs the agent with an empty environment and a scratch home, and returns what it printed.
func (a agent) takeTurn() (string, error) {
	home, err := os.MkdirTemp("", "agent")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(home)
	for name, text := range a.files {
		path := filepath.Join(home, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return "", err
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			return "", err
		}
	}
	ctx, cancel := context.WithTimeout(context.Background(), turnTime)
	defer cancel()
	cmd := exec.CommandContext(ctx, filepath.Join(*modules, a.program), a.args...)
	cmd.Dir = home
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "TMPDIR=" + home, "DO_NOT_TRACK=1"}
	cmd.Env = append(cmd.Env, a.env...)
	// Each agent's launcher starts the real program as a child, which must end with it.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = time.Second
	output, err := cmd.CombinedOutput()
	return string(output), err
}
