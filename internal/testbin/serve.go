package testbin

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

// Patience is how long a test waits for what should take a moment, even on a loaded machine.
const Patience = 30 * time.Second

var listening = regexp.MustCompile(`msg=listening (grpc|proxy)="?([^\s"]+)"? http="?([^\s"]+).*\n`)

// Server is a running `decider serve` or `decider proxy`.
type Server struct {
	*exec.Cmd
	GRPC, Proxy, HTTP string // where it listens

	log    *os.File
	exited chan struct{}
}

// Serve starts a server on free loopback ports, unless flags name others.
func Serve(t testing.TB, flags ...string) *Server {
	t.Helper()
	args := slices.Concat([]string{"serve", "--listen", "127.0.0.1:0", "--http-listen", "127.0.0.1:0"}, flags)
	return Start(t, Command(t, args...))
}

// Start runs a [Command] that serves, and returns once it listens. A data race in it fails the test.
func Start(t testing.TB, cmd *exec.Cmd) *Server {
	t.Helper()
	s, err := Launch(cmd, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		s.Kill()
		if strings.Contains(s.Log(), "WARNING: DATA RACE") {
			t.Errorf("the server has a data race:\n%s", s.Log())
		}
	})
	return s
}

// Launch is [Start] for a program that is not a test. It keeps the log in dir. The caller must stop the server.
func Launch(cmd *exec.Cmd, dir string) (*Server, error) {
	log, err := os.CreateTemp(dir, "stderr")
	if err != nil {
		return nil, err
	}
	defer log.Close()
	cmd.Stderr = log
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	s := &Server{Cmd: cmd, log: log, exited: make(chan struct{})}
	go func() {
		_ = cmd.Wait() // ProcessState has the result.
		close(s.exited)
	}()

	poll(func() bool { return s.hasExited() || listening.MatchString(s.Log()) })
	found := listening.FindStringSubmatch(s.Log())
	if found == nil {
		s.Kill()
		return nil, fmt.Errorf("the server did not start:\n%s", s.Log())
	}
	s.HTTP = found[3]
	if found[1] == "proxy" {
		s.Proxy = found[2]
	} else {
		s.GRPC = found[2]
	}
	return s, nil
}

// Log returns all that the server has written to standard error.
func (s *Server) Log() string {
	data, _ := os.ReadFile(s.log.Name())
	return string(data)
}

// Kill ends the server as a crash would, and waits until it is gone.
func (s *Server) Kill() {
	_ = s.Process.Kill() // It may be gone already.
	<-s.exited
}

// Stop sends a signal, and waits for the server to exit with status 0.
func (s *Server) Stop(t testing.TB, signal os.Signal) {
	t.Helper()
	_ = s.Process.Signal(signal) // It may be gone already.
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
	if !poll(holds) {
		t.Fatalf("gave up waiting until %s", what)
	}
}

// poll reports whether holds returns true within [Patience].
func poll(holds func() bool) bool {
	end := time.Now().Add(Patience)
	for !holds() {
		if time.Now().After(end) {
			return false
		}
		time.Sleep(5 * time.Millisecond)
	}
	return true
}
