// Package metrics keeps the service's Prometheus series. Label values come only
// from enums and from the policy's own names, so no caller can add series without
// bound. What a decision counts is resolved beforehand, with no label lookup.
package metrics

import (
	"net/http"
	"strconv"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

var handlingBucketsSec = []float64{25e-6, 50e-6, 100e-6, 250e-6, 500e-6, 0.001, 0.0025, 0.01, 0.05, 0.25, 1}

// Metrics is all the series of one process. Counts carry over when the policy changes.
type Metrics struct {
	// LogDropped counts the lines that the decision log could not write.
	LogDropped prometheus.Counter

	registry *prometheus.Registry
	decisionSeries
	attempts, exhausted          *prometheus.CounterVec
	policyLoaded, reloadFailing  *prometheus.GaugeVec
	reloads, handled, httpServed *prometheus.CounterVec
	handling                     *prometheus.HistogramVec
}

// New returns the series of a new process, in a registry of their own.
func New() *Metrics {
	m := &Metrics{registry: prometheus.NewRegistry()}
	m.registry.MustRegister(collectors.NewGoCollector())
	m.registry.MustRegister(collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	m.addDecisionSeries()
	m.attempts = m.counter("dsh_retry_attempts_total",
		"Retries that callers reported, by the status that was retried.", groupLabel, "status_code", "success")
	m.exhausted = m.counter("dsh_retry_max_retries_exceeded_total",
		"Calls given up because maxRetries was used up.", groupLabel)
	m.policyLoaded = m.gauge("decider_policy_load_timestamp_seconds",
		"When the policy in force was loaded.", "policy_version")
	m.reloads = m.counter("decider_reloads_total",
		"Reloads of the policy, the routes, the TLS files and the tokens.", "subject", "success")
	m.reloadFailing = m.gauge("decider_reload_failing",
		"1 if the latest reload failed, so that older content is in force.", "subject")
	m.LogDropped = m.counter("decider_decision_log_dropped_total",
		"Decision log lines lost to a slow or full disk.").WithLabelValues()
	m.httpServed = m.counter("decider_http_requests_total",
		"Requests to the HTTP API, by the status of the answer.", "status_code")
	m.handled = m.counter("grpc_server_handled_total",
		"Finished calls to DeciderService.", "grpc_type", "grpc_service", "grpc_method", "grpc_code")
	m.handling = m.histogram("grpc_server_handling_seconds",
		"Time to read and answer a call.", handlingBucketsSec, "grpc_type", "grpc_service", "grpc_method")
	return m
}

func (m *Metrics) counter(name, help string, labels ...string) *prometheus.CounterVec {
	return promauto.With(m.registry).NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
}

func (m *Metrics) gauge(name, help string, labels ...string) *prometheus.GaugeVec {
	return promauto.With(m.registry).NewGaugeVec(prometheus.GaugeOpts{Name: name, Help: help}, labels)
}

func (m *Metrics) histogram(name, help string, buckets []float64, labels ...string) *prometheus.HistogramVec {
	options := prometheus.HistogramOpts{Name: name, Help: help, Buckets: buckets}
	return promauto.With(m.registry).NewHistogramVec(options, labels)
}

// Register adds series of the caller's own, such as the proxy's. It panics if a name is taken.
func (m *Metrics) Register(series ...prometheus.Collector) { m.registry.MustRegister(series...) }

// HeldCalls adds the gauge of the calls that wait in the proxy's lines. count is called on each scrape.
func (m *Metrics) HeldCalls(count func() int) {
	options := prometheus.GaugeOpts{Name: "decider_proxy_held_calls", Help: "Calls that wait in the proxy's lines."}
	m.Register(prometheus.NewGaugeFunc(options, func() float64 { return float64(count()) }))
}

// Connections adds the gauge of the connections that are open on a port, "grpc" or "http".
func (m *Metrics) Connections(port string, count func() int) {
	options := prometheus.GaugeOpts{Name: "decider_" + port + "_connections", Help: "Connections that are open."}
	m.Register(prometheus.NewGaugeFunc(options, func() float64 { return float64(count()) }))
}

// Handler serves the series, each with labels added. labels may be nil.
func (m *Metrics) Handler(labels map[string]string) http.Handler {
	return promhttp.HandlerFor(labeled{m.registry, labels}, promhttp.HandlerOpts{
		MaxRequestsInFlight: 8,
		DisableCompression:  true, // a compressor's megabyte of memory is not worth a response this small
	})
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
