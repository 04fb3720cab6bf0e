package proxy

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/retry-decider/decider/clients/conformance/provider"
	"github.com/retry-decider/decider/internal/testbin"
)

// These tests run the real binary. clients/proxy tests what happens to a request.

func TestMain(m *testing.M) { testbin.Main(m) }

const (
	// secret is in each call's key, query and prompt, and in the routes' keys.
	secret      = "hunter2"
	quickPolicy = "retry: {base: {maxRetries: 2, baseDelayMs: 5, maxDelayMs: 600000, line: true}}\n"
)

var (
	rateLimit = provider.Reply{Error: "rate_limit"}
	noCredit  = provider.Reply{Error: "no_credit"}
	success   = provider.Reply{}
)

func startProvider(t *testing.T, replies ...provider.Reply) *provider.Script {
	mock := provider.Start()
	t.Cleanup(mock.Close)
	return mock.Script(replies...)
}

// save writes a new file, and returns its path.
func save(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "file.yaml")
	rewrite(t, path, text)
	return path
}

func rewrite(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// twoKeys is a routes file with the caller's own key and a spare one.
func twoKeys(url string) string {
	return fmt.Sprintf("routes:\n  - {name: main, url: %q}\n  - {name: spare, keyEnv: SPARE_KEY}\n", url)
}

var keyEnv = []string{"SPARE_KEY=" + secret + "-spare"}

type running struct {
	*testbin.Server
	t *testing.T
}

func start(t *testing.T, flags ...string) running {
	t.Helper()
	always := []string{"proxy", "--listen", "127.0.0.1:0", "--http-listen", "127.0.0.1:0"}
	cmd := testbin.Command(t, slices.Concat(always, flags)...)
	cmd.Env = append(cmd.Env, keyEnv...)
	return running{testbin.Start(t, cmd), t}
}

type reply struct {
	status int
	header http.Header
	body   string
}

// fetch returns a status of 0, and the error as the body, if there is no whole response.
func fetch(method, url, body string, header http.Header) reply {
	request, _ := http.NewRequest(method, url, strings.NewReader(body))
	for name, values := range header {
		request.Header[name] = values
	}
	request.Host = cmp.Or(header.Get("Host"), request.Host)
	client := http.Client{Transport: &http.Transport{DisableKeepAlives: true}, Timeout: 2 * testbin.Patience}
	response, err := client.Do(request)
	if err != nil {
		return reply{body: err.Error()}
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		return reply{body: err.Error()}
	}
	return reply{response.StatusCode, response.Header, string(text)}
}

// call makes a chat completion, with these headers added.
func (r running) call(added http.Header) reply {
	header := http.Header{"Authorization": {"Bearer " + secret}}
	for name, values := range added {
		header[name] = values
	}
	body := `{"model":"m","messages":[{"role":"user","content":"` + secret + `"}]}`
	return fetch("POST", "http://"+r.Proxy+"/v1/chat/completions?key="+secret, body, header)
}

func (r running) get(path string) reply { return fetch("GET", "http://"+r.HTTP+path, "", nil) }

func (r running) awaitMetric(line string) {
	r.t.Helper()
	testbin.Eventually(r.t, "the metrics have "+line, func() bool {
		return strings.Contains(r.get("/metrics").body, "\n"+line+"\n")
	})
}

func (r running) awaitLog(text string) {
	r.t.Helper()
	testbin.Eventually(r.t, "the log has "+text, func() bool { return strings.Contains(r.Log(), text) })
}
