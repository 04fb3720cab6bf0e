package proxy

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/retry-decider/decider/clients/conformance/provider"
	"github.com/retry-decider/decider/clients/go/retrydecider"
	"github.com/retry-decider/decider/internal/testbin"
)

func TestEachAttemptIsTheRequestAsItCame(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	seen := make(chan string, 2)
	upstream := serve(t, func(w http.ResponseWriter, r *http.Request) {
		dump, _ := httputil.DumpRequest(r, true)
		seen <- string(dump)
		if len(seen) == 1 {
			w.WriteHeader(http.StatusTooManyRequests)
		}
		fmt.Fprint(w, "ok")
	})
	through := startProxy(t, upstream+"/base/", retrydecider.Options{})
	direct := &lab{t: t, url: upstream + "/base"}

	for _, method := range []string{"POST", "GET", "PUT", "PATCH", "DELETE", "HEAD"} {
		for _, path := range []string{
			chatPath, "/", "//a//b/", "/v1/models/a%2Fb:generateContent?alt=sse", "/é%20?b=1&a=%zz;c&&b=2", "/a?",
		} {
			body := make([]byte, 1+random.IntN(20_000))
			for i := range body {
				body[i] = byte(random.Uint32())
			}
			header := http.Header{
				"Authorization": {"Bearer k"}, "Cookie": {"a=b"}, "X-Twice": {"1", "2"}, "X-Empty": {""},
				"X-Forwarded-For": {"192.0.2.1"}, "User-Agent": {""},
			}
			got := through.send(request{method: method, path: path, header: header, body: bytes.NewReader(body)})
			if got.status != 200 {
				t.Fatalf("%s %s: got %v", method, path, got)
			}
			first, second := <-seen, <-seen
			direct.send(request{method: method, path: path, header: header, body: bytes.NewReader(body)})
			want := strings.Replace(<-seen, "Connection: close\r\n", "", 1)
			if first != want || second != want {
				t.Errorf("%s %s: the provider got\n%.400q\n%.400q\nand not\n%.400q", method, path, first, second, want)
			}
		}
	}
}

func TestASuccessIsTheResponseAsItCame(t *testing.T) {
	upstream := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header()["Content-Type"] = nil
		w.Header()["Set-Cookie"] = []string{"a=1", "b=2"}
		w.Header().Set("Date", "Mon, 01 Jan 2024 00:00:00 GMT")
		w.WriteHeader(http.StatusCreated)
		fmt.Fprint(w, "<html>\x00\xff")
	})
	got := startProxy(t, upstream, retrydecider.Options{}).send(request{})
	want := (&lab{t: t, url: upstream}).send(request{})
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, not %v", got, want)
	}
}

func TestEachEventIsFlushedAtOnce(t *testing.T) {
	for contentType, event := range map[string]string{
		"text/event-stream":    textEvent,
		"application/x-ndjson": `{"model":"m","response":"Hello","done":false}` + "\n",
	} {
		next := make(chan bool)
		l := startProxy(t, serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", contentType)
			for more := true; more; more = <-next {
				fmt.Fprint(w, event)
				w.(http.Flusher).Flush()
			}
		}), retrydecider.Options{})
		response, err := l.open(request{})
		if err != nil {
			t.Fatal(err)
		}
		for range 3 {
			got := make([]byte, len(event))
			if _, err := io.ReadFull(response.Body, got); err != nil || string(got) != event {
				t.Errorf("%s: got %q, %v", contentType, got, err)
			}
			next <- true
		}
		close(next)
		response.Body.Close()
	}
}

func TestACompressedErrorInsideA200IsRetried(t *testing.T) {
	l, script := scripted(t, retrydecider.Options{},
		provider.Reply{Status: 200, Error: "overloaded", Gzip: true},
		provider.Reply{Stream: []string{"open", "error"}, Gzip: true},
		provider.Reply{Gzip: true})
	got := l.send(request{header: http.Header{"Accept-Encoding": {"gzip"}}})
	stillCompressed := got.header.Get("Content-Encoding") == "gzip" && strings.HasPrefix(got.body, "\x1f\x8b")
	if got.status != 200 || !stillCompressed || len(script.Requests()) != 3 {
		t.Errorf("got %v after %d attempts", got, len(script.Requests()))
	}
}

func TestARedirectIsHandedOn(t *testing.T) {
	elsewhere := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") })
	l, _ := scripted(t, retrydecider.Options{},
		provider.Reply{Status: 307, Headers: map[string]string{"location": elsewhere}})
	if got := l.send(request{}); got.status != 307 || got.header.Get("Location") != elsewhere {
		t.Errorf("got %v", got)
	}
}

func TestAWebSocketPassesThrough(t *testing.T) {
	var attempts atomic.Int32
	upstream := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if attempts.Add(1) == 1 {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		conn, buffered, _ := http.NewResponseController(w).Hijack()
		defer conn.Close()
		fmt.Fprintf(conn, "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: %s\r\n\r\n",
			r.Header.Get("Upgrade"))
		_, _ = io.Copy(conn, buffered)
	})
	// Neither option may stand between the two ends.
	l := startProxy(t, upstream, retrydecider.Options{StallTimeout: testbin.Patience, WholeStreams: true})
	conn, reader := l.dial("GET /v1/responses HTTP/1.1\r\nHost: a\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n")
	if got := readReply(http.ReadResponse(reader, nil)); got.status != 101 {
		t.Fatalf("got %v", got)
	}
	for _, frame := range []string{"one\n", "two\n"} {
		fmt.Fprint(conn, frame)
		if echo, err := reader.ReadString('\n'); echo != frame {
			t.Errorf("got %q, %v", echo, err)
		}
	}
}

