// Package replay is the command "decider replay". It tells which logged decisions another
// policy would change.
package replay

import (
	"github.com/retry-decider/decider/cmd/decider/internal/logscan"
	"github.com/retry-decider/decider/cmd/decider/internal/tally"
	"github.com/retry-decider/decider/decide"
	"github.com/retry-decider/decider/service/decisionlog"
)

// result is what a policy would have done. Each decision is in one of the four counts.
type result struct {
	PolicyVersion string        `json:"policyVersion"`
	Log           logscan.Stats `json:"log"`
	Decisions     int64         `json:"decisions"`

	Unchanged int64 `json:"unchanged"`
	Relabeled int64 `json:"relabeled"` // by another group or for another reason, to the same effect
	Changed   int64 `json:"changed"`
	Unjudged  int64 `json:"unjudged"`

	Kinds       map[kind]int64 `json:"kinds"`
	Rows        []row          `json:"groups"`      // the largest first
	Approximate bool           `json:"approximate"` // there were so many rows that their counts may fall short
}

// row is the decisions that have one class and status, and would change in the same way.
type row struct {
	rowKey
	Count        int64         `json:"count"`
	MeanBeforeMs int64         `json:"meanBeforeDelayMs"`
	MeanAfterMs  int64         `json:"meanAfterDelayMs"`
	First        logscan.Place `json:"first"`
}

type rowKey struct {
	Kind   kind    `json:"kind"`
	Class  string  `json:"class"`
	Status uint32  `json:"status"`
	Before outcome `json:"before"`
	After  outcome `json:"after,omitzero"`
}

type rowSums struct {
	beforeMs, afterMs int64
	first             logscan.Place
}

// replay judges each decision in the logs. It calls each, if that is not nil, with
// every one that is not known to stay the same.
func replay(p *decide.Policy, logs *logscan.Logs, each func(logscan.Place, judgment)) (*result, error) {
	res := &result{PolicyVersion: p.Version(), Kinds: map[kind]int64{}, Rows: []row{}}
	var rows tally.Tally[rowKey, rowSums]
	calls := histories{policy: p}

	// The logged history is usually the right one, and judging with it can be done on every core.
	judgeAlone := func(r *decisionlog.Record) judgment {
		if r.Kind != decisionlog.KindDecision {
			return judgment{}
		}
		return judge(p, r, r.Request.History)
	}
	take := func(at logscan.Place, r *decisionlog.Record, j judgment) {
		if r.Kind != decisionlog.KindDecision {
			return
		}
		j = calls.correct(r, j)
		res.count(j.Kind)
		if j.Kind == same {
			return
		}
		entry := rows.Add(rowKey{j.Kind, r.Classification.Class, r.Status, j.Before, j.After})
		if entry.Count == 1 {
			entry.Value.first = at
		}
		entry.Value.beforeMs += j.BeforeMs
		entry.Value.afterMs += j.AfterMs
		if each != nil {
			each(at, j)
		}
	}
	var err error
	res.Log, err = logscan.Scan(logs, judgeAlone, take)

	for _, e := range rows.Sorted() {
		res.Rows = append(res.Rows, row{
			rowKey:       e.Key,
			Count:        e.Count,
			MeanBeforeMs: e.Value.beforeMs / e.Count,
			MeanAfterMs:  e.Value.afterMs / e.Count,
			First:        e.Value.first,
		})
	}
	res.Approximate = rows.Lossy
	return res, err
}

func (r *result) count(k kind) {
	r.Decisions++
	switch {
	case k == same:
		r.Unchanged++
		return
	case k == otherLabel:
		r.Relabeled++
	case k.judged():
		r.Changed++
	default:
		r.Unjudged++
	}
	r.Kinds[k]++
}
