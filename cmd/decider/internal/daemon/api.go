package daemon

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/retry-decider/decider/service/api"
	"github.com/retry-decider/decider/service/policyfile"
)

const minPolicyInterval = 10 * time.Millisecond

// APIFlags are the flags of the live policy and the decision log.
type APIFlags struct {
	api.Config // complete after Resolve
	policies   []string
}

// Define adds the flags to set.
func (f *APIFlags) Define(set *pflag.FlagSet) {
	set.StringArrayVar(&f.policies, "policy", nil,
		"read the policy from `FILE|URL`; give both to start on the file if the URL fails "+
			"(default: the built-in policy)")
	set.DurationVar(&f.Policy.Interval, "policy-interval", 30*time.Second, "time between polls of the policy's URL")
	set.StringVar(&f.Policy.TokenFile, "policy-token-file", "", "send the bearer token in `FILE` to the policy's URL")
	set.StringVar(&f.DecisionLog, "decision-log", "", "append each decision and report to `FILE`, as JSON Lines")
	set.BoolVar(&f.DecisionLogBodies, "decision-log-bodies", false,
		"also log bodies, error texts, headers and all context values, which can hold prompts and keys")
}

// Resolve checks the flags and completes Config.
func (f *APIFlags) Resolve() error {
	if err := f.assignPolicies(); err != nil {
		return err
	}
	switch {
	case f.Policy.Interval < minPolicyInterval:
		return fmt.Errorf("--policy-interval must be at least %s", minPolicyInterval)
	case f.Policy.TokenFile != "" && f.Policy.URL == "":
		return errors.New("--policy-token-file needs --policy URL")
	case f.DecisionLogBodies && f.DecisionLog == "":
		return errors.New("--decision-log-bodies needs --decision-log FILE")
	}
	return nil
}

// assignPolicies tells the URL from the file. No message quotes a URL, which may hold a key.
func (f *APIFlags) assignPolicies() error {
	sources := f.policies
	// DECIDER_POLICY cannot be given twice, so it takes "URL FILE". No URL has a space.
	if len(sources) == 1 {
		url, file, both := strings.Cut(strings.TrimSpace(sources[0]), " ")
		if both && policyfile.IsURL(url) {
			sources = []string{url, strings.TrimSpace(file)}
		}
	}
	for _, source := range sources {
		slot := &f.Policy.File
		if policyfile.IsURL(source) {
			slot, source = &f.Policy.URL, strings.TrimSpace(source)
		}
		if source == "" {
			return errors.New("--policy is empty; leave it out to serve the built-in policy")
		}
		if *slot != "" {
			return errors.New("--policy takes at most one file and one URL")
		}
		*slot = source
	}
	return nil
}
