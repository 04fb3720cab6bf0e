// Package provider is a scripted mock of model providers' APIs, for testing clients.
// The conformance README describes its replies and its HTTP interface.
package provider

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// Server answers each request below a script's URL with that script's next reply.
type Server struct {
	// URL is where the server listens, on loopback.
	URL string
	// SecondURL serves the same scripts at another origin, and below a path. It is for tests of routes.
	SecondURL string

	server  *httptest.Server
	second  *httptest.Server
	mu      sync.Mutex
	scripts map[string]*Script
}

// Script is a list of replies, of which the last repeats, and a record of its use.
type Script struct {
	// URL is the base URL to give to a client.
	URL string `json:"url"`
	// Release ends the script's pauses, present and future.
	Release func() `json:"-"`

	replies  []Reply
	released chan struct{}
	open     atomic.Int32
	mu       sync.Mutex
	requests []Request
	sent     []byte
}

// Request is one request that a script received.
type Request struct {
	Origin  string            `json:"origin"` // first or second
	Method  string            `json:"method"`
	Path    string            `json:"path"`
	Query   string            `json:"query"`
	Headers map[string]string `json:"headers"` // names in lower case
	Body    string            `json:"body"`
	AtMs    int64             `json:"atMs"` // Unix time
}

const secondPath = "/second"

// Start listens on a free loopback port.
func Start() *Server { return start(httptest.NewServer) }

// StartTLS is Start for HTTPS, to be reached through [Server.Transport].
func StartTLS() *Server { return start(httptest.NewTLSServer) }

func start(listen func(http.Handler) *httptest.Server) *Server {
	s := &Server{scripts: map[string]*Script{}}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /scripts", s.create)
	mux.Handle("GET /s/{id}", s.with((*Script).serveRequests))
	mux.Handle("POST /s/{id}", s.with((*Script).serveRelease))
	mux.Handle("/s/{id}/", s.with((*Script).serve))
	secondMux := http.NewServeMux()
	secondMux.Handle(secondPath+"/s/{id}/", s.with((*Script).serve))
	s.second = listen(secondMux)
	s.SecondURL = s.second.URL + secondPath
	s.server = listen(mux)
	s.URL = s.server.URL
	return s
}

// Transport trusts the server's certificate.
func (s *Server) Transport() http.RoundTripper { return s.server.Client().Transport }

// Close drops every connection and stops the server.
func (s *Server) Close() {
	for _, server := range []*httptest.Server{s.server, s.second} {
		server.CloseClientConnections()
		server.Close()
	}
}

// Script adds a script. With no replies, every request succeeds.
func (s *Server) Script(replies ...Reply) *Script {
	if len(replies) == 0 {
		replies = []Reply{{}}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	id := fmt.Sprint(len(s.scripts))
	script := &Script{URL: s.URL + "/s/" + id, replies: replies, released: make(chan struct{})}
	script.Release = sync.OnceFunc(func() { close(script.released) })
	s.scripts[id] = script
	return script
}

func (s *Server) create(w http.ResponseWriter, r *http.Request) {
	var replies []Reply
	decoder := json.NewDecoder(r.Body)
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&replies); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	for _, reply := range replies {
		if err := reply.Validate(); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(s.Script(replies...))
}

func (s *Server) with(handle func(*Script, http.ResponseWriter, *http.Request)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		script := s.scripts[r.PathValue("id")]
		s.mu.Unlock()
		if script == nil {
			http.NotFound(w, r)
			return
		}
		handle(script, w, r)
	}
}

// Requests returns the requests so far.
func (s *Script) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return append([]Request{}, s.requests...)
}

// Open counts the replies still under way, such as a paused stream that the client has not closed.
func (s *Script) Open() int { return int(s.open.Load()) }

// Sent returns the body of the latest reply, before compression.
func (s *Script) Sent() []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.sent)
}

// next records a request and returns its reply.
func (s *Script) next(r *http.Request, body []byte) Reply {
	request := Request{
		Origin: "first", Method: r.Method, Path: r.URL.Path, Query: r.URL.RawQuery,
		Headers: map[string]string{}, Body: string(body), AtMs: time.Now().UnixMilli(),
	}
	if strings.HasPrefix(r.URL.Path, secondPath) {
		request.Origin = "second"
	}
	for name := range r.Header {
		request.Headers[strings.ToLower(name)] = r.Header.Get(name)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests, s.sent = append(s.requests, request), nil
	return s.replies[min(len(s.requests), len(s.replies))-1]
}

func (s *Script) serveRequests(w http.ResponseWriter, _ *http.Request) {
	_ = json.NewEncoder(w).Encode(s.Requests())
}

func (s *Script) serveRelease(http.ResponseWriter, *http.Request) { s.Release() }

func (s *Script) serve(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	s.open.Add(1)
	defer s.open.Add(-1)
	reply := s.next(r, body)
	s.interrupt(r, reply.Fault)
	s.send(w, r, reply.resolve(r.URL.Path, body))
}
