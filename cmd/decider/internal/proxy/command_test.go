package proxy

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/spf13/pflag"

	"github.com/retry-decider/decider/clients/conformance/provider"
	"github.com/retry-decider/decider/internal/testbin"
)

func TestDefaults(t *testing.T) {
	set := pflag.NewFlagSet("proxy", pflag.ContinueOnError)
	new(flags).define(set)
	for name, want := range map[string]string{
		"listen": "127.0.0.1:7431", "http-listen": "off", "addr": "",
		"deadline": "4m0s", "stall-timeout": "0s", "whole-streams": "false",
	} {
		if got := set.Lookup(name).DefValue; got != want {
			t.Errorf("--%s is %q", name, got)
		}
	}
}

func TestAMistakeStopsTheStart(t *testing.T) {
	t.Parallel()
	const upstream = "--upstream http://127.0.0.1:1"
	routes := "--routes " + save(t, twoKeys("http://127.0.0.1:1"))
	for args, want := range map[string]string{
		"":                                   "give --upstream URL",
		upstream + " " + routes:              "not both",
		"--upstream api.example":             "starts with https://",
		upstream + "?key=" + secret:          "no user, query or fragment",
		upstream + " --deadline -1s":         "cannot be negative",
		upstream + " --addr a:1 --policy p":  "with --addr the server decides",
		upstream + " --policy missing.yaml":  "missing.yaml",
		upstream + " --listen 7431":          "write host:port",
		upstream + " --listen 0.0.0.0:0":     "other machines could call",
		"--upstream http://localhost:7431/v": "the proxy's own address",
		"--routes missing.yaml":              "missing.yaml",

		upstream + " --listen 127.0.0.1:0 --http-listen :0":                   "other machines could call",
		routes + " --listen :0 --allow-unauthenticated":                       "holds keys",
		"--routes " + save(t, twoKeys("http://127.0.0.1:7431")):               "the proxy's own address",
		"--routes " + save(t, "routes: [{name: a, ulr: b}]"):                  `1:20: `,
		"--routes " + save(t, twoKeys("http://a")+"  - {name: c, keyEnv: C}"): "variable C is not set",
	} {
		cmd := testbin.Command(t, append([]string{"proxy"}, strings.Fields(args)...)...)
		cmd.Env = append(cmd.Env, keyEnv...)
		out, err := cmd.CombinedOutput()
		if err == nil || !bytes.Contains(out, []byte(want)) || bytes.Contains(out, []byte(secret)) {
			t.Errorf("%s: got %v, and not %q in:\n%s", args, err, want, out)
		}
	}
}

func TestItPrintsTheExportsAndALineForEachWait(t *testing.T) {
	t.Parallel()
	p := start(t, "--upstream", startProvider(t, rateLimit, rateLimit, success).URL, "--policy", save(t, quickPolicy))
	p.awaitLog("export ANTHROPIC_BASE_URL=http://" + p.Proxy + " ")
	p.awaitLog("export OPENAI_BASE_URL=http://" + p.Proxy + "/v1 ")
	p.awaitLog("export GOOGLE_GEMINI_BASE_URL=http://" + p.Proxy + " ")

	got := p.call(http.Header{"X-Decider-Request-Id": {"turn\u009b7"}})
	const wait = `msg="waiting to retry" request_id="turn\u009b7"`
	if got.status != 200 || strings.Count(p.Log(), wait) != 2 {
		t.Errorf("got %v, and the log:\n%s", got, p.Log())
	}
}

func TestOpenAIsExportHasTheVersionOnce(t *testing.T) {
	for path, want := range map[string]string{"": "/v1 ", "/api": "/v1 ", "/v1": " ", "/v1beta/openai": " "} {
		var out strings.Builder
		printSettings(&out, &net.TCPAddr{IP: net.IPv6zero, Port: 1}, true, url.URL{Host: "a.example", Path: path})
		if !strings.Contains(out.String(), "OPENAI_BASE_URL=https://localhost:1"+want) {
			t.Errorf("for %q it prints:\n%s", path, &out)
		}
	}
}

func TestTheFlagsReachTheClient(t *testing.T) {
	t.Parallel()
	script := startProvider(t,
		provider.Reply{Stream: []string{"open", "text", "pause"}},
		provider.Reply{Stream: []string{"open", "text", "close"}},
		provider.Reply{Status: 429, Headers: map[string]string{"retry-after": "100"}})
	p := start(t, "--upstream", script.URL, "--policy", save(t, quickPolicy),
		"--stall-timeout", "2s", "--whole-streams", "--deadline", "1m")
	if got := p.call(nil); got.body != string(script.Sent()) || len(script.Requests()) != 2 {
		t.Errorf("a stall in mid-stream gave %v", got)
	}
	if got := p.call(nil); got.status != 429 || got.header.Get("X-Decider-Reason") != "deadline" {
		t.Errorf("a long wait gave %v", got)
	}
}

