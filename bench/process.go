package main

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"time"

	"google.golang.org/grpc"

	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
	"github.com/retry-decider/decider/internal/testbin"
)

// Servers get one core and load generators the other.
const serverCore, loadCore = "0", "1"

// process is a server that is measured.
type process struct {
	cmd        *exec.Cmd
	addr, http string
}

func start(addr string, args ...string) *process {
	p := &process{cmd: exec.Command("taskset", append([]string{"-c", serverCore}, args...)...), addr: addr}
	check(p.cmd.Start())
	for range 200 {
		if conn, err := net.Dial("tcp", addr); err == nil {
			check(conn.Close())
			return p
		}
		time.Sleep(50 * time.Millisecond)
	}
	p.stop()
	panic(args[0] + " did not start")
}

// startDecider runs the decider with its default flags, metrics on.
func startDecider() *process {
	addr, http := testbin.FixedAddr(), testbin.FixedAddr()
	p := start(addr, *deciderPath, "serve", "--listen", addr, "--http-listen", http)
	p.http = http
	return p
}

func startEmpty() *process {
	addr := testbin.FixedAddr()
	return start(addr, must(os.Executable()), "-serve-empty", addr)
}

func startOPA() *process {
	addr := testbin.FixedAddr()
	return start(addr, *opaPath, "run", "--server", "--addr", addr,
		"--log-level", "error", "--skip-version-check", *regoPath)
}

func (p *process) stop() {
	_ = p.cmd.Process.Kill()
	_ = p.cmd.Wait()
}

// cpu returns the time that the process has run, in user space and in the kernel.
func (p *process) cpu() (total time.Duration) {
	for _, path := range must(filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", p.cmd.Process.Pid))) {
		var ns time.Duration
		must(fmt.Sscan(string(must(os.ReadFile(path))), &ns))
		total += ns
	}
	return total
}

func (p *process) peakMiB() float64 {
	status := must(os.ReadFile(fmt.Sprintf("/proc/%d/status", p.cmd.Process.Pid)))
	return must(strconv.ParseFloat(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]), 64)) / 1024
}

// generate runs a load generator to its end and returns its output.
func generate(args ...string) []byte {
	cmd := exec.Command("taskset", append([]string{"-c", loadCore}, args...)...)
	cmd.Stderr = os.Stderr
	return must(cmd.Output())
}

// emptyServer is the yardstick: grpc-go as it comes, with a handler that does nothing.
type emptyServer struct {
	deciderv1.UnimplementedDeciderServiceServer
}

func (emptyServer) Decide(context.Context, *deciderv1.DecideRequest) (*deciderv1.DecideResponse, error) {
	return &deciderv1.DecideResponse{}, nil
}

func serveEmpty(addr string) error {
	server := grpc.NewServer()
	deciderv1.RegisterDeciderServiceServer(server, emptyServer{})
	return server.Serve(must(net.Listen("tcp", addr)))
}
