package metrics

import (
	"github.com/prometheus/client_golang/prometheus"

	"github.com/retry-decider/decider/decide"
	"github.com/retry-decider/decider/decide/classify"
)

var delayBucketsMs = []float64{
	100, 200, 500, 1000, 2000, 5000, 10_000, 20_000, 30_000, 60_000, 120_000, 300_000, 600_000,
}

// decisionSeries exist from the start, so that Prometheus sees the first increase of each.
type decisionSeries struct {
	delay   prometheus.Observer
	byClass [len(classify.ClassNames)]classSeries
}

// classSeries count the decisions about one class of failure.
type classSeries struct {
	byReason                           [len(decide.ReasonNames)]prometheus.Counter
	byScope                            [len(classify.ScopeNames)]prometheus.Counter
	uncertain, probes, closures, moves prometheus.Counter
}

func (m *Metrics) addDecisionSeries() {
	m.delay = m.histogram("dsh_retry_delay_ms",
		"Waits before a retry, in milliseconds.", delayBucketsMs).WithLabelValues()
	decisions := m.counter("decider_decisions_total", "Decisions made.", "action", "reason", "class")
	failures := m.counter("decider_failures_total",
		"Failures, by what must change for the call to work at once.", "class", "failure_scope")
	uncertain := m.counter("decider_uncertain_failures_total",
		"Failures whose class rests on weak or contradictory evidence.", "class")
	probes := m.counter("decider_probes_total", "Retries given to find out about an uncertain failure.", "class")
	closures := m.counter("decider_line_closures_total", "Decisions that closed a client's line.", "class")
	moves := m.counter("decider_route_moves_total", "Decisions that moved a call to another route.", "class")

	for class := 1; class < len(classify.ClassNames); class++ {
		name, series := classify.ClassNames[class], &m.byClass[class]
		for reason := decide.ServerHint; int(reason) < len(series.byReason); reason++ {
			series.byReason[reason] = decisions.WithLabelValues(actionOf(reason).String(), reason.String(), name)
		}
		for scope := classify.ScopeRequest; int(scope) < len(series.byScope); scope++ {
			series.byScope[scope] = failures.WithLabelValues(name, scope.String())
		}
		series.uncertain = uncertain.WithLabelValues(name)
		series.probes = probes.WithLabelValues(name)
		series.closures = closures.WithLabelValues(name)
		series.moves = moves.WithLabelValues(name)
	}
}

func actionOf(reason decide.Reason) decide.Action {
	if reason == decide.ServerHint || reason == decide.Backoff || reason == decide.Failover {
		return decide.Retry
	}
	return decide.Fail
}

func (s *decisionSeries) decided(d *decide.Decision) {
	series := &s.byClass[d.Classification.Class]
	series.byReason[d.Reason].Inc()
	series.byScope[d.Classification.Scope].Inc()
	if d.Classification.Uncertain {
		series.uncertain.Inc()
	}
	if d.Probe {
		series.probes.Inc()
	}
	if d.CloseLine != nil {
		series.closures.Inc()
	}
	if d.Reason == decide.Failover {
		series.moves.Inc()
	}
	if d.Action == decide.Retry {
		s.delay.Observe(float64(d.DelayMs))
	}
}
