// Package testbin builds the real decider binary once for a package's tests, and runs it.
package testbin

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

const mainPackage = "github.com/retry-decider/decider/cmd/decider"

var dir string

// Main runs a package's tests and then removes the binary. Call it from TestMain.
func Main(m *testing.M) {
	var err error
	if dir, err = os.MkdirTemp("", "decider-test"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	m.Run()
}

var build = sync.OnceValues(func() (string, error) {
	if dir == "" {
		panic("TestMain must call testbin.Main")
	}
	path := filepath.Join(dir, "decider")
	race := fmt.Sprintf("-race=%t", Race)
	// With its profile, the binary could share no compiled package with the tests.
	cmd := exec.Command("go", "build", race, "-pgo=off", "-buildvcs=false", "-o", path, mainPackage)
	out, err := cmd.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("go build: %w\n%s", err, out)
	}
	// go test reuses a result until something that the test read has changed, so read the binary's folders.
	const ownFolders = "{{if and .Module .Module.Main}}{{.Dir}}{{end}}"
	sources, err := exec.Command("go", "list", "-deps", "-f", ownFolders, mainPackage).Output()
	for source := range strings.Lines(string(sources)) {
		_, _ = os.ReadDir(strings.TrimSpace(source))
	}
	return path, err
})

// Path returns the path of the binary.
func Path(t testing.TB) string {
	t.Helper()
	path, err := build()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// Command returns a run of the binary that sees no DECIDER_* variable of the
// user's. It is killed if it outlasts the test.
func Command(t testing.TB, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), Path(t), args...)
	cmd.Env = Environ()
	return cmd
}

// Environ returns the environment without the user's DECIDER_* variables. In it a data race ends a process at once.
func Environ() []string {
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "DECIDER_") })
	return append(env, "GORACE=halt_on_error=1 atexit_sleep_ms=0")
}
