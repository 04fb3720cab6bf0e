package proxy

import (
	"context"
	"encoding/json"
	"errors"
	"net"
	"net/http"
	"strconv"
	"strings"
	"unicode"

	"github.com/retry-decider/decider/clients/go/retrydecider"
	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
)

// The response headers that describe the decision that ended a call.
const (
	reasonHeader  = "X-Decider-Reason"
	classHeader   = "X-Decider-Class"
	adviceHeader  = "X-Decider-Advice"
	messageHeader = "X-Decider-Message"
)

// statusCallerLeft is counted for a caller that disconnects, as nginx does.
const statusCallerLeft = 499

// finishResponse adds the decision, if the call failed, to the provider's own response.
func (p *Proxy) finishResponse(response *http.Response) error {
	if decision, failed := retrydecider.DecisionOf(response); failed {
		describe(response.Header, decision)
	}
	p.series.answered(retrydecider.RouteOf(response), response.StatusCode)
	return nil
}

// replyWithNoResponse answers a call that ended with no response of a provider's to hand on.
func (p *Proxy) replyWithNoResponse(w http.ResponseWriter, r *http.Request, err error) {
	if errors.Is(context.Cause(r.Context()), retrydecider.ErrStopping) {
		p.Refuse(w, http.StatusServiceUnavailable, "shut down before the provider answered")
		return
	}
	if r.Context().Err() != nil {
		p.series.answered("", statusCallerLeft)
		panic(http.ErrAbortHandler) // a caller that only half closed must not read an empty 200
	}
	status := http.StatusBadGateway
	if cause, ok := errors.AsType[net.Error](err); ok && cause.Timeout() {
		status = http.StatusGatewayTimeout
	}
	message := "no complete response came from the provider: " + err.Error()
	if decision, failed := retrydecider.DecisionOf(err); failed {
		describe(w.Header(), decision)
		if !decision.CallerMayRetry {
			w.Header().Set("X-Should-Retry", "false")
		}
		message += " (" + decision.Message + ")"
	}
	route := retrydecider.RouteOf(err)
	if route != "" {
		w.Header().Set(retrydecider.RouteHeader, route)
	}
	p.series.answered(route, status)
	writeError(w, status, message)
}

// Refuse answers a request with an error of the proxy's own.
func (p *Proxy) Refuse(w http.ResponseWriter, status int, message string) {
	p.series.answered("", status)
	writeError(w, status, message)
}

// writeError writes an error in a shape that the OpenAI, Anthropic and Google SDKs all show.
func writeError(w http.ResponseWriter, status int, message string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(map[string]any{ // it fails only if the caller has left
		"type":  "error",
		"error": map[string]any{"type": "decider_proxy_error", "code": status, "message": "decider proxy: " + message},
	})
}

// describe puts a decision in headers, in the words that `decider explain` uses.
func describe(header http.Header, decision retrydecider.Decision) {
	header.Set(reasonHeader, enumWord(decision.Reason.String(), "REASON_"))
	header.Del(classHeader)
	if decision.FailureClass != deciderv1.FailureClass_FAILURE_CLASS_UNSPECIFIED {
		header.Set(classHeader, enumWord(decision.FailureClass.String(), "FAILURE_CLASS_"))
	}
	header.Del(adviceHeader)
	if decision.Advice != deciderv1.Advice_ADVICE_UNSPECIFIED {
		header.Set(adviceHeader, enumWord(decision.Advice.String(), "ADVICE_"))
	}
	header.Set(messageHeader, printableASCII(decision.Message))
	// A wait that the provider named only in its body is of use to an SDK that retries.
	if decision.CallerMayRetry && decision.HintMs > 0 && header.Get("Retry-After") == "" {
		seconds := (uint64(decision.HintMs) + 999) / 1000
		header.Set("Retry-After", strconv.FormatUint(seconds, 10))
	}
}

func enumWord(name, prefix string) string { return strings.ToLower(strings.TrimPrefix(name, prefix)) }

// printableASCII makes text safe for a header. A message may hold the name of a user's group.
func printableASCII(text string) string {
	return strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII || !unicode.IsPrint(r) {
			return '?'
		}
		return r
	}, text)
}
