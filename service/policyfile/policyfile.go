// Package policyfile reads policies and the files beside them from disk.
package policyfile

import (
	"errors"
	"io"
	"os"
	"strings"

	"github.com/retry-decider/decider/decide"
	"github.com/retry-decider/decider/decide/policy"
)

// Read returns a file's bytes. It stops just past the size limit of a policy, so
// that a reader refuses a huge file without all of it in memory.
func Read(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, policy.MaxBytes+1))
}

// IsURL reports whether the source of a policy is meant as a URL, not a path.
func IsURL(source string) bool { return strings.Contains(source, "://") }

// Load compiles the policy at path, or returns the built-in one if path is empty.
func Load(path string) (*decide.Policy, error) {
	if path == "" {
		return decide.Builtin(), nil
	}
	if IsURL(path) { // not quoted, since it may hold a key
		return nil, errors.New("only serve reads a policy from a URL; download it, and give the file")
	}
	data, err := Read(path)
	if err != nil {
		return nil, err
	}
	return decide.Load(path, data)
}