func TestThePolicyReloads(t *testing.T) {
	t.Parallel()
	script, policy := startProvider(t, provider.Reply{Status: 500}), save(t, quickPolicy)
	p := start(t, "--upstream", script.URL, "--policy", policy)
	p.call(nil)
	rewrite(t, policy, strings.Replace(quickPolicy, "maxRetries: 2", "maxRetries: 0", 1))
	p.awaitMetric(`decider_reloads_total{subject="policy_file",success="true"} 1`)
	p.call(nil)
	if attempts := len(script.Requests()); attempts != 3+1 {
		t.Errorf("the provider got %d attempts", attempts)
	}
}

func TestTheRoutesReloadAndABadFileChangesNothing(t *testing.T) {
	t.Parallel()
	script := startProvider(t)
	routes := save(t, twoKeys(script.URL))
	p := start(t, "--routes", routes)
	rewrite(t, routes, strings.Replace(twoKeys(script.URL), "main", "renamed", 1))
	p.awaitMetric(`decider_reloads_total{subject="routes",success="true"} 1`)

	rewrite(t, routes, strings.Replace(twoKeys(script.URL), "SPARE_KEY", "UNSET_KEY", 1))
	p.awaitMetric(`decider_reload_failing{subject="routes"} 1`)
	p.awaitLog("UNSET_KEY is not set")
	if got := p.call(nil); got.status != 200 || got.header.Get("X-Decider-Route") != "renamed" {
		t.Errorf("got %v", got)
	}
}

func TestMovesAreCountedAndLoggedAndNoSecretIs(t *testing.T) {
	t.Parallel()
	for _, remote := range []bool{false, true} {
		script := startProvider(t, rateLimit, provider.Reply{Fault: "reset"}, noCredit, success,
			provider.Reply{Stream: []string{"open", "text", "reset"}})
		decisions := filepath.Join(t.TempDir(), "decisions.jsonl")
		policy := save(t, "retry: {base: {maxRetries: 9, baseDelayMs: 5, maxDelayMs: 1000, failoverAfterRetries: 5}}")
		deciding := []string{"--policy", policy, "--decision-log", decisions, "--decision-log-bodies"}
		proxying := []string{"--routes", save(t, twoKeys(script.URL)), "--log-level", "debug"}
		var p, decider running
		if remote {
			decider = running{testbin.Serve(t, append(deciding, "--drain-delay", "0")...), t}
			// A server's first decision is its slowest, and the proxy's stand-in must not take it over.
			fetch("POST", "http://"+decider.HTTP+"/v1/decide", `{"attempt":1,"body":"overloaded"}`, nil)
			p = start(t, append(proxying, "--addr", decider.GRPC)...)
		} else {
			p = start(t, append(proxying, deciding...)...)
			decider = p
		}

		if got := p.call(nil); got.status != 200 || got.header.Get("X-Decider-Route") != "spare" {
			t.Fatalf("got %v, and the log:\n%s", got, p.Log())
		}
		p.call(nil)
		p.awaitMetric(`decider_proxy_responses_total{route="spare",status_code="200"} 2`)
		decider.awaitMetric(`decider_route_moves_total{class="quota"} 1`)
		written := p.get("/metrics").body + decider.get("/metrics").body
		decider.Stop(t, syscall.SIGTERM)
		log, _ := os.ReadFile(decisions)
		if !bytes.Contains(log, []byte("insufficient_quota")) {
			t.Errorf("the decision log is:\n%s", log)
		}
		for line := range strings.Lines(written + p.Log() + decider.Log() + string(log)) {
			if strings.Contains(line, secret) {
				t.Errorf("a secret is in %s", line)
			}
		}
	}
}

func TestTheStandInsRetriesAreCounted(t *testing.T) {
	t.Parallel()
	socket := "unix://" + filepath.Join(t.TempDir(), "none")
	p := start(t, "--upstream", startProvider(t, rateLimit, success).URL, "--addr", socket)
	if got := p.call(nil); got.status != 200 {
		t.Errorf("got %v", got)
	}
	p.awaitMetric("decider_proxy_stand_in_retries_total 1")
}

func TestWebPagesAreKeptOut(t *testing.T) {
	t.Parallel()
	script := startProvider(t)
	p := start(t, "--upstream", script.URL)
	for _, header := range []http.Header{
		{"Origin": {"https://a.example"}}, {"Origin": {"null"}}, {"Host": {"a.example"}},
	} {
		call, scrape := p.call(header), fetch("GET", "http://"+p.HTTP+"/metrics", "", header)
		if call.status != 403 || scrape.status != 403 || len(script.Requests()) > 0 {
			t.Errorf("with %v: got %v and %v", header, call, scrape.status)
		}
	}
}

