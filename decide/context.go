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

// applyContext is layer 3. It lays the first selected group over layer 2's.
func (e *evaluation) applyContext() {
	file := e.policy.file
	if len(e.req.Context) == 0 || file.AnyContext && len(file.Context) == 0 && !e.req.Explain {
		return
	}
	var first, resumes, restarts selection
	for name, value := range e.req.Context {
		key, known := e.policy.context[name]
		if !known && !file.AnyContext && (!e.skipContext || name < e.unknownKey) {
			e.skipContext, e.unknownKey = true, name
		}
		if i, selects := key.groups[strings.ToLower(value)]; selects {
			s := selection{key.order, i, &file.Groups[i]}
			first.offer(s)
			if s.group.Settings.ResumeFromLastToken.Value {
				resumes.offer(s)
			}
			if s.group.Settings.RestartStream.Value {
				restarts.offer(s)
			}
		}
	}
	if e.req.Explain {
		e.traceContext(first)
	}
	if first.group == nil || e.skipContext {
		return
	}

	settings := e.policy.resolved[first.index]
	if e.GroupIndex >= 0 {
		settings = file.Resolve(&file.Groups[e.GroupIndex].Settings, &first.group.Settings)
	}
	if resumes.group != nil {
		settings.ResumeFromLastToken = resumes.group.Settings.ResumeFromLastToken
	}
	if restarts.group != nil {
		settings.RestartStream = restarts.group.Settings.RestartStream
	}
	e.Group, e.GroupIndex, e.settings = first.group.Name, first.index, &settings
}
