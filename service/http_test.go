package service_test

import (
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
)

func TestHTTPRequests(t *testing.T) {
	t.Parallel()
	d := serve(t)
	withBody := func(body string) string { return `{"status": 503, "attempt": 1, "body": "` + body + `"}` }
	for _, c := range []struct {
		name, method, path, body string
		headers                  []string
		status                   int
		text                     string
	}{
		{"health", "GET", "/healthz", "", nil, 200, "ok"},
		{"policy", "GET", "/v1/policy", "", nil, 200, `"builtin"`},
		{"report", "POST", "/v1/report", `{"attempt": 1, "success": true}`, nil, 200, "{}"},
		{"byte order mark", "POST", "/v1/decide", "\uFEFF" + failureJSON, nil, 200, "ACTION_RETRY"},
		{"cut character", "POST", "/v1/decide", withBody("\xe9\x99"), nil, 200, "ACTION_RETRY"},
		{"large", "POST", "/v1/decide", withBody(strings.Repeat("x", 1000<<10)), nil, 200, "ACTION_RETRY"},
		{"no attempt", "POST", "/v1/decide", `{"status": 503}`, nil, 400, "attempt"},
		{"unknown field", "POST", "/v1/decide", `{"atempt": 1}`, nil, 400, "atempt"},
		{"unknown field of a report", "POST", "/v1/report", `{"worked": true}`, nil, 400, "worked"},
		{"empty", "POST", "/v1/decide", "", nil, 400, "not a DecideRequest"},
		{"wrong method", "GET", "/v1/decide", "", nil, 405, "POST"},
		{"wrong path", "POST", "/decide", failureJSON, nil, 404, "/v1/decide"},
		{"huge header", "GET", "/healthz", "", []string{"X-Pad", strings.Repeat("x", 32<<10)}, 431, ""},
		{"a web page", "POST", "/v1/report", "{}", []string{"Origin", "https://example.com"}, 403, "web pages"},
		{"rebound name", "GET", "/metrics", "", []string{"Host", "example.com:7430"}, 403, "Host"},
		{"rebound lookalike", "GET", "/v1/policy", "", []string{"Host", "localhost.example.com"}, 403, "Host"},
		{"localhost", "GET", "/metrics", "", []string{"Host", "localhost:7430"}, 200, "dsh_retry"},
		{"IPv6", "GET", "/metrics", "", []string{"Host", "[::1]:7430"}, 200, "dsh_retry"},
		{"from a container", "GET", "/metrics", "", []string{"Host", "host.docker.internal:7430"}, 200, "dsh_retry"},
	} {
		status, body := d.request(c.method, c.path, c.body, c.headers...)
		if status != c.status || !strings.Contains(body, c.text) {
			t.Errorf("%s: got %d %.200s; want %d with %q", c.name, status, body, c.status, c.text)
		}
	}
}

func TestHTTPRefusesMoreThanOneMiB(t *testing.T) {
	t.Parallel()
	d := serve(t)
	// With a declared length the refusal comes before any of the body is sent.
	conn := must(net.Dial("tcp", d.HTTP))
	defer conn.Close()
	must(io.WriteString(conn, "POST /v1/decide HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2000000\r\n\r\n"))
	wantText(t, string(must(io.ReadAll(conn))), "413", "1 MiB")

	undeclared := io.MultiReader(strings.NewReader(strings.Repeat(" ", 1<<20) + failureJSON))
	status, body := send(http.DefaultClient, must(http.NewRequest("POST", "http://"+d.HTTP+"/v1/decide", undeclared)))
	if status != 413 {
		t.Errorf("got %d %s", status, body)
	}
}
