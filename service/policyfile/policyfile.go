// Package policyfile loads a policy from disk.
package policyfile

import (
	"errors"
	"strings"

	"github.com/retry-decider/decider/decide"
	"github.com/retry-decider/decider/decide/policy"
	"github.com/retry-decider/decider/internal/smallfile"
)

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
	data, err := smallfile.Read(path, policy.MaxBytes)
	if err != nil {
		return nil, err
	}
	return decide.Load(path, data)
}
