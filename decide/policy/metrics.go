package policy

import (
	"regexp"
	"slices"
	"strings"

	"github.com/retry-decider/decider/internal/humanize"
	"github.com/retry-decider/decider/internal/yamldoc"
)

// Metrics is the policy's metrics block. The engine only carries it to the service.
type Metrics struct {
	Enabled  bool              `json:"Enabled"`  // default true
	Endpoint string            `json:"Endpoint"` // default /metrics
	Labels   map[string]string `json:"Labels"`   // added to every series
}

var (
	labelName = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9_]*$`)
	urlPath   = regexp.MustCompile(`^(/[\w-][\w.-]*)+$`)
	// reservedLabels are those of the service's own series.
	reservedLabels = []string{
		"policy_group", "policy_version", "status_code", "success", "action", "reason", "class", "subject",
		"grpc_type", "grpc_service", "grpc_method", "grpc_code", "le", "quantile",
	}
)

func (r *reader) metrics(n *yamldoc.Node) Metrics {
	m := Metrics{Enabled: true, Endpoint: "/metrics"}
	fields := r.Fields(n, "metrics", "enabled", "endpoint", "labels")
	if enabled, ok := r.Bool(fields["enabled"], "enabled"); ok {
		m.Enabled = enabled
	}
	if endpoint, ok := r.Text(fields["endpoint"], "endpoint"); ok {
		m.Endpoint = endpoint
		if !urlPath.MatchString(endpoint) || endpoint == "/healthz" || strings.HasPrefix(endpoint, "/v1/") {
			r.Errorf(yamldoc.At(fields["endpoint"]),
				"endpoint must be a path such as /metrics, and not /healthz or under /v1/")
		}
	}
	for _, entry := range r.Entries(fields["labels"], "labels") {
		if !labelName.MatchString(entry.Key) {
			r.Errorf(entry.At, "%s is not a Prometheus label name; use letters, digits and _, starting with a letter",
				humanize.Quote(entry.Key))
		} else if slices.Contains(reservedLabels, entry.Key) {
			r.Errorf(entry.At, "the decider's own series use the label %s; choose another name", entry.Key)
		}
		if m.Labels == nil {
			m.Labels = map[string]string{}
		}
		m.Labels[entry.Key], _ = r.Text(entry.Value, "label "+humanize.Quote(entry.Key))
	}
	return m
}
