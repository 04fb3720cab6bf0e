// Package decide tells whether to retry a failed model call, and after how long.
//
//	facts -> classify -> choose a group -> guards -> delay -> line -> route -> decision
//
// [Load] compiles a policy once. [Policy.Decide] does no I/O and remembers nothing: it
// depends only on the policy, the request, the clock and, with no request id, a random draw.
package decide

import (
	"sync"

	"github.com/retry-decider/decider/decide/policy"
)

// Policy is a compiled policy. It never changes, and is safe for concurrent use.
type Policy struct {
	file    *policy.File
	version string
	base    policy.Settings // resolved
	// resolved gives each group's settings over base. They take over a kilobyte, so each is made on first use.
	resolved []func() *policy.Settings
	index    index
	context  contextIndex
	// contextLimits go with every closure of a line.
	contextLimits []groupLimit
}

// Load compiles a policy file, or DeepSeek Harness settings, in YAML or JSON.
// name is what messages call the file. Any error is a [policy.Problems], which
// holds everything wrong with the file.
func Load(name string, data []byte) (*Policy, error) {
	file, err := policy.Read(name, data)
	if err != nil {
		return nil, err
	}
	return Compile(file), nil
}

// Compile compiles a policy that has been read. The caller must not change file afterwards.
func Compile(file *policy.File) *Policy {
	p := &Policy{
		file:     file,
		version:  file.Version(),
		base:     file.Resolve(nil, nil),
		resolved: make([]func() *policy.Settings, len(file.Groups)),
		index:    newIndex(file),
		context:  newContextIndex(file),
	}
	for i := range file.Groups {
		p.resolved[i] = sync.OnceValue(func() *policy.Settings { return new(file.Resolve(&file.Groups[i], nil)) })
	}
	p.contextLimits = newContextLimits(file, p.context)
	return p
}

var builtin = sync.OnceValue(func() *Policy {
	p, err := Load("builtin", []byte(policy.BuiltinYAML))
	if err != nil {
		panic(err)
	}
	return p
})

// Builtin returns the policy that applies when there is no file.
func Builtin() *Policy { return builtin() }

// Version returns the policy's content hash.
func (p *Policy) Version() string { return p.version }

// File returns what the policy says. The caller must not change it.
func (p *Policy) File() *policy.File { return p.file }
