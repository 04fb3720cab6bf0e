package service_test

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
)

const key = "sk-PLANTED0123456789abcdef"

func wantNoKey(t *testing.T, texts ...string) {
	t.Helper()
	for _, text := range texts {
		for line := range strings.Lines(text) {
			if strings.Contains(line, "PLANTED") {
				t.Errorf("the key shows in: %s", line)
			}
		}
	}
}

func TestKeyInARequestStaysOutOfLogsAndMetrics(t *testing.T) {
	t.Parallel()
	log := newFile(t, "")
	d := serve(t, "--decision-log", log, "--log-level", "debug")
	in := &deciderv1.DecideRequest{
		Status:     401,
		Attempt:    1,
		Explain:    true,
		Error:      key,
		RetryAfter: key,
		Body: `{"error": {"message": "Incorrect API key: ` + key + `", ` +
			`"code": "` + key + `", "type": "` + key + `"}}`,
		Headers: map[string]string{
			"authorization": key,
			"retry-after":   key,
		},
		Context: map[string]string{"session": key},
	}
	must(d.Decide(t.Context(), in))
	d.request("POST", "/v1/decide?key="+key, `{"attempt": "`+key+`"}`, "Authorization", "Bearer "+key)
	awaitRecords(t, log, 1)
	wantNoKey(t, d.Log(), d.metrics(), d.policy().String(), string(must(os.ReadFile(log))))
}

func TestKeyInAPolicyURLStaysSecret(t *testing.T) {
	t.Parallel()
	o := newOrigin(t, tagged("a", fixedPolicy(1)))
	url := fmt.Sprintf("http://%[1]s:%[1]s@%[2]s/%[1]s/policy.yaml;k=PLANTED?token=%[1]s#%[1]s", key, o.Listener.Addr())
	d := serve(t, "--policy", url, "--policy-interval", "20ms", "--policy-token-file", newFile(t, key))
	for problem, handler := range map[string]http.HandlerFunc{
		"maxRetrys": tagged("b", badPolicy),
		"403": func(w http.ResponseWriter, r *http.Request) {
			http.Error(w, r.URL.String(), http.StatusForbidden)
		},
		"Location header": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Location", "/%zz"+key)
			w.WriteHeader(302)
		},
	} {
		o.set(handler)
		d.awaitError(problem)
		wantNoKey(t, d.policy().String())
	}
	o.Close()
	d.awaitError("refused")
	wantNoKey(t, d.Log(), d.metrics(), d.policy().String())

	for _, url := range []string{url, "htps://user:" + key + "@localhost/", "http://user:" + key + "/@localhost/"} {
		out, status := run(t, nil, "serve", "--listen", "127.0.0.1:0", "--http-listen", "off", "--policy", url)
		wantNoKey(t, out)
		if status != 1 {
			t.Errorf("status %d: %s", status, out)
		}
	}
}

func TestKeyInHarnessSettingsStaysSecret(t *testing.T) {
	t.Parallel()
	const settings = "llm-pi-ai:\n  providers:\n    acme:\n      apiKey: " + key +
		"\n      retryPolicy: {maxRetries: 2}\n"
	path := newFile(t, settings)
	d := serve(t, "--policy", path, "--log-level", "debug")
	if groups := d.policy().Groups; groups[0] != "acme" || groups[1] == "acme" {
		t.Errorf("groups: %v", groups)
	}
	for problem, content := range map[string]string{
		"quote":      strings.Replace(settings, "apiKey: ", `apiKey: "`, 1),
		"alias":      strings.Replace(settings, "apiKey: ", "apiKey: *", 1),
		"maxRetries": strings.Replace(settings, "2}", "-2}", 1),
	} {
		replace(path, content)
		d.hangUp()
		d.awaitError(problem)
		wantNoKey(t, d.Log(), d.metrics(), d.policy().String())
	}
}
