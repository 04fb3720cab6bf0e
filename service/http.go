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
)

const (
	readTimeout  = 10 * time.Second // for a whole request
	writeTimeout = 15 * time.Second // from the end of its headers
	idleTimeout  = 2 * time.Minute
)

var httpMethods = map[string]string{"/v1/decide": http.MethodPost, "/v1/report": http.MethodPost, "/v1/policy": http.MethodGet}

// httpStatuses maps each code that a refusal can have.
var httpStatuses = map[codes.Code]int{
	codes.InvalidArgument:   http.StatusBadRequest,
	codes.Unauthenticated:   http.StatusUnauthorized,
	codes.PermissionDenied:  http.StatusForbidden,
	codes.NotFound:          http.StatusNotFound,
	codes.Unimplemented:     http.StatusMethodNotAllowed,
	codes.DeadlineExceeded:  http.StatusRequestTimeout,
	codes.ResourceExhausted: http.StatusRequestEntityTooLarge,
	codes.Internal:          http.StatusInternalServerError,
}

// httpHandler serves the API in JSON, health and metrics.
type httpHandler struct {
	*server
	largeBodies chan struct{} // has an element for each that is being read
}

func (s *server) newHTTPServer() *http.Server {
	return &http.Server{
		Handler:           &httpHandler{s, make(chan struct{}, maxLargeBodies)},
		ReadHeaderTimeout: handshakeTimeout,
		ReadTimeout:       readTimeout,
		WriteTimeout:      writeTimeout,
		IdleTimeout:       idleTimeout,
		MaxHeaderBytes:    maxHeaderBytes,
		ErrorLog:          slog.NewLogLogger(s.log.Handler(), slog.LevelDebug), // callers' failed handshakes
	}
}

func (h *httpHandler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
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
	switch method := httpMethods[r.URL.Path]; {
	case method == "":
		return nil, status.Error(codes.NotFound, "no such path; there are POST /v1/decide, POST /v1/report, GET /v1/policy, /healthz and the policy's metrics endpoint")
	case method != r.Method:
		w.Header().Set("Allow", method)
		return nil, status.Error(codes.Unimplemented, "this path takes only "+method)
	case r.URL.Path == "/v1/decide":
		in, err := parseBody(r, h.largeBodies, convert.ParseRequest)
		if err != nil {
			return nil, err
		}
		return h.api.Decide(r.Context(), in)
	case r.URL.Path == "/v1/report":
		in, err := parseBody(r, h.largeBodies, parseReport)
		if err != nil {
			return nil, err
		}
		return h.api.Report(r.Context(), in)
	}
	return h.api.GetPolicy(r.Context(), &deciderv1.GetPolicyRequest{})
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
