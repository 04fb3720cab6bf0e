// Package metrics keeps the service's Prometheus series. Label values come only
// from enums and from the policy's own names, so no caller can add series without
// bound. What a decision counts is resolved beforehand, with no label lookup.
package metrics

import (
	"strconv"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/retry-decider/decider/decide"
	"github.com/retry-decider/decider/decide/classify"
)

var (
	delayBucketsMs     = []float64{100, 200, 500, 1000, 2000, 5000, 10_000, 20_000, 30_000, 60_000, 120_000, 300_000, 600_000}
	handlingBucketsSec = []float64{25e-6, 50e-6, 100e-6, 250e-6, 500e-6, 0.001, 0.0025, 0.01, 0.05, 0.25, 1}
)

// Metrics is all the series of one server. Counts carry over when the policy changes.
type Metrics struct {
	// LogDropped counts the lines that the decision log could not write.
	LogDropped prometheus.Counter

	registry                     *prometheus.Registry
	attempts, exhausted          *prometheus.CounterVec
	delay                        prometheus.Observer
	decisions                    [len(decide.ReasonNames)][len(classify.ClassNames)]prometheus.Counter
	policyLoaded, reloadFailing  *prometheus.GaugeVec
	reloads, handled, httpServed *prometheus.CounterVec
	handling                     *prometheus.HistogramVec
}

// New returns the series of a new server, in a registry of their own.
func New() *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	with := promauto.With(registry)
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return with.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	gauge := func(name, help string, labels ...string) *prometheus.GaugeVec {
		return with.NewGaugeVec(prometheus.GaugeOpts{Name: name, Help: help}, labels)
	}
	histogram := func(name, help string, buckets []float64, labels ...string) *prometheus.HistogramVec {
		return with.NewHistogramVec(prometheus.HistogramOpts{Name: name, Help: help, Buckets: buckets}, labels)
	}
	m := &Metrics{
		registry:      registry,
		attempts:      counter("dsh_retry_attempts_total", "Retries that callers reported, by the status that was retried.", groupLabel, "status_code", "success"),
		exhausted:     counter("dsh_retry_max_retries_exceeded_total", "Calls given up because maxRetries was used up.", groupLabel),
		delay:         histogram("dsh_retry_delay_ms", "Waits before a retry, in milliseconds.", delayBucketsMs).WithLabelValues(),
		policyLoaded:  gauge("decider_policy_load_timestamp_seconds", "When the policy in force was loaded.", "policy_version"),
		reloads:       counter("decider_reloads_total", "Reloads of the policy, the TLS files and the tokens.", "subject", "success"),
		reloadFailing: gauge("decider_reload_failing", "1 if the latest reload failed, so that older content is in force.", "subject"),
		LogDropped:    counter("decider_decision_log_dropped_total", "Decision log lines lost to a slow or full disk.").WithLabelValues(),
		httpServed:    counter("decider_http_requests_total", "Requests to the HTTP API, by the status of the answer.", "status_code"),
		handled:       counter("grpc_server_handled_total", "Finished calls to DeciderService.", "grpc_type", "grpc_service", "grpc_method", "grpc_code"),
		handling:      histogram("grpc_server_handling_seconds", "Time to read and answer a call.", handlingBucketsSec, "grpc_type", "grpc_service", "grpc_method"),
	}
	decisions := counter("decider_decisions_total", "Decisions made.", "action", "reason", "class")
	for reason := decide.ServerHint; int(reason) < len(m.decisions); reason++ {
		action := decide.Fail
		if reason < decide.NotRetryable {
			action = decide.Retry
		}
		for class := 1; class < len(classify.ClassNames); class++ {
			m.decisions[reason][class] = decisions.WithLabelValues(action.String(), reason.String(), classify.ClassNames[class])
		}
	}
	return m
}

// Reloads returns a function that counts the outcome of each reload of subject.
func (m *Metrics) Reloads(subject string) func(error) {
	good, bad := m.reloads.WithLabelValues(subject, "true"), m.reloads.WithLabelValues(subject, "false")
	failing := m.reloadFailing.WithLabelValues(subject)
	return func(err error) {
		if err != nil {
			bad.Inc()
			failing.Set(1)
		} else {
			good.Inc()
			failing.Set(0)
		}
	}
}

// HTTPServed counts one answer of the HTTP API.
func (m *Metrics) HTTPServed(status int) { m.httpServed.WithLabelValues(strconv.Itoa(status)).Inc() }
