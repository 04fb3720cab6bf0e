package conformance

import (
	"os/exec"
	"slices"

	"github.com/retry-decider/decider/internal/testbin"
)

// replica is a `decider serve` process that a scenario can stop and start again.
type replica struct {
	binary string
	dir    string // for its log
	flags  []string
	addr   string
	server *testbin.Server
}

// start runs the replica, at the same address as before if it has run.
func (r *replica) start() error {
	args := slices.Concat([]string{"serve", "--listen", r.addr, "--http-listen", "off"}, r.flags)
	cmd := exec.Command(r.binary, args...)
	cmd.Env = testbin.Environ()
	server, err := testbin.Launch(cmd, r.dir)
	if err != nil {
		return err
	}
	r.server, r.addr = server, server.GRPC
	return nil
}

func (r *replica) stop() { r.server.Kill() }
