package decide

import (
	"strings"

	"github.com/retry-decider/decider/decide/policy"
)

// contextIndex maps each key of contextPolicies to what it selects.
type contextIndex map[string]contextKey

type contextKey struct {
	order  int            // in the file
	groups map[string]int // lower-case value to group; one that does not exist is left out
}

func newContextIndex(f *policy.File) contextIndex {
	byName := make(map[string]int, len(f.Groups))
	for i := len(f.Groups) - 1; i >= 0; i-- {
		byName[f.Groups[i].Name] = i
	}
	x := make(contextIndex, len(f.Context))
	for order, key := range f.Context {
		groups := map[string]int{}
		for _, choice := range key.Choices {
			if group, exists := byName[choice.Group]; exists {
				for _, value := range choice.Values {
					groups[value] = group
				}
			}
		}
		x[key.Key] = contextKey{order, groups}
	}
	return x
}

// selection is a group that a context key selects. The zero value is none.
type selection struct {
	order int // of the key
	index int
	group *policy.Group
}

// offer keeps whichever of s and other has the earlier key.
func (s *selection) offer(other selection) {
	if s.group == nil || other.order < s.order {
		*s = other
	}
}

// applyContext overrides the matched group's settings with those of the first group that the context selects.
func (e *evaluation) applyContext() {
	file := e.policy.file
	nothingToFind := file.AnyContext && len(file.Context) == 0 && !e.req.Explain
	if len(e.req.Context) == 0 || nothingToFind {
		return
	}
	var first, resumes, restarts selection
	for name, value := range e.req.Context {
		key, known := e.policy.context[name]
		if !known && !file.AnyContext {
			e.noteUnknownKey(name)
		}
		i, selects := key.groups[strings.ToLower(value)]
		if !selects || file.Groups[i].Expired(e.now) {
			continue
		}
		s := selection{key.order, i, &file.Groups[i]}
		first.offer(s)
		if s.group.Settings.ResumeFromLastToken.Value {
			resumes.offer(s)
		}
		if s.group.Settings.RestartStream.Value {
			restarts.offer(s)
		}
	}
	if e.req.Explain {
		e.traceContext(first)
	}
	if first.group == nil || e.skipContext {
		return
	}

	settings := file.Resolve(e.matched, first.group)
	if resumes.group != nil {
		settings.ResumeFromLastToken = resumes.group.Settings.ResumeFromLastToken
	}
	if restarts.group != nil {
		settings.RestartStream = restarts.group.Settings.RestartStream
	}
	// With routes, a context also applies to a failure that its group refuses. The refusal stands.
	if e.settings.Action.Value == policy.Fail && settings.Action.Value != policy.Fail {
		settings.Action = e.settings.Action
	}
	if e.settings.MaxRetries.Value == 0 {
		settings.MaxRetries = e.settings.MaxRetries
	}
	e.Group = first.group.Name
	e.GroupIndex = first.index
	e.settings = &settings
}

// noteUnknownKey keeps the key that sorts first, so that the message does not depend on a map's order.
func (e *evaluation) noteUnknownKey(name string) {
	if !e.skipContext || name < e.unknownKey {
		e.skipContext = true
		e.unknownKey = name
	}
}
