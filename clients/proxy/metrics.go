package proxy

import (
	"context"
	"net/http"
	"strconv"
	"sync/atomic"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/retry-decider/decider/clients/go/retrydecider"
	"github.com/retry-decider/decider/service/metrics"
)

// series are the proxy's own metrics. The only label that is no enum is a route's name.
type series struct {
	responses      *prometheus.CounterVec
	holds          prometheus.Counter
	standInRetries prometheus.Counter
	held, retrying atomic.Int64 // calls that wait now
}

// newSeries registers the series, unless registry is nil.
func newSeries(registry *metrics.Metrics) *series {
	s := &series{
		responses: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "decider_proxy_responses_total",
			Help: "Responses to callers, by the route that answered and their status.",
		}, []string{"route", "status_code"}),
		holds: prometheus.NewCounter(prometheus.CounterOpts{
			Name: "decider_proxy_holds_total",
			Help: "Calls that had to wait in a line.",
		}),
		standInRetries: prometheus.NewCounter(prometheus.CounterOpts{
			Name: "decider_proxy_stand_in_retries_total",
			Help: "Retries that the stand-in rule ordered, because the decider gave no decision.",
		}),
	}
	retrying := prometheus.NewGaugeFunc(prometheus.GaugeOpts{
		Name: "decider_proxy_retrying_calls",
		Help: "Calls that wait out the delay before a retry.",
	}, func() float64 { return float64(s.retrying.Load()) })
	if registry != nil {
		registry.Register(s.responses, s.holds, s.standInRetries, retrying)
		registry.HeldCalls(func() int { return int(s.held.Load()) })
	}
	return s
}

func (s *series) hooks() retrydecider.Hooks {
	return retrydecider.Hooks{
		OnHeld: func(ctx context.Context, _ retrydecider.Attempt) {
			s.holds.Inc()
			callOf(ctx).startWaiting(&s.held)
		},
		OnRetryScheduled: func(ctx context.Context, _ retrydecider.Attempt, decision retrydecider.Decision) {
			if decision.StandIn {
				s.standInRetries.Inc()
			}
			callOf(ctx).startWaiting(&s.retrying)
		},
		// A retry goes through its line, and OnHeld runs only for a call's first wait there.
		OnRetryStarted: func(ctx context.Context, _ retrydecider.Attempt, _ retrydecider.Decision) {
			callOf(ctx).startWaiting(&s.held)
		},
		BeforeRequest: func(ctx context.Context, _ retrydecider.Attempt) error {
			callOf(ctx).stopWaiting()
			return nil
		},
	}
}

func (c *call) startWaiting(count *atomic.Int64) {
	c.stopWaiting()
	c.waiting = count
	count.Add(1)
}

func (c *call) stopWaiting() {
	if c.waiting != nil {
		c.waiting.Add(-1)
		c.waiting = nil
	}
}

// answered counts a response. Statuses that nobody uses share a label for each hundred, such as 4xx.
func (s *series) answered(route string, status int) {
	const overloaded = 529 // Anthropic's
	label := strconv.Itoa(status)
	if http.StatusText(status) == "" && status != statusCallerLeft && status != overloaded {
		label = label[:1] + "xx"
	}
	s.responses.WithLabelValues(route, label).Inc()
}
