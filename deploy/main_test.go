//go:build long

// Package deploy holds the checks that take long or need other programs. Each has
// a target in the Makefile.
package deploy

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/retry-decider/decider/internal/testbin"
)

func TestMain(m *testing.M) { testbin.Main(m) }

// background runs a program until the test ends, and shows its output if the test fails.
func background(t *testing.T, name string, args ...string) {
	log := must(os.Create(filepath.Join(t.TempDir(), "log")))
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = cmd.Wait() // it was killed
		_ = log.Close()
		if t.Failed() {
			t.Logf("%s:\n%.4000s", name, must(os.ReadFile(log.Name())))
		}
	})
}

func newFile(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "file")
	must(0, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
