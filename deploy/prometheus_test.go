//go:build long

package deploy

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
	"github.com/retry-decider/decider/internal/testbin"
	"github.com/retry-decider/decider/service/dial"
)

func TestPrometheus(t *testing.T) {
	policy := newFile(t, "retry: {extends: builtin}\nmetrics: {labels: {service: gateway}}")
	tokens := newFile(t, "token\n")
	server := testbin.Serve(t, "--policy", policy, "--tokens-file", tokens)
	must(0, os.WriteFile(policy, []byte("retry: broken"), 0o600))
	go simulateOutage(t, server)
	proxyMetrics := testbin.FixedAddr()
	background(t, testbin.Path(t), "proxy",
		"--upstream", "http://"+server.HTTP, "--listen", "127.0.0.1:0", "--http-listen", proxyMetrics)

	addr := testbin.FixedAddr()
	config := newFile(t, fmt.Sprintf(`
global: {scrape_interval: 1s, evaluation_interval: 1s}
rule_files: [%q]
scrape_configs:
  - {job_name: decider, authorization: {credentials_file: %q}, static_configs: [{targets: [%q, %q]}]}
`, must(filepath.Abs("prometheus/alerts.yaml")), tokens, server.HTTP, proxyMetrics))
	background(t, "prometheus", "--config.file", config, "--web.listen-address", addr,
		"--storage.tsdb.path", t.TempDir())

	queries := gjson.GetBytes(must(os.ReadFile("grafana/dashboard.json")), "panels.#.targets.#.expr|@flatten").Array()
	if len(queries) == 0 {
		t.Fatal("the dashboard has no queries")
	}
	variables := strings.NewReplacer("$job", "decider", "$__rate_interval", "10s")
	for _, query := range queries {
		awaitNumber(t, addr, variables.Replace(query.Str))
	}
	for _, alert := range []string{"DeciderRetrySuccessLow", "DeciderRetriesExhausted", "DeciderReloadFailed"} {
		awaitNumber(t, addr, `ALERTS{alertname="`+alert+`"}`) // pending or firing
	}
}

// simulateOutage sends failures, of which a third of the retries succeed, until the test ends.
func simulateOutage(t *testing.T, server *testbin.Server) {
	conn := must(dial.Config{Addr: server.GRPC, Token: "token"}.Dial())
	defer conn.Close()
	client := deciderv1.NewDeciderServiceClient(conn)
	for i := uint32(0); t.Context().Err() == nil; i++ {
		in := &deciderv1.DecideRequest{Status: []uint32{429, 500, 503, 401}[i%4], Attempt: 1 + i%25}
		switch i % 5 {
		case 0:
			in.Routes = []*deciderv1.Route{{Name: "main", Account: "a"}, {Name: "spare", Account: "b"}}
		case 1:
			in.Status, in.Attempt, in.RetryAfter = 429, 1, "8"
			in.Line = &deciderv1.LineState{FailedBefore: []uint32{1, 2, 3}, SentBefore: 3}
		case 2:
			in.Status, in.Attempt, in.Error = 0, 1, "something odd happened"
		}
		out, _ := client.Decide(t.Context(), in)
		if out.GetAction() == deciderv1.Action_ACTION_RETRY {
			_, _ = client.Report(t.Context(), &deciderv1.ReportRequest{
				Attempt: in.Attempt, Status: in.Status, Group: out.Group, Success: i%3 == 0,
			})
		}
		if i%50 == 0 {
			get("http://" + server.HTTP + "/v1/policy")
		}
		time.Sleep(2 * time.Millisecond)
	}
}

func awaitNumber(t *testing.T, addr, query string) {
	var values gjson.Result
	testbin.Eventually(t, query+" gives numbers", func() bool {
		answer := get("http://" + addr + "/api/v1/query?query=" + url.QueryEscape(query))
		values = gjson.GetBytes(answer, "data.result.#.value.1")
		return len(values.Array()) > 0 && !strings.Contains(values.Raw, "NaN")
	})
	t.Logf("%.90s = %.60s", query, values)
}

func get(address string) []byte {
	resp, err := http.Get(address)
	if err != nil {
		return nil
	}
	defer resp.Body.Close()
	body, _ := io.ReadAll(resp.Body)
	return body
}
