// Package proxy puts the Go client behind a reverse proxy, for programs that can change
// only a base URL. It has no retry logic of its own: it holds each request so that the
// client can send it again, and turns the client's outcome into a response.
package proxy

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/retry-decider/decider/clients/go/retrydecider"
	"github.com/retry-decider/decider/service/metrics"
)

// Config sets up a [Proxy].
type Config struct {
	// Client sets up the Go client. Its Defaults.WaitLimit is the longest that a request may
	// ask for. Its hooks are replaced by the proxy's.
	Client retrydecider.Config
	// Metrics, if set, gets the proxy's series.
	Metrics *metrics.Metrics
	// Transport reaches the providers. The default is [NewTransport].
	Transport http.RoundTripper
}

// Proxy is an [http.Handler] that sends each request to a provider, and retries it as
// the decider says. It lets every caller in: put access rules before it.
// To shut down, cancel the requests' contexts with the cause [retrydecider.ErrStopping].
type Proxy struct {
	decider   *retrydecider.Decider
	reverse   httputil.ReverseProxy
	target    atomic.Pointer[target]
	waitLimit time.Duration
	heldBytes *semaphore.Weighted
	series    *series
}

// target is where requests go. A request keeps the one that it began with.
type target struct {
	url    *url.URL
	routes []retrydecider.Route // none for a lone upstream
}

// New returns a proxy. Call [Proxy.SetUpstream] or [Proxy.SetRoutes] before it serves.
func New(config Config) (*Proxy, error) {
	p := &Proxy{
		waitLimit: config.Client.Defaults.WaitLimit,
		heldBytes: semaphore.NewWeighted(MaxHeldTotal),
		series:    newSeries(config.Metrics),
	}
	config.Client.Hooks = p.series.hooks()
	config.Client.Defaults.Proxied = true
	decider, err := retrydecider.New(config.Client)
	if err != nil {
		return nil, err
	}
	if config.Transport == nil {
		config.Transport = NewTransport()
	}
	log := cmp.Or(config.Client.Logger, slog.Default())
	p.decider = decider
	p.reverse = httputil.ReverseProxy{
		Transport:      decider.Transport(config.Transport),
		Rewrite:        rewrite,
		ModifyResponse: p.finishResponse,
		ErrorHandler:   p.replyWithNoResponse,
		ErrorLog:       slog.NewLogLogger(log.Handler(), slog.LevelWarn),
		BufferPool:     &BufferPool{},
	}
	return p, nil
}

// NewTransport returns a transport that adds nothing to a request, and keeps enough
// connections for a crowd. It honours HTTPS_PROXY.
func NewTransport() *http.Transport {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.DisableCompression = true // or it would add Accept-Encoding
	// All calls share one HTTP/2 connection. If it dies silently, as when a laptop changes
	// networks, only a ping keeps them and their retries from hanging on it for minutes.
	transport.HTTP2 = &http.HTTP2Config{SendPingTimeout: 30 * time.Second}
	transport.MaxIdleConns = 512
	transport.MaxIdleConnsPerHost = 256
	return transport
}

// SetUpstream sends later requests to one base URL, with the caller's own credentials.
func (p *Proxy) SetUpstream(baseURL string) error {
	parsed, err := retrydecider.ParseBaseURL(baseURL)
	if err != nil {
		return err
	}
	p.target.Store(&target{url: parsed})
	return nil
}

// SetRoutes sends later requests to these routes, of which the first must have a URL.
func (p *Proxy) SetRoutes(routes []retrydecider.Route) error {
	if err := retrydecider.CheckRoutes(routes); err != nil {
		return err
	}
	if len(routes) == 0 || routes[0].URL == "" {
		return errors.New("the proxy needs a first route with a URL")
	}
	parsed, err := retrydecider.ParseBaseURL(routes[0].URL)
	if err != nil {
		return err
	}
	p.target.Store(&target{url: parsed, routes: slices.Clone(routes)})
	return nil
}

// Upstream returns the base URL of the first route.
func (p *Proxy) Upstream() url.URL { return *p.target.Load().url }

// Close releases the connection to the decider.
func (p *Proxy) Close() error { return p.decider.Close() }

// call is the proxy's state for one request.
type call struct {
	target *target
	// waiting is the count that includes the call while it waits.
	waiting *atomic.Int64
}

type callKey struct{}

func callOf(ctx context.Context) *call { return ctx.Value(callKey{}).(*call) }

func (p *Proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// CONNECT names another origin, and TRACE would echo a route's key.
	if r.Method == http.MethodConnect || r.Method == http.MethodTrace {
		p.Refuse(w, http.StatusMethodNotAllowed, r.Method+" is not passed on; use the proxy as a base URL")
		return
	}
	if slices.Contains(strings.Split(r.URL.Path, "/"), "..") {
		p.Refuse(w, http.StatusBadRequest, `the path has a ".." segment, which could leave the upstream's URL`)
		return
	}
	options, err := readOptions(r.Header, p.waitLimit)
	if err != nil {
		p.Refuse(w, http.StatusBadRequest, err.Error())
		return
	}
	c := &call{target: p.target.Load()}
	defer c.stopWaiting()
	options.Routes = c.target.routes
	r = r.WithContext(retrydecider.WithOptions(context.WithValue(r.Context(), callKey{}, c), options))

	held, err := holdBody(r, p.heldBytes)
	defer p.heldBytes.Release(held)
	if err != nil {
		p.Refuse(w, http.StatusBadRequest, "the request's body could not be read: "+err.Error())
		return
	}
	w.Header()["Content-Type"] = nil // or net/http would guess one for a response that has none
	p.reverse.ServeHTTP(w, r)
}

// forwardingHeaders are those that ReverseProxy drops unless told otherwise.
var forwardingHeaders = []string{"Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto"}

// rewrite points a request at the first route, whatever its own URL and Host say.
func rewrite(r *httputil.ProxyRequest) {
	r.SetURL(callOf(r.In.Context()).target.url)
	r.Out.URL.Opaque, r.Out.URL.User = "", nil
	r.Out.URL.RawQuery = r.In.URL.RawQuery // ReverseProxy drops what it cannot parse
	for _, name := range forwardingHeaders {
		if values, ok := r.In.Header[name]; ok {
			r.Out.Header[name] = values
		}
	}
	// These are between the caller and the proxy, which has already asked for the body. Java's HttpClient
	// offers an upgrade to h2c with each request, and HTTP/2 to the provider would refuse to carry that.
	r.Out.Header.Del("Expect")
	if !strings.EqualFold(r.Out.Header.Get("Upgrade"), "websocket") {
		r.Out.Header.Del("Upgrade")
		r.Out.Header.Del("Connection")
	}
	for name := range r.Out.Header {
		if strings.HasPrefix(name, headerPrefix) {
			delete(r.Out.Header, name)
		}
	}
}

// BufferPool is an [httputil.BufferPool]. It saves allocating a buffer for each response.
type BufferPool struct{ pool sync.Pool }

type copyBuffer = [32 << 10]byte

// Get returns a buffer.
func (b *BufferPool) Get() []byte {
	if buffer, ok := b.pool.Get().(*copyBuffer); ok {
		return buffer[:]
	}
	return new(copyBuffer)[:]
}

// Put takes back a buffer that Get returned.
func (b *BufferPool) Put(buffer []byte) { b.pool.Put((*copyBuffer)(buffer)) }
