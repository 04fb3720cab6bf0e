package retrydecider

import (
	"cmp"
	"context"
	"net/http"
)

// outcome is what one attempt gave: a response or an error.
type outcome struct {
	response *http.Response
	body     *checkedBody // the response's, if it was read ahead
	err      error
	route    string
}

func (e *exchange) keep() { e.kept = e.latest }

func (e *exchange) release() {
	if e.latest.body != nil {
		e.latest.body.keepOnlyHeld(e.latest.response)
		e.latest.response.Request = e.request // This lets go of the attempt's copy.
	}
}

// isCut reports whether the outcome is a 2xx that broke off before it showed an answer or an error.
func (o outcome) isCut() bool {
	if o.response == nil || o.response.StatusCode >= http.StatusBadRequest {
		return false
	}
	return o.body.broken() != nil && o.body.errorData == ""
}

// makeAnError turns an error inside a 2xx into a 502, since an SDK would make an empty success of it.
func (o outcome) makeAnError() {
	if o.response.StatusCode >= http.StatusBadRequest || o.isCut() {
		return
	}
	o.response.StatusCode, o.response.Status = http.StatusBadGateway, "502 Bad Gateway"
	if o.body.isStream {
		o.body.keepOnlyErrorData(o.response)
	}
}

// giveUp returns the outcome that was kept, with the decision that ended the call.
func (e *exchange) giveUp(decision Decision) (*http.Response, error) {
	kept := e.kept
	if e.Proxied {
		kept = e.outcomeForProxy()
	}
	if kept.response == nil {
		return nil, &decidedError{kept.err, decision, kept.route}
	}

	response := kept.response
	if inner := innerOf(e.ctx); inner != nil && response.StatusCode < http.StatusBadRequest {
		inner.ended.Store(&innerEnd{decision: &decision})
	}
	kept.makeAnError()
	if kept.body.broken() != nil {
		kept.body.err = &decidedError{kept.body.err, decision, kept.route} // which an SDK returns with no response
	}
	if !decision.CallerMayRetry {
		response.Header.Set(shouldRetryHeader, "false")
	}
	withDecision := context.WithValue(e.ctx, decisionKey{}, decision)
	response.Request = cmp.Or(response.Request, e.request).WithContext(withDecision)
	return response, nil
}

// outcomeForProxy returns a whole response of the provider's or else an error, since a
// proxy cannot hand on the error of a read.
func (e *exchange) outcomeForProxy() outcome {
	kept := e.kept
	if kept.isCut() {
		_ = kept.response.Body.Close()
		kept = outcome{err: kept.body.broken(), route: kept.route}
	}
	// An earlier refusal would wrongly tell the caller of a non-idempotent call that the work never began.
	if kept.response == nil && e.latestError.response != nil && !e.NonIdempotent {
		kept = e.latestError
	}
	if kept.response != nil && kept.body.broken() != nil {
		kept.body.err = nil
		kept.body.keepOnlyHeld(kept.response)
	}
	return kept
}
