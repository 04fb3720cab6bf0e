// Package replay tells which logged decisions another policy would change.
package replay

import (
	"github.com/retry-decider/decider/cmd/decider/internal/logscan"
	"github.com/retry-decider/decider/cmd/decider/internal/tally"
	"github.com/retry-decider/decider/decide"
	"github.com/retry-decider/decider/service/decisionlog"
)

// Result is what a policy would have done. Each decision is in one of the four counts.
type Result struct {
	PolicyVersion string        `json:"policyVersion"`
	Log           logscan.Stats `json:"log"`
	Decisions     int64         `json:"decisions"`

	Unchanged int64 `json:"unchanged"`
	Relabeled int64 `json:"relabeled"` // by another group or for another reason, to the same effect
	Changed   int64 `json:"changed"`
	Unjudged  int64 `json:"unjudged"`

	Kinds       map[Kind]int64 `json:"kinds"`
	Groups      []Group        `json:"groups"`      // the largest first
	Approximate bool           `json:"approximate"` // there were so many groups that their counts may fall short
}

// Group is the decisions about one sort of failure that fare alike.
type Group struct {
	sort
	Count        int64         `json:"count"`
	MeanBeforeMs int64         `json:"meanBeforeDelayMs"`
	MeanAfterMs  int64         `json:"meanAfterDelayMs"`
	First        logscan.Place `json:"first"`
}

type sort struct {
	Kind   Kind    `json:"kind"`
	Class  string  `json:"class"`
	Status uint32  `json:"status"`
	Before Outcome `json:"before"`
	After  Outcome `json:"after,omitzero"`
}

type sums struct {
	beforeMs, afterMs int64
	first             logscan.Place
}

// Run judges each decision in the logs. It calls each, if it is not nil, with
// every one that is not known to stay the same.
func Run(p *decide.Policy, logs *logscan.Logs, each func(logscan.Place, Judgment)) (*Result, error) {
	result := &Result{PolicyVersion: p.Version(), Kinds: map[Kind]int64{}, Groups: []Group{}}
	var groups tally.Tally[sort, sums]
	work := func(r *decisionlog.Record) (j Judgment) {
		if r.Kind == decisionlog.KindDecision {
			j = judge(p, r)
		}
		return j
	}
	var err error
	result.Log, err = logscan.Scan(logs, work, func(at logscan.Place, r *decisionlog.Record, j Judgment) {
		if r.Kind != decisionlog.KindDecision {
			return
		}
		if result.count(j.Kind); j.Kind == Same {
			return
		}
		group := groups.Add(sort{j.Kind, r.Classification.Class, r.Status, j.Before, j.After})
		if group.Count == 1 {
			group.Value.first = at
		}
		group.Value.beforeMs += j.BeforeMs
		group.Value.afterMs += j.AfterMs
		if each != nil {
			each(at, j)
		}
	})
	for _, e := range groups.Sorted() {
		result.Groups = append(result.Groups, Group{e.Key, e.Count, e.Value.beforeMs / e.Count, e.Value.afterMs / e.Count, e.Value.first})
	}
	result.Approximate = groups.Lossy
	return result, err
}

func (r *Result) count(kind Kind) {
	switch r.Decisions++; {
	case kind == Same:
		r.Unchanged++
		return
	case kind == OtherLabel:
		r.Relabeled++
	case kind.Judged():
		r.Changed++
	default:
		r.Unjudged++
	}
	r.Kinds[kind]++
}
