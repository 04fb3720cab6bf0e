//go:build examples

// Package examples runs the Java and Rust examples, which the Makefile builds first.
package examples

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/retry-decider/decider/clients/conformance/provider"
	"github.com/retry-decider/decider/internal/testbin"
)

func TestMain(m *testing.M) { testbin.Main(m) }

// Under this policy a timeout that follows other failures is retried only if the caller sends history.
const policy = `
retry:
  base: {maxRetries: 8, baseDelayMs: 20, maxDelayMs: 1000}
  errorPolicies:
    - {name: timeouts, match: {classes: [timeout]}, policy: {maxRetries: 1}}
`

// A rate limit that lasts longer than either SDK's own retries, then a timeout, then an answer.
var longLimit = append(
	slices.Repeat([]provider.Reply{{Error: "rate_limit"}}, 5), provider.Reply{Status: 408}, provider.Reply{})

func java(class string) []string {
	classPath := "java/target/classes" + string(os.PathListSeparator) + "java/target/dependency/*"
	const quickStart = "-XX:TieredStopAtLevel=1"
	return []string{"java", quickStart, "-cp", classPath, "example." + class}
}

func TestExamples(t *testing.T) {
	policyPath := filepath.Join(t.TempDir(), "policy.yaml")
	if err := os.WriteFile(policyPath, []byte(policy), 0o600); err != nil {
		t.Fatal(err)
	}
	mock := provider.Start()
	defer mock.Close()
	decider := testbin.Serve(t, "--policy", policyPath)
	proxy := testbin.Start(t, testbin.Command(t,
		"proxy", "--listen", "127.0.0.1:0", "--upstream", mock.URL, "--policy", policyPath))

	for name, example := range map[string]struct {
		command []string
		origin  string
	}{
		"Java through the proxy": {java("ThroughProxy"), "http://" + proxy.Proxy},
		"Java on stubs":          {java("StubLoop"), mock.URL},
		"Rust through the proxy": {[]string{"rust/target/debug/through_proxy"}, "http://" + proxy.Proxy},
		"Rust on stubs":          {[]string{"rust/target/debug/stub_loop"}, mock.URL},
	} {
		run := func(replies ...provider.Reply) (output string, requests int, err error) {
			script := mock.Script(replies...)
			baseURL := strings.Replace(script.URL, mock.URL, example.origin, 1) + "/v1"
			cmd := exec.CommandContext(t.Context(), example.command[0], example.command[1:]...)
			cmd.Env = append(testbin.Environ(),
				"OPENAI_BASE_URL="+baseURL, "OPENAI_API_KEY=dummy", "DECIDER_ADDR="+decider.GRPC)
			out, err := cmd.CombinedOutput()
			return string(out), len(script.Requests()), err
		}
		t.Run(name+" outlasts a rate limit", func(t *testing.T) {
			output, requests, err := run(longLimit...)
			if err != nil || !strings.Contains(output, "Hello") || requests != len(longLimit) {
				t.Errorf("%v after %d requests:\n%s", err, requests, output)
			}
		})
		t.Run(name+" stops at an empty account", func(t *testing.T) {
			output, requests, err := run(provider.Reply{Error: "no_credit"})
			if err == nil || !strings.Contains(output, "exceeded your current quota") || requests != 1 {
				t.Errorf("%v after %d requests:\n%s", err, requests, output)
			}
		})
	}
}
