package livepolicy

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/retry-decider/decider/decide/lint"
	"github.com/retry-decider/decider/decide/policy"
)

// maxWarnings is as many as suit a log or a reply.
const maxWarnings = 100

// warnings keeps a policy's warnings, which can take a second to work out. They change only when a group expires.
type warnings struct {
	file *policy.File

	mu      sync.Mutex
	checked time.Time // zero until the first list
	texts   []string
}

func (w *warnings) list() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	now := time.Now()
	newlyExpired := func(g policy.Group) bool { return g.Expired(now) && !g.Expired(w.checked) }
	if !w.checked.IsZero() && !slices.ContainsFunc(w.file.Groups, newlyExpired) {
		return w.texts
	}
	all := lint.Check(w.file, now)
	w.checked, w.texts = now, nil
	for _, warning := range all[:min(len(all), maxWarnings)] {
		w.texts = append(w.texts, warning.String())
	}
	if len(all) > maxWarnings {
		w.texts = append(w.texts, fmt.Sprintf("and %d more; decider check lists them all", len(all)-maxWarnings))
	}
	return w.texts
}
