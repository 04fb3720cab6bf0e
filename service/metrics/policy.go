package metrics

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	dto "github.com/prometheus/client_model/go"

	"github.com/retry-decider/decider/decide"
	"github.com/retry-decider/decider/decide/policy"
)

const (
	groupLabel = "policy_group"
	// unknownGroup stands for any reported group that the policy lacks.
	unknownGroup = "(unknown)"
)

// Policy counts what happens under one policy, and serves the series as it asks.
type Policy struct {
	http.Handler
	metrics *Metrics
	version string
	groups  map[string]prometheus.Counter // each group's exhausted calls
}

// ForPolicy makes the series of p, and removes those that only previous needed.
// previous is nil for the first policy.
func (m *Metrics) ForPolicy(p *decide.Policy, loaded time.Time, previous *Policy) *Policy {
	next := &Policy{
		Handler: m.Handler(p.File().Metrics.Labels),
		metrics: m,
		version: p.Version(),
		groups:  map[string]prometheus.Counter{policy.BaseName: m.exhausted.WithLabelValues(policy.BaseName)},
	}
	for _, group := range p.File().Groups {
		next.groups[group.Name] = m.exhausted.WithLabelValues(group.Name)
	}
	m.policyLoaded.WithLabelValues(next.version).Set(float64(loaded.Unix()))
	if previous == nil || previous.version == next.version {
		return next
	}
	m.policyLoaded.DeleteLabelValues(previous.version)
	for name := range previous.groups {
		if next.groups[name] == nil {
			m.exhausted.DeleteLabelValues(name)
			m.attempts.DeletePartialMatch(prometheus.Labels{groupLabel: name})
		}
	}
	return next
}

// Decided counts a decision of this policy.
func (p *Policy) Decided(d *decide.Decision) {
	p.metrics.decided(d)
	if d.Reason == decide.RetriesExhausted {
		p.groups[d.Group].Inc()
	}
}

// Reported counts the outcome of a retry. status must be 0 or from 100 to 999.
func (p *Policy) Reported(group string, status uint32, success bool) {
	if p.groups[group] == nil {
		group = unknownGroup
	}
	// A new series would otherwise keep the whole request in memory.
	group = strings.Clone(group)
	p.metrics.attempts.WithLabelValues(group, statusLabel(int(status)), strconv.FormatBool(success)).Inc()
}

// statusLabel spells a status that is registered, or that providers and proxies
// use. The other 800 or so share a label for each hundred, such as 4xx.
func statusLabel(status int) string {
	unofficial := status == 498 || status == 499 || (520 <= status && status <= 530) || status == 598 || status == 599
	if status == 0 || unofficial || http.StatusText(status) != "" {
		return strconv.Itoa(status)
	}
	return strconv.Itoa(status/100) + "xx"
}

// labeled adds the policy's labels when the series are read, so that changing
// them resets no count.
type labeled struct {
	prometheus.Gatherer
	labels map[string]string
}

func (l labeled) Gather() ([]*dto.MetricFamily, error) {
	families, err := l.Gatherer.Gather()
	var added []*dto.LabelPair
	for name, value := range l.labels {
		added = append(added, &dto.LabelPair{Name: &name, Value: &value})
	}
	for _, family := range families {
		for _, metric := range family.Metric {
			// A series' own label wins, as go_info's version must.
			pairs := slices.Concat(metric.Label, added)
			slices.SortStableFunc(pairs, func(a, b *dto.LabelPair) int {
				return strings.Compare(a.GetName(), b.GetName())
			})
			metric.Label = slices.CompactFunc(pairs, func(a, b *dto.LabelPair) bool {
				return a.GetName() == b.GetName()
			})
		}
	}
	return families, err
}
