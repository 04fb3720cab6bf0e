package service

import (
	"log/slog"
	"net/http"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
	"github.com/retry-decider/decider/internal/safejson"
	"github.com/retry-decider/decider/service/access"
	"github.com/retry-decider/decider/service/convert"
	"github.com/retry-decider/decider/service/limit"
)

const (
	readTimeout  = 10 * time.Second // for a whole request
	writeTimeout = 15 * time.Second // from the end of its headers
	idleTimeout  = 2 * time.Minute
)

var httpMethods = map[string]string{
	"/v1/decide": http.MethodPost,
	"/v1/report": http.MethodPost,
	"/v1/policy": http.MethodGet,
}

// httpStatuses maps each code that a refusal can have.
var httpStatuses = map[codes.Code]int{
	codes.InvalidArgument:   http.StatusBadRequest,
	codes.Unauthenticated:   http.StatusUnauthorized,
	codes.PermissionDenied:  http.StatusForbidden,
	codes.NotFound:          http.StatusNotFound,
	codes.Unimplemented:     http.StatusMethodNotAllowed,
	codes.DeadlineExceeded:  http.StatusRequestTimeout,
	codes.ResourceExhausted: http.StatusRequestEntityTooLarge,
	codes.Canceled:          499, // as nginx has it; the caller has gone, so only the metrics see it
	codes.Internal:          http.StatusInternalServerError,
}

// httpHandler serves the API in JSON, health and metrics.
type httpHandler struct {
	*server
	listener  *limit.Listener
	bodyTiers []bodyTier
}

func (s *server) newHTTPServer(listener *limit.Listener) *http.Server {
	return &http.Server{
		Handler:           &httpHandler{s, listener, newBodyTiers()},
		ReadHeaderTimeout: handshakeTimeout,
		ReadTimeout:       readTimeout,
		WriteTimeout:      writeTimeout,
		IdleTimeout:       idleTimeout,
		MaxHeaderBytes:    maxHeaderBytes,
		ErrorLog:          slog.NewLogLogger(s.log.Handler(), slog.LevelDebug), // callers' failed handshakes
	}
}

func (h *httpHandler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if h.listener.Crowded() {
		w.Header().Set("Connection", "close")
	}
	defer func() {
		if cause := recover(); cause != nil {
			h.reply(w, nil, h.panicked(cause))
		}
	}()
	if r.URL.Path == "/healthz" {
		h.health.ServeHTTP(w, r)
		return
	}
	if err := h.admit(r); err != nil {
		h.reply(w, nil, err)
		return
	}
	if metrics := h.api.MetricsHandler(r.URL.Path); metrics != nil {
		metrics.ServeHTTP(w, r)
		return
	}
	out, err := h.call(w, r)
	h.reply(w, out, err)
}

// admit keeps web pages out and checks credentials.
func (h *httpHandler) admit(r *http.Request) error {
	if err := h.access.CheckNotFromWebPage(r, h.HTTPListen); err != nil {
		return status.Error(codes.PermissionDenied, err.Error())
	}
	if !h.access.AcceptsCertificate(r) {
		return status.Error(codes.Unauthenticated, "this decider needs a client certificate")
	}
	if !h.access.AcceptsToken(access.BearerToken(r)) {
		return errNoToken
	}
	return nil
}

func (h *httpHandler) call(w http.ResponseWriter, r *http.Request) (proto.Message, error) {
	method, known := httpMethods[r.URL.Path]
	if !known {
		return nil, status.Error(codes.NotFound, "no such path; there are POST /v1/decide, POST /v1/report, "+
			"GET /v1/policy, /healthz and the policy's metrics endpoint")
	}
	if method != r.Method {
		w.Header().Set("Allow", method)
		return nil, status.Error(codes.Unimplemented, "this path takes only "+method)
	}
	if r.URL.Path == "/v1/policy" {
		return h.api.GetPolicy(r.Context(), &deciderv1.GetPolicyRequest{})
	}
	return h.withBody(w, r, func(text []byte) (proto.Message, error) {
		if r.URL.Path == "/v1/report" {
			return h.report(r.Context(), text)
		}
		return h.decide(r.Context(), text)
	})
}

// reply writes out, or else err as {"error": "..."}.
func (h *httpHandler) reply(w http.ResponseWriter, out proto.Message, err error) {
	code, body := http.StatusOK, []byte(nil)
	if err == nil {
		body, _ = convert.MarshalJSON(out) // it fails only on text that is not UTF-8, which the API never returns
	} else {
		refusal := status.Convert(err)
		code = httpStatuses[refusal.Code()]
		body, _ = safejson.Marshal(map[string]string{"error": refusal.Message()})
	}
	if code == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	h.metrics.HTTPServed(code)
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(code)
	_, _ = w.Write(append(body, '\n'))
}
