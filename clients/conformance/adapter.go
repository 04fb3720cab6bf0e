package conformance

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/retry-decider/decider/internal/testbin"
)

// adapter is a running adapter process and the messages that it has written.
type adapter struct {
	cmd    *exec.Cmd
	stderr bytes.Buffer
	exited chan struct{}
	err    error // why it exited; set before exited is closed

	sending sync.Mutex
	stdin   io.WriteCloser

	mu       sync.Mutex
	messages map[any][]object // by id
}

func startAdapter(command, env []string) (*adapter, error) {
	a := &adapter{exited: make(chan struct{}), messages: map[any][]object{}}
	a.cmd = exec.Command(command[0], command[1:]...)
	a.cmd.Env = append(testbin.Environ(), env...)
	a.cmd.Stderr = &a.stderr
	a.cmd.WaitDelay = time.Second
	a.stdin, _ = a.cmd.StdinPipe()
	stdout, _ := a.cmd.StdoutPipe()
	if err := a.cmd.Start(); err != nil {
		return nil, err
	}
	go func() {
		defer close(a.exited)
		a.err = errors.Join(a.read(stdout), a.cmd.Wait())
	}()
	return a, nil
}

func (a *adapter) read(stdout io.Reader) error {
	decoder := json.NewDecoder(stdout)
	for decoder.More() {
		var message object
		if err := decoder.Decode(&message); err != nil {
			_ = a.cmd.Process.Kill()
			return fmt.Errorf("stdout is not JSON: %w", err)
		}
		a.mu.Lock()
		a.messages[message["id"]] = append(a.messages[message["id"]], message)
		a.mu.Unlock()
	}
	return nil
}

// send writes a command. An adapter that is gone shows in the call's result.
func (a *adapter) send(command object) {
	a.sending.Lock()
	defer a.sending.Unlock()
	_ = json.NewEncoder(a.stdin).Encode(command)
}

func (a *adapter) messagesOf(id any) []object {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.messages[id]
}

// close ends the adapter's input, and checks that it exits cleanly and logged no secret.
func (a *adapter) close() error {
	_ = a.stdin.Close()
	select {
	case <-a.exited:
	case <-time.After(patience):
		_ = a.cmd.Process.Kill()
		return errors.New("the adapter did not exit at the end of its input")
	}
	if a.err != nil {
		return fmt.Errorf("the adapter failed: %w\n%s", a.err, a.stderr.Bytes()[max(0, a.stderr.Len()-4000):])
	}
	for line := range strings.Lines(a.stderr.String()) {
		if strings.Contains(line, secret) {
			return fmt.Errorf("the client logged a secret: %s", line)
		}
	}
	return nil
}
