package retrydecider

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/retry-decider/decider/clients/go/internal/dialect"
)

// exchange is the work of a call whose attempts are HTTP requests.
type exchange struct {
	*call
	request   *http.Request
	firstBody io.ReadCloser // until the first attempt takes it
	info      dialect.RequestInfo
	send      sendFunc

	// With routes, the request's URL is firstBase and then pathSuffix, which is escaped.
	firstBase        *url.URL
	pathSuffix       string
	modelIsSwappable bool

	latest, kept outcome
	latestError  outcome // the latest response with an error of the provider's
}

// outcome is what one attempt gave: a response or an error.
type outcome struct {
	response *http.Response
	body     *checkedBody // the response's, if it was read ahead
	err      error
	route    string
}

func (d *Decider) roundTrip(request *http.Request, send sendFunc) (*http.Response, error) {
	e := &exchange{call: d.newCall(request.Context()), request: request, send: send}
	defer func() {
		if e.firstBody != nil {
			_ = e.firstBody.Close() // a RoundTripper must, even if it sends nothing
		}
	}()
	if err := e.prepare(); err != nil {
		return nil, err
	}
	decision, err := e.run(e)
	inner := innerOf(e.ctx)
	if inner != nil {
		inner.gaveUp.Store(nil)
	}
	switch {
	case err != nil:
		return nil, err
	case decision != nil:
		return e.giveUp(*decision)
	case inner != nil && e.latest.body != nil && e.latest.body.isStream:
		inner.streamed.Store(true)
	}
	return e.latest.response, nil
}

func (e *exchange) prepare() error {
	request := e.request
	e.oneShot = request.Body != nil && request.Body != http.NoBody && request.GetBody == nil
	body, err := e.readJSONBody()
	if err != nil {
		return err
	}
	if err := CheckRoutes(e.Routes); err != nil {
		return err
	}
	e.info = dialect.DescribeRequest(request.Method, request.URL.EscapedPath(), request.Header, body)
	e.NonIdempotent = e.NonIdempotent || (!e.info.SafeToReplay && !e.Idempotent)
	e.findDestinations(body)
	e.sdkTimeout = hasSDKTimeout(request)
	if !e.sdkTimeout && !e.Proxied {
		e.warnOfSDKRetries(request)
	}
	return nil
}

func (e *exchange) attempt() *Failure {
	e.latest = outcome{route: e.Route.Name}
	response, err := e.sendOnce() //nolint:bodyclose // by release, or by the application
	if err != nil {
		e.latest.err = err
		return &Failure{Err: err}
	}
	// A stub may leave these out, and http.Client puts up with that.
	if response.Header == nil {
		response.Header = http.Header{}
	}
	if response.Body == nil {
		response.Body = http.NoBody
	}
	if e.Route.Name != "" {
		response.Header.Set(RouteHeader, e.Route.Name)
		response.Request = e.request // An SDK's error may print the request, and the one sent had the route's key.
	} else if e.Proxied {
		response.Header.Del(RouteHeader)
	}

	var failure *Failure
	e.latest.response = response
	if response.StatusCode/100 == 3 && e.isAtAnotherOrigin() {
		// The application would follow this redirect with its own credentials.
		e.latest.body, failure = readError(response)
	} else {
		e.latest.body, failure = checkResponse(response, e.info, e.WholeStreams)
	}
	switch {
	case failure == nil:
		e.rememberAnswer()
	case !e.latest.isCut():
		e.latestError = e.latest
	}
	return failure
}

func (e *exchange) sendOnce() (*http.Response, error) {
	request, err := e.nextRequest()
	if err != nil {
		return nil, err
	}
	if e.StallTimeout > 0 {
		return sendWithStallTimeout(e.send, request, e.StallTimeout)
	}
	return e.send(request)
}

// rememberAnswer notes which account holds an answer that a later call may continue.
func (e *exchange) rememberAnswer() {
	isFirstRoute := !e.canMove || e.Route.Name == e.Routes[0].Name
	if isFirstRoute || e.latest.body == nil || !strings.HasSuffix(e.pathSuffix, "/responses") {
		return
	}
	for _, id := range answerIDs(e.latest.body.start) {
		e.answers.remember(id, e.destinations[e.current].account)
	}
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
		inner.gaveUp.Store(&decision)
	}
	if response.StatusCode < http.StatusBadRequest && !kept.isCut() {
		// An SDK would make an empty success of the error.
		response.StatusCode, response.Status = http.StatusBadGateway, "502 Bad Gateway"
		if kept.body.isStream {
			kept.body.keepOnlyErrorData(response)
		}
	}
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
