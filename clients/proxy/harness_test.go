package proxy

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/retry-decider/decider/clients/conformance/provider"
	"github.com/retry-decider/decider/clients/go/retrydecider"
	"github.com/retry-decider/decider/decide"
	"github.com/retry-decider/decider/internal/testbin"
	"github.com/retry-decider/decider/service/metrics"
)

// The conformance suite covers what the proxy shares with the clients. These tests cover the rest.

const (
	chatPath  = "/v1/chat/completions"
	chatBody  = `{"model":"m","messages":[]}`
	textEvent = `data: {"choices":[{"delta":{"content":"Hello"}}]}` + "\n\n"
	doneEvent = "data: [DONE]\n\n"

	quickPolicy = `
retry:
  base: {maxRetries: 2, baseDelayMs: 5, maxDelayMs: 600000, line: true}
  errorPolicies: [{name: once, policy: {maxRetries: 1}}]
  contextMatch: any
  contextPolicies: {once: once}`
)

// lab is a proxy on a loopback port.
type lab struct {
	*Proxy
	t       *testing.T
	url     string
	metrics *metrics.Metrics
}

func startProxy(t *testing.T, upstream string, defaults retrydecider.Options) *lab {
	t.Helper()
	policy, err := decide.Load("test", []byte(quickPolicy))
	if err != nil {
		t.Fatal(err)
	}
	l := &lab{t: t, metrics: metrics.New()}
	client := retrydecider.Config{Policy: policy, Defaults: defaults, Logger: slog.New(slog.DiscardHandler)}
	l.Proxy, err = New(Config{Client: client, Metrics: l.metrics})
	if err != nil {
		t.Fatal(err)
	}
	if err := l.SetUpstream(upstream); err != nil {
		t.Fatal(err)
	}
	l.url = serve(t, l.ServeHTTP)
	return l
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// scripted starts a proxy before a mock provider that gives these replies.
func scripted(t *testing.T, defaults retrydecider.Options, replies ...provider.Reply) (*lab, *provider.Script) {
	t.Helper()
	mock := provider.Start()
	t.Cleanup(mock.Close)
	script := mock.Script(replies...)
	return startProxy(t, script.URL, defaults), script
}

func refusal(retryAfter string) provider.Reply {
	return provider.Reply{Status: 429, Body: "slow down", Headers: map[string]string{"retry-after": retryAfter}}
}

// request describes a call. The zero value is a chat completion.
type request struct {
	ctx          context.Context
	method, path string
	header       http.Header
	body         io.Reader
}

// caller adds no header of its own but User-Agent, and follows no redirect.
var caller = &http.Transport{DisableCompression: true, DisableKeepAlives: true}

// open returns a response whose body is still to be read.
func (l *lab) open(r request) (*http.Response, error) {
	ctx, cancel := context.WithTimeout(cmp.Or(r.ctx, l.t.Context()), 2*testbin.Patience)
	l.t.Cleanup(cancel)
	if r.body == nil && r.method == "" {
		r.body = strings.NewReader(chatBody)
	}
	out, err := http.NewRequestWithContext(ctx, cmp.Or(r.method, "POST"), l.url+cmp.Or(r.path, chatPath), r.body)
	if err != nil {
		return nil, err
	}
	if r.header != nil {
		out.Header = r.header
	}
	return caller.RoundTrip(out)
}

// reply is a response that has been read.
type reply struct {
	status int
	header http.Header
	body   string
	err    error
}

func (r reply) String() string {
	return fmt.Sprintf("%d %v %.300q %v", r.status, r.header, r.body, r.err)
}

func readReply(response *http.Response, err error) reply {
	if err != nil {
		return reply{err: err}
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return reply{response.StatusCode, response.Header, string(body), err}
}

func (l *lab) send(r request) reply { return readReply(l.open(r)) }

// dial returns a connection to the proxy on which text has been sent.
func (l *lab) dial(text string) (net.Conn, *bufio.Reader) {
	l.t.Helper()
	conn, err := net.Dial("tcp", strings.TrimPrefix(l.url, "http://"))
	if err != nil {
		l.t.Fatal(err)
	}
	l.t.Cleanup(func() { conn.Close() })
	fmt.Fprint(conn, text)
	return conn, bufio.NewReader(conn)
}

// sendRaw sends a request that net/http would not write.
func (l *lab) sendRaw(text string) reply {
	_, reader := l.dial(text)
	return readReply(http.ReadResponse(reader, nil))
}

// awaitMetric waits until the metrics have this line.
func (l *lab) awaitMetric(line string) {
	l.t.Helper()
	testbin.Eventually(l.t, "the metrics have "+line, func() bool {
		scrape := httptest.NewRecorder()
		l.metrics.Handler(nil).ServeHTTP(scrape, httptest.NewRequest("GET", "/metrics", nil))
		return strings.Contains(scrape.Body.String(), "\n"+line+"\n")
	})
}
