package report

import (
	"slices"

	"github.com/retry-decider/decider/cmd/decider/internal/logscan"
	"github.com/retry-decider/decider/cmd/decider/internal/recent"
	"github.com/retry-decider/decider/cmd/decider/internal/tally"
	"github.com/retry-decider/decider/decide"
	"github.com/retry-decider/decider/decide/classify"
	"github.com/retry-decider/decider/internal/humanize"
	"github.com/retry-decider/decider/service/decisionlog"
)

type none = struct{}

// counter is a summary in the making.
type counter struct {
	summary
	groups       tally.Tally[string, counts]
	failures     tally.Tally[failureKey, none]
	sources      tally.Tally[failureSource, none]
	unrecognized tally.Tally[unrecognizedKey, unrecognizedRow]
	probes       tally.Tally[probeKey, outcomes]
	moves        tally.Tally[moveKey, outcomes]

	// awaited tells where to count the report of each probe and move. A report names no rule or route itself.
	awaited recent.Map[retryID, *outcomes]
}

type failureSource struct {
	failureKey
	source
}

// retryID is what a decision and the report of its retry share.
type retryID struct {
	requestID string
	attempt   uint32
}

// clipName shortens a name from a log, which a caller may have made as long as it liked.
func clipName(name string) string { return humanize.Clip(name, 128) }

func (c *counter) add(at logscan.Place, r *decisionlog.Record, _ none) {
	if r.Kind == decisionlog.KindReport {
		c.addReport(r)
		c.groups.Add(clipName(r.Report.Group)).Value.addReport(r)
		if awaited, ok := c.awaited.Get(retryID{clipName(r.RequestID), r.Attempt}); ok {
			awaited.addOutcome(r.Report.Success)
		}
		return
	}
	c.addDecision(r)
	c.groups.Add(r.Decision.Group).Value.addDecision(r)
	if r.Decision.Action == decide.Fail.String() {
		c.FailsByReason[r.Decision.Reason]++
	}
	if r.Decision.CloseLine != nil {
		c.LineClosures++
	}
	c.addFailure(at, r)
	c.addProbeOrMove(r)
}

func (c *counter) addFailure(at logscan.Place, r *decisionlog.Record) {
	reading := r.Classification.Engine()
	key := failureKey{r.Classification.Class, r.Status, reading.Summary, reading.Scope.String(), reading.Uncertain}
	from := source{clipName(r.Provider), clipName(r.Model)}
	c.failures.Add(key)
	c.sources.Add(failureSource{key, from})
	if reading.Uncertain {
		c.Uncertain++
	}

	// A bare 503 leaves a rule nothing to recognize.
	hadText := r.Request.HasBody || r.Request.HasError
	if (hadText && !reading.Recognized) || r.Classification.Class == classify.Unknown.String() {
		c.Unrecognized++
		entry := c.unrecognized.Add(unrecognizedKey{r.Status, from, r.Decision.Group})
		if entry.Count == 1 {
			entry.Value = unrecognizedRow{RequestID: clipName(r.RequestID), First: at}
		}
	}
}

func (c *counter) addProbeOrMove(r *decisionlog.Record) {
	reading := &r.Classification
	var awaited *outcomes
	switch {
	case r.Decision.Probe:
		awaited = &c.probes.Add(probeKey{reading.Rule, reading.Class, reading.Transient}).Value
	case r.MovedTo() != "":
		awaited = &c.moves.Add(moveKey{clipName(r.FailedRoute()), clipName(r.MovedTo()), reading.Class}).Value
	}
	if awaited != nil && r.RequestID != "" {
		c.awaited.Set(retryID{clipName(r.RequestID), r.Attempt}, awaited)
	}
}

func (c *counts) addDecision(r *decisionlog.Record) {
	c.Decisions++
	if r.Attempt == 1 {
		c.Calls++
	}
	if r.Decision.Action == decide.Retry.String() {
		c.Retries++
		c.WaitedMs += int64(r.Decision.DelayMs)
		return
	}
	c.Fails++
	if r.Decision.Reason == decide.RetriesExhausted.String() {
		c.Exhausted++
	}
}

func (c *counts) addReport(r *decisionlog.Record) {
	c.addOutcome(r.Report.Success)
	if !r.Report.Success {
		return
	}
	if c.SucceededOn == nil {
		c.SucceededOn = map[uint32]int64{}
	}
	// A report names the attempt that failed, so the one that succeeded is the next.
	c.SucceededOn[min(r.Attempt, lastAttempt-1)+1]++
}

func (o *outcomes) addOutcome(success bool) {
	o.Reported++
	if success {
		o.Succeeded++
	}
}

// finish turns the tallies into rows. No list is nil, so that JSON has an empty one.
func (c *counter) finish(top int) *summary {
	c.TopFailures = c.topFailures(top)
	c.Groups = []groupRow{}
	for _, e := range c.groups.Sorted() {
		c.Groups = append(c.Groups, groupRow{e.Key, e.Value})
	}
	c.Probes = []probeRow{}
	for _, e := range c.probes.Sorted() {
		c.Probes = append(c.Probes, probeRow{e.Key, e.Count, e.Value})
	}
	c.Moves = []moveRow{}
	for _, e := range c.moves.Sorted() {
		c.Moves = append(c.Moves, moveRow{e.Key, e.Count, e.Value})
	}
	c.TopUnrecognized = []unrecognizedRow{}
	for _, e := range first(c.unrecognized.Sorted(), top) {
		e.Value.unrecognizedKey, e.Value.Count = e.Key, e.Count
		c.TopUnrecognized = append(c.TopUnrecognized, e.Value)
	}
	c.Approximate = c.groups.Lossy || c.failures.Lossy || c.sources.Lossy || c.unrecognized.Lossy ||
		c.probes.Lossy || c.moves.Lossy
	return &c.summary
}

func (c *counter) topFailures(top int) []failureRow {
	rows := []failureRow{}
	sources := c.sources.Sorted()
	for _, e := range first(c.failures.Sorted(), top) {
		row := failureRow{failureKey: e.Key, Count: e.Count}
		hadIt := func(s *tally.Entry[failureSource, none]) bool { return s.Key.failureKey == e.Key }
		if i := slices.IndexFunc(sources, hadIt); i >= 0 {
			row.TopSource, row.TopSourceCount = sources[i].Key.source, sources[i].Count
		}
		rows = append(rows, row)
	}
	return rows
}

func first[T any](list []T, n int) []T { return list[:min(n, len(list))] }
