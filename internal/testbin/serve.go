package testbin

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
	"time"
)

// Patience is how long a test waits for what should take a moment, even on a loaded machine.
const Patience = 30 * time.Second

var listening = regexp.MustCompile(`msg=listening grpc=(\S+) http=(\S+)\n`)

// Server is a running `decider serve`.
type Server struct {
	*exec.Cmd
	GRPC, HTTP string // where it listens

	logPath string
	exited  chan struct{}
}

// Serve starts a server on free loopback ports, unless flags name others.
func Serve(t testing.TB, flags ...string) *Server {
	t.Helper()
	return Start(t, Command(t, slices.Concat([]string{"serve", "--listen", "127.0.0.1:0", "--http-listen", "127.0.0.1:0"}, flags)...))
}

// Start runs a [Command] that serves, and returns once it listens.
func Start(t testing.TB, cmd *exec.Cmd) *Server {
	t.Helper()
	s := &Server{Cmd: cmd, logPath: filepath.Join(t.TempDir(), "stderr"), exited: make(chan struct{})}
	log, err := os.Create(s.logPath)
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	cmd.Stderr = log
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		_ = cmd.Wait() // ProcessState tells
		close(s.exited)
	}()
	t.Cleanup(func() { <-s.exited })
	Eventually(t, "the server listens", func() bool { return s.hasExited() || listening.MatchString(s.Log()) })
	found := listening.FindStringSubmatch(s.Log())
	if found == nil {
		t.Fatalf("the server did not start:\n%s", s.Log())
	}
	s.GRPC, s.HTTP = found[1], found[2]
	return s
}

// Log returns all that the server has written to standard error.
func (s *Server) Log() string {
	data, _ := os.ReadFile(s.logPath)
	return string(data)
}

// Stop sends a signal, and waits for the server to exit with status 0.
func (s *Server) Stop(t testing.TB, signal os.Signal) {
	t.Helper()
	_ = s.Process.Signal(signal) // it may be gone already
	Eventually(t, "the server exits", s.hasExited)
	if !s.ProcessState.Success() {
		t.Fatalf("the server ended with %s:\n%s", s.ProcessState, s.Log())
	}
}

func (s *Server) hasExited() bool {
	select {
	case <-s.exited:
		return true
	default:
		return false
	}
}

// Eventually waits until holds returns true, and fails the test after [Patience].
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for start := time.Now(); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Since(start) > Patience {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}
