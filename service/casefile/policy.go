package casefile

import (
	"path/filepath"
	"strings"
	"time"

	"github.com/retry-decider/decider/decide"
	"github.com/retry-decider/decider/decide/policy"
	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
	"github.com/retry-decider/decider/internal/yamldoc"
	"github.com/retry-decider/decider/service/convert"
	"github.com/retry-decider/decider/service/policyfile"
)

// Policy is the policy that a case names. The zero value is the built-in one.
// It is not safe for concurrent use.
type Policy struct {
	Path     string       // of the policy's file, if it has one
	Inline   *yamldoc.Doc // the policy itself, if the case file holds it
	compiled *decide.Policy
}

// Load compiles the policy on its first call.
func (p *Policy) Load() (*decide.Policy, error) {
	if p.compiled != nil {
		return p.compiled, nil
	}
	var err error
	p.compiled, err = p.compile()
	return p.compiled, err
}

func (p *Policy) compile() (*decide.Policy, error) {
	if p.Inline == nil {
		return policyfile.Load(p.Path)
	}
	file, err := policy.ReadDoc(p.Inline)
	if err != nil {
		return nil, err
	}
	return decide.Compile(file), nil
}

// Decide is a [DecideFunc] that uses the policy in this process.
func (p *Policy) Decide(in *deciderv1.DecideRequest) (*deciderv1.DecideResponse, error) {
	compiled, err := p.Load()
	if err != nil {
		return nil, err
	}
	return convert.Decide(compiled, in, time.Now())
}

// readPolicy reads a policy given inline, a path, or the word builtin.
func (r *reader) readPolicy(n *yamldoc.Node) *Policy {
	if yamldoc.IsMap(n) {
		return &Policy{Inline: r.Subdocument(n)}
	}
	path, _ := r.Text(n, "policy")
	switch {
	case strings.Contains(path, "\n"):
		r.Errorf(yamldoc.At(n),
			"policy must be a file's path, or the policy itself as a mapping; remove the | after the colon")
	case path == "builtin":
		return &Policy{}
	case !filepath.IsAbs(path):
		path = filepath.Join(filepath.Dir(r.path), path)
	}
	if r.policies[path] == nil {
		r.policies[path] = &Policy{Path: path}
	}
	return r.policies[path]
}
