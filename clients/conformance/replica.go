package conformance

import (
	"bufio"
	"fmt"
	"io"
	"os/exec"
	"regexp"
	"slices"
)

var listening = regexp.MustCompile(`msg=listening.* grpc="?([^\s"]+)`)

// Replica is a `decider serve` process.
type Replica struct {
	// Addr is where it takes gRPC calls.
	Addr string

	binary string
	flags  []string
	cmd    *exec.Cmd
}

// Serve starts a decider on a free loopback port, and returns once it listens.
func Serve(binary string, flags ...string) (*Replica, error) {
	r := &Replica{Addr: "127.0.0.1:0", binary: binary, flags: flags}
	return r, r.Start()
}

// Start runs a stopped replica again, at the same address.
func (r *Replica) Start() error {
	r.cmd = exec.Command(r.binary, slices.Concat([]string{"serve", "--listen", r.Addr, "--http-listen", "off"}, r.flags)...)
	r.cmd.Env = cleanEnv()
	stderr, _ := r.cmd.StderrPipe()
	if err := r.cmd.Start(); err != nil {
		return err
	}
	var log string
	for lines := bufio.NewScanner(stderr); lines.Scan(); log += lines.Text() + "\n" {
		if found := listening.FindStringSubmatch(lines.Text()); found != nil {
			r.Addr = found[1]
			go func() { _, _ = io.Copy(io.Discard, stderr) }()
			return nil
		}
	}
	return fmt.Errorf("decider serve: %w\n%s", r.cmd.Wait(), log)
}

// Stop kills the replica, as a crash would.
func (r *Replica) Stop() {
	if r.cmd.Process != nil {
		_ = r.cmd.Process.Kill()
		_ = r.cmd.Wait()
	}
}