func TestWhatIsOfferedToTheProxyAloneDoesNotStopACallOverHTTP2(t *testing.T) {
	upstream := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		fmt.Fprint(w, r.Proto)
	}))
	upstream.EnableHTTP2 = true
	upstream.StartTLS()
	defer upstream.Close()
	transport := NewTransport()
	transport.TLSClientConfig = upstream.Client().Transport.(*http.Transport).TLSClientConfig
	l := startProxy(t, upstream.URL, retrydecider.Options{})
	l.reverse.Transport = l.decider.Transport(transport)

	_, reader := l.dial("POST " + chatPath + " HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2\r\n" +
		"Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nHTTP2-Settings: AAEAAEAA\r\n" +
		"Expect: 100-continue\r\n\r\n{}")
	first := readReply(http.ReadResponse(reader, nil))
	second := readReply(http.ReadResponse(reader, nil))
	if first.status != http.StatusContinue || second.status != http.StatusOK || second.body != "HTTP/2.0" {
		t.Errorf("got %v and then %v", first, second)
	}
}

func TestOnlyTheUpstreamIsReached(t *testing.T) {
	other := strings.TrimPrefix(serve(t, func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("another origin got %s", r.RequestURI)
	}), "http://")
	upstream := serve(t, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, "http://", r.Host, r.RequestURI)
	})
	l := startProxy(t, upstream+"/base", retrydecider.Options{})

	hostHeaders := "Host: " + other + "\r\nX-Forwarded-Host: " + other + "\r\n\r\n"
	for target, want := range map[string]string{
		"/v1/models":                      "/base/v1/models",
		"http://" + other + "/v1/models":  "/base/v1/models",
		"http://u:p@" + other + "/v1?a=b": "/base/v1?a=b",
		"//" + other + "/v1":              "/base//" + other + "/v1",
		"/@" + other:                      "/base/@" + other,
		"/http://" + other:                "/base/http://" + other,
		"http:" + other:                   "/base/",
	} {
		got := l.sendRaw("GET " + target + " HTTP/1.1\r\n" + hostHeaders)
		if got.body != upstream+want {
			t.Errorf("%s: got %v", target, got)
		}
	}
	for line, want := range map[string]int{
		"CONNECT " + other: 405, "TRACE /": 405,
		"GET /../admin": 400, "GET /a/%2e%2e/%2E./admin": 400, "GET /..%2fa": 400,
	} {
		got := l.sendRaw(line + " HTTP/1.1\r\n" + hostHeaders)
		if got.status != want || !strings.Contains(got.body, "decider proxy: ") {
			t.Errorf("%s: got %v", line, got)
		}
	}
}

func TestACallerThatLeavesEndsItsAttempt(t *testing.T) {
	for _, reply := range []provider.Reply{
		{Fault: "pause"}, {Stream: []string{"open", "pause"}}, {Stream: []string{"open", "text", "pause"}},
	} {
		l, script := scripted(t, retrydecider.Options{}, reply)
		ctx, leave := context.WithCancel(t.Context())
		go l.send(request{ctx: ctx})
		testbin.Eventually(t, "the provider has the call", func() bool { return len(script.Requests()) == 1 })
		leave()
		testbin.Eventually(t, "the attempt ends", func() bool { return script.Open() == 0 })
	}
}

func TestACallerThatLeavesEndsItsWait(t *testing.T) {
	l, script := scripted(t, retrydecider.Options{}, refusal("500"))
	ctx, leave := context.WithCancel(t.Context())
	go l.send(request{ctx: ctx})
	l.awaitMetric("decider_proxy_retrying_calls 1")
	go l.send(request{ctx: ctx})
	l.awaitMetric("decider_proxy_held_calls 1")
	l.awaitMetric("decider_proxy_holds_total 1")

	leave()
	l.awaitMetric("decider_proxy_retrying_calls 0")
	l.awaitMetric("decider_proxy_held_calls 0")
	l.awaitMetric(`decider_proxy_responses_total{route="",status_code="499"} 2`)
	if attempts := len(script.Requests()); attempts != 1 {
		t.Errorf("the provider got %d attempts", attempts)
	}
}

func TestACallKeepsTheRoutesThatItBeganWith(t *testing.T) {
	l, before := scripted(t, retrydecider.Options{}, provider.Reply{Fault: "pause", Status: 429}, provider.Reply{})
	done := make(chan reply)
	go func() { done <- l.send(request{}) }()
	testbin.Eventually(t, "the provider has the call", func() bool { return before.Open() == 1 })

	after := serve(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "new") })
	if err := l.SetRoutes([]retrydecider.Route{{Name: "new", URL: after}}); err != nil {
		t.Fatal(err)
	}
	before.Release()
	if got := <-done; !strings.Contains(got.body, "Hello") {
		t.Errorf("the call under way got %v", got)
	}
	if got := l.send(request{}); got.body != "new" || got.header.Get("X-Decider-Route") != "new" {
		t.Errorf("the next call got %v", got)
	}
	l.awaitMetric(`decider_proxy_responses_total{route="new",status_code="200"} 1`)
}