func TestATokenIsNeededAndNeverPassedOn(t *testing.T) {
	t.Parallel()
	script := startProvider(t)
	p := start(t, "--routes", save(t, twoKeys(script.URL)), "--tokens-file", save(t, "open-sesame\n"))
	for _, header := range []http.Header{
		nil, {"X-Decider-Token": {"wrong"}}, {"Authorization": {"Bearer open-sesame"}},
	} {
		if got := p.call(header); got.status != 401 || !strings.Contains(got.body, "x-decider-token") {
			t.Errorf("with %v: got %v", header, got)
		}
	}
	got := p.call(http.Header{"X-Decider-Token": {"open-sesame"}})
	if sent := script.Requests(); got.status != 200 || len(sent) != 1 || strings.Contains(fmt.Sprint(sent), "sesame") {
		t.Errorf("got %v, and the provider got %v", got, sent)
	}

	scrape := fetch("GET", "http://"+p.HTTP+"/metrics", "", http.Header{"Authorization": {"Bearer open-sesame"}})
	statuses := []int{p.get("/healthz").status, p.get("/metrics").status, scrape.status}
	if fmt.Sprint(statuses) != "[200 401 200]" {
		t.Errorf("health, metrics and metrics with a token gave %v", statuses)
	}
}

func TestItDrainsOnSIGTERM(t *testing.T) {
	t.Parallel()
	script := startProvider(t, provider.Reply{Fault: "pause", Error: "rate_limit"}, success)
	p := start(t, "--upstream", script.URL, "--policy", save(t, quickPolicy), "--drain-timeout", "1m")
	done := make(chan reply)
	go func() { done <- p.call(nil) }()
	testbin.Eventually(t, "the provider has the call", func() bool { return script.Open() == 1 })

	_ = p.Process.Signal(syscall.SIGTERM)
	testbin.Eventually(t, "health fails", func() bool { return p.get("/healthz").status == 503 })
	testbin.Eventually(t, "the port closes", func() bool {
		return p.call(http.Header{"Origin": {"a"}}).status == 0
	})
	script.Release()
	if got := <-done; got.status != 200 {
		t.Errorf("the call under way got %v", got)
	}
	p.Stop(t, syscall.SIGTERM)
}

func TestCallsThatOutlastTheDrainGetAnErrorThatTheyMayRetry(t *testing.T) {
	t.Parallel()
	refusal := provider.Reply{Status: 429, Body: "slow down", Headers: map[string]string{"retry-after": "200"}}
	script := startProvider(t, provider.Reply{Fault: "pause"}, refusal)
	p := start(t, "--upstream", script.URL, "--policy", save(t, quickPolicy), "--drain-timeout", "0s")
	begin := func() chan reply {
		done := make(chan reply, 1)
		go func() { done <- p.call(nil) }()
		return done
	}
	underWay := begin()
	testbin.Eventually(t, "the provider has the call", func() bool { return script.Open() == 1 })
	retrying := begin()
	p.awaitMetric("decider_proxy_retrying_calls 1")
	held := begin()
	p.awaitMetric("decider_proxy_held_calls 1")
	p.Stop(t, syscall.SIGTERM)

	got := <-retrying
	if got.status != 429 || got.body != refusal.Body || got.header.Get("X-Should-Retry") != "" {
		t.Errorf("the call that had been refused got %v", got)
	}
	for _, got := range []reply{<-underWay, <-held} {
		if got.status != 503 || !strings.Contains(got.body, "shut down") || got.header.Get("X-Should-Retry") != "" {
			t.Errorf("a call with no response got %v", got)
		}
	}
}

func TestTheDrainWaitsForAWebSocket(t *testing.T) {
	t.Parallel()
	echo := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		conn, buffered, _ := http.NewResponseController(w).Hijack()
		defer conn.Close()
		fmt.Fprint(conn, "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n")
		_, _ = io.Copy(conn, buffered)
	}))
	defer echo.Close()
	p := start(t, "--upstream", echo.URL, "--drain-timeout", "1s")
	conn, err := net.Dial("tcp", p.Proxy)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	fmt.Fprint(conn, "GET / HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n")
	if status, _ := bufio.NewReader(conn).ReadString('\n'); !strings.Contains(status, "101") {
		t.Fatalf("got %q", status)
	}
	// The socket stays open, so the drain ends only when its time is up.
	p.Stop(t, syscall.SIGTERM)
	p.awaitLog("calls were still under way")
}
