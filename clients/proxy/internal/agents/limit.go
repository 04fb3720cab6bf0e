package main

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync"
	"time"

	"github.com/retry-decider/decider/clients/conformance/provider"
)

// limit is a provider that answers 429, with no named wait, for some time from its first request.
type limit struct {
	*httptest.Server
	duration         time.Duration
	refusal, success *provider.Script

	mu          sync.Mutex
	first, last time.Time // of the requests
}

func startLimit(mock *provider.Server, duration time.Duration) *limit {
	l := &limit{duration: duration, refusal: mock.Script(provider.Reply{Error: "rate_limit"}), success: mock.Script()}
	l.Server = httptest.NewServer(&httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(l.nextScript()) },
		ModifyResponse: func(response *http.Response) error {
			response.Header.Del("Retry-After-Ms")
			return nil
		},
	})
	return l
}

func (l *limit) nextScript() *url.URL {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.last = time.Now()
	if l.first.IsZero() {
		l.first = l.last
	}
	script := l.success
	if l.last.Sub(l.first) < l.duration {
		script = l.refusal
	}
	target, _ := url.Parse(script.URL)
	return target
}

// span returns the time from the first request to the last.
func (l *limit) span() time.Duration {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.last.Sub(l.first).Round(time.Second)
}

func (l *limit) refusals() int { return len(l.refusal.Requests()) }
