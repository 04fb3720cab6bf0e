package report

import (
	"slices"

	"github.com/retry-decider/decider/cmd/decider/internal/logscan"
	"github.com/retry-decider/decider/cmd/decider/internal/tally"
	"github.com/retry-decider/decider/decide"
	"github.com/retry-decider/decider/decide/classify"
	"github.com/retry-decider/decider/service/decisionlog"
)

type none = struct{}

// counter is a Report in the making.
type counter struct {
	Report
	groups   tally.Tally[string, Counts]
	failures tally.Tally[sort, none]
	origins  tally.Tally[sortFrom, none]
	unknowns tally.Tally[unknownSort, Unknown]
}

type sortFrom struct {
	sort
	Origin
}

func (c *counter) take(at logscan.Place, r *decisionlog.Record, _ none) {
	if r.Kind == decisionlog.KindReport {
		c.addReport(r)
		c.groups.Add(clipName(r.Report.Group)).Value.addReport(r)
		return
	}
	c.addDecision(r)
	c.groups.Add(r.Decision.Group).Value.addDecision(r)
	if r.Decision.Action == decide.Fail.String() {
		c.FailsByReason[r.Decision.Reason]++
	}

	what, origin := sort{r.Classification.Class, r.Status, r.Classification.Summary}, Origin{clipName(r.Provider), clipName(r.Model)}
	c.failures.Add(what)
	c.origins.Add(sortFrom{what, origin})
	// A bare 503 leaves a rule nothing to recognize.
	if !r.Classification.Recognized && (r.Request.HasBody || r.Request.HasError) || r.Classification.Class == classify.Unknown.String() {
		c.Unrecognized++
		if e := c.unknowns.Add(unknownSort{r.Status, origin, r.Decision.Group}); e.Count == 1 {
			e.Value = Unknown{RequestID: clipName(r.RequestID), First: at}
		}
	}
}

func (c *Counts) addDecision(r *decisionlog.Record) {
	if c.Decisions++; r.Attempt == 1 {
		c.Calls++
	}
	if r.Decision.Action == decide.Retry.String() {
		c.Retries++
		c.WaitedMs += int64(r.Decision.DelayMs)
		return
	}
	if c.Fails++; r.Decision.Reason == decide.RetriesExhausted.String() {
		c.Exhausted++
	}
}

func (c *Counts) addReport(r *decisionlog.Record) {
	if c.Reported++; !r.Report.Success {
		return
	}
	if c.Succeeded++; c.SucceededOn == nil {
		c.SucceededOn = map[uint32]int64{}
	}
	// A report names the attempt that failed, so the one that succeeded is the next.
	c.SucceededOn[min(r.Attempt, LastAttempt-1)+1]++
}

func (c *counter) finish(top int) *Report {
	c.TopFailures, c.Groups, c.TopUnrecognized = []Failure{}, []Group{}, []Unknown{}
	origins := c.origins.Sorted()
	for _, e := range first(c.failures.Sorted(), top) {
		failure := Failure{sort: e.Key, Count: e.Count}
		if i := slices.IndexFunc(origins, func(o *tally.Entry[sortFrom, none]) bool { return o.Key.sort == e.Key }); i >= 0 {
			failure.Most, failure.MostCount = origins[i].Key.Origin, origins[i].Count
		}
		c.TopFailures = append(c.TopFailures, failure)
	}
	for _, e := range c.groups.Sorted() {
		c.Groups = append(c.Groups, Group{e.Key, e.Value})
	}
	for _, e := range first(c.unknowns.Sorted(), top) {
		e.Value.unknownSort, e.Value.Count = e.Key, e.Count
		c.TopUnrecognized = append(c.TopUnrecognized, e.Value)
	}
	c.Approximate = c.groups.Lossy || c.failures.Lossy || c.origins.Lossy || c.unknowns.Lossy
	return &c.Report
}

func first[T any](list []T, n int) []T { return list[:min(n, len(list))] }
