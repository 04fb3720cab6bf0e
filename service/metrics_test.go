package service_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/retry-decider/decider/decide"
	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
	"github.com/retry-decider/decider/internal/testbin"
)

func (d *decider) makeTraffic() {
	for _, in := range []*deciderv1.DecideRequest{
		{Status: 500, Attempt: 1}, {Status: 503, Attempt: 1}, {Status: 503, Attempt: 151},
		{}, {Body: strings.Repeat("x", 2<<20)},
	} {
		_, _ = d.Decide(d.t.Context(), in)
	}
	must(d.Report(d.t.Context(), &deciderv1.ReportRequest{Attempt: 1, Group: "g150", Status: 503, Success: true}))
	d.request("POST", "/v1/report", `{"attempt": 1, "group": "base"}`)
}

func TestMetrics(t *testing.T) {
	t.Parallel()
	d := serve(t, "--policy", newFile(t, fixedPolicy(150)))
	d.makeTraffic()
	const decideCalls = `grpc_server_handled_total{grpc_code="%s",grpc_method="Decide",` +
		`grpc_service="decider.v1.DeciderService",grpc_type="unary"}`
	for series, want := range map[string]float64{
		`dsh_retry_attempts_total{policy_group="g150",status_code="503",success="true"}`: 1,
		`dsh_retry_attempts_total{policy_group="base",status_code="0",success="false"}`:  1,
		`dsh_retry_max_retries_exceeded_total{policy_group="g150"}`:                      1,
		`dsh_retry_max_retries_exceeded_total{policy_group="base"}`:                      0,
		`dsh_retry_delay_ms_bucket{le="500"}`:                                            2,
		`dsh_retry_delay_ms_bucket{le="120000"}`:                                         2,
		`decider_decisions_total{action="retry",class="server",reason="backoff"}`:        1,
		`decider_http_requests_total{status_code="200"}`:                                 1,
		fmt.Sprintf(decideCalls, "OK"):                                                   3,
		fmt.Sprintf(decideCalls, "InvalidArgument"):                                      1,
	} {
		if got := d.metric(series); got != want {
			t.Errorf("%s is %v, want %v", series, got, want)
		}
	}
	// The caller hears of this one before the server counts it.
	testbin.Eventually(t, "the oversized call is counted", func() bool {
		return d.metric(fmt.Sprintf(decideCalls, "ResourceExhausted")) == 1
	})

	for _, label := range regexp.MustCompile(`[{,](\w+)="`).FindAllStringSubmatch(d.metrics(), -1) {
		_, err := decide.Load("policy", []byte(fixedPolicy(1)+"metrics: {labels: {"+label[1]+": x}}"))
		// Released policies may use these two. A series that has the label keeps its own value.
		if err == nil && label[1] != "version" && label[1] != "failure_scope" {
			t.Fatalf("a policy may use the label %s; reserve it in decide/policy", label[1])
		}
	}
}

func TestCallersCannotGrowTheSeries(t *testing.T) {
	t.Parallel()
	d := serve(t)
	for status := uint32(100); status < 1000; status++ {
		name := fmt.Sprint("caller-", status)
		report := &deciderv1.ReportRequest{Attempt: 1, Status: status, Group: name, Provider: name, Model: name}
		must(d.Report(t.Context(), report))
	}
	d.request("GET", "/caller-path", "")
	scraped := d.metrics()
	if n := strings.Count(scraped, "\ndsh_retry_attempts_total"); n > 100 || strings.Contains(scraped, "caller-") {
		t.Errorf("%d series:\n%s", n, scraped)
	}
	wantText(t, scraped,
		`{policy_group="(unknown)",status_code="529",success="false"} 1`,
		`status_code="9xx",success="false"} 100`,
	)
}

func TestMetricsBlockTakesEffectOnReload(t *testing.T) {
	t.Parallel()
	path := newFile(t, fixedPolicy(1))
	d := serve(t, "--policy", path)
	must(d.Report(t.Context(), &deciderv1.ReportRequest{Attempt: 1, Group: "base"}))

	replace(path, fixedPolicy(2)+`metrics: {endpoint: /stats, labels: {service: "a\"b", version: v7}}`)
	d.hangUp()
	d.awaitPolicy(2)
	_, scraped := d.request("GET", "/stats", "")
	wantText(t, scraped,
		`dsh_retry_attempts_total{policy_group="base",service="a\"b",status_code="0",success="false",version="v7"} 1`,
		`go_info{service="a\"b",version="go`,
	)
	wantText(t, d.metrics(), "no such path")

	replace(path, fixedPolicy(3)+`metrics: {enabled: false}`)
	d.hangUp()
	d.awaitPolicy(3)
	wantText(t, d.metrics(), "no such path")
}

func TestMetricsCountScopesProbesClosuresAndMoves(t *testing.T) {
	t.Parallel()
	d := serve(t)
	for _, in := range []*deciderv1.DecideRequest{
		{Attempt: 1, Error: "something odd happened"},
		{Attempt: 1, Status: 429, RetryAfter: "8", Line: &deciderv1.LineState{FailedBefore: []uint32{1, 2}}},
		{
			Attempt: 1, Status: 429, Body: `{"error": {"code": "insufficient_quota"}}`,
			Routes: []*deciderv1.Route{{Name: "caller-1", Account: "a"}, {Name: "caller-2", Account: "b"}},
		},
	} {
		must(d.Decide(t.Context(), in))
	}
	scraped := d.metrics()
	wantText(t, scraped,
		`decider_uncertain_failures_total{class="unknown"} 1`,
		`decider_uncertain_failures_total{class="quota"} 0`,
		`decider_probes_total{class="unknown"} 1`,
		`decider_probes_total{class="rate_limit"} 0`,
		`decider_failures_total{class="quota",failure_scope="key"} 1`,
		`decider_line_closures_total{class="rate_limit"} 1`,
		`decider_route_moves_total{class="quota"} 1`,
		`decider_route_moves_total{class="rate_limit"} 0`,
		`decider_decisions_total{action="retry",class="quota",reason="failover"} 1`)
	if strings.Contains(scraped, "caller-") {
		t.Errorf("a route's name is a label:\n%s", scraped)
	}
}
