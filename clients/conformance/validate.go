package conformance

import (
	"errors"
	"fmt"
	"slices"
)

// recordedKeys are the observations that only a recorder can make.
var recordedKeys = []string{"asked", "answers", "reports", "pending"}

// validate refuses a scenario that is misspelled, or that could pass without showing anything.
func (s scenario) validate() error {
	if s.Name == "" || len(s.Steps) == 0 {
		return errors.New("a scenario needs a name and steps")
	}
	err := errors.Join(checkNames(s.Needs, Features), checkNames(s.Lacks, Features), configSchema(s.Config))
	if err != nil {
		return err
	}
	if len(s.Steps[len(s.Steps)-1].Expect) == 0 {
		return errors.New("the last step expects nothing")
	}
	var names []string
	for i, step := range s.Steps {
		if err := step.validate(names, s.Serve == nil); err != nil {
			return fmt.Errorf("step %d: %w", i+1, err)
		}
		if step.Name != "" {
			names = append(names, step.Name)
		}
	}
	return nil
}

func (s step) validate(earlierCalls []string, hasRecorder bool) error {
	problems := []error{
		oneOf("", "stop", "start", "hang")(s.Decider),
		oneOf("", "cancel", "release", "hang", "continue")(s.Then),
		callSchema(s.Call),
		observationSchema(s.When),
		observationSchema(s.Expect),
	}
	for _, reply := range s.Replies {
		problems = append(problems, reply.Validate())
	}
	refuseIf := func(wrong bool, message string) {
		if wrong {
			problems = append(problems, errors.New(message))
		}
	}
	needsRecorder := s.Decider == "hang" || s.Then == "hang" || hasAnyKey(s.When, recordedKeys) ||
		hasAnyKey(s.Expect, recordedKeys)
	startsCall := s.Call != nil || s.Path != "" || s.Replies != nil
	refuseIf(needsRecorder && !hasRecorder, "a scenario with `serve` has no recorder")
	refuseIf(s.When != nil && s.Then == "", "`when` needs `then`")
	refuseIf(s.Then == "continue" && (s.Expect != nil || s.NotBefore != nil), "a step that continues checks nothing")
	refuseIf(s.Resume != "" && startsCall, "a step that resumes a call cannot describe one")
	refuseIf(s.Resume != "" && !slices.Contains(earlierCalls, s.Resume), "`resume` names no earlier call")
	refuseIf(s.NotBefore != nil && !slices.Contains(earlierCalls, s.NotBefore.Call),
		"`notBefore` names no earlier call")
	return errors.Join(problems...)
}

func hasAnyKey(fields object, keys []string) bool {
	return slices.ContainsFunc(keys, func(key string) bool {
		_, ok := fields[key]
		return ok
	})
}
