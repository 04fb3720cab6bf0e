package retrydecider

import (
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/retry-decider/decider/clients/go/internal/dialect"
)

// exchange is the work of a call whose attempts are HTTP requests.
type exchange struct {
	*call
	request   *http.Request
	jsonBody  []byte        // what each attempt sends, if the body is a JSON object
	firstBody io.ReadCloser // any other body, until the first attempt takes it
	info      dialect.RequestInfo
	send      sendFunc

	// With routes, the request's URL is firstBase and then pathSuffix, which is escaped.
	firstBase        *url.URL
	pathSuffix       string
	modelIsSwappable bool

	latest, kept outcome
	latestError  outcome // the latest response with an error of the provider's
}

func (d *Decider) roundTrip(request *http.Request, send sendFunc) (*http.Response, error) {
	e := &exchange{call: d.newCall(request.Context()), request: request, send: send}
	defer e.closeFirstBody()
	inner := innerOf(e.ctx)
	if inner != nil {
		inner.ended.Store(nil)
	}
	sendsOnce := inner != nil && inner.sendsOnce
	if sendsOnce {
		e.Routes = nil
	}
	if err := e.prepare(); err != nil {
		return nil, err
	}
	if sendsOnce {
		return e.sendForOuterRetry(inner)
	}
	decision, err := e.run(e)
	switch {
	case err != nil:
		return nil, err
	case decision != nil:
		return e.giveUp(*decision)
	}
	return e.latest.response, nil
}

// sendForOuterRetry makes one attempt, and leaves its failure to the Retry around the request.
func (e *exchange) sendForOuterRetry(inner *innerLayer) (*http.Response, error) {
	e.Number = 1
	failure := e.attempt()
	if failure == nil {
		return e.latest.response, nil
	}
	// The decider must not take the header that is set below for the provider's.
	failure.Header = failure.Header.Clone()
	inner.ended.Store(&innerEnd{failure: failure, nonIdempotent: e.NonIdempotent})
	if e.latest.response != nil {
		e.latest.makeAnError()
		e.latest.response.Header.Set(shouldRetryHeader, "false")
	}
	return e.latest.response, e.latest.err
}

func (e *exchange) prepare() error {
	request := e.request
	e.oneShot = request.Body != nil && request.Body != http.NoBody && request.GetBody == nil
	if err := e.readJSONBody(); err != nil {
		return err
	}
	if err := CheckRoutes(e.Routes); err != nil {
		return err
	}
	e.info = dialect.DescribeRequest(request.Method, request.URL.EscapedPath(), request.Header, e.jsonBody)
	e.NonIdempotent = e.NonIdempotent || (!e.info.SafeToReplay && !e.Idempotent)
	e.findDestinations()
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
	e.adopt(response)
	e.latest.response = response

	var failure *Failure
	if response.StatusCode/100 == 3 && e.isAtAnotherOrigin() {
		// The application would follow this redirect with its own credentials.
		e.latest.body, failure = readError(response)
	} else {
		e.latest.body, failure = checkResponse(response, e.info, e.holding())
	}
	if failure == nil {
		e.noteAnswer()
		return nil
	}
	failure.Body = withoutKeys(failure.Body, e.request, e.Route.Key)
	if !e.latest.isCut() {
		e.latestError = e.latest
	}
	return failure
}

// adopt makes an attempt's response fit to be the response to the application's own request.
func (e *exchange) adopt(response *http.Response) {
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
	if e.isAtAnotherOrigin() {
		response.Header.Del("Set-Cookie") // The application would send it to the first route's origin.
	}
}

// holding says how long a response may be kept from the application while it shows neither output nor an error.
func (e *exchange) holding() holding {
	if !e.Proxied || e.WaitLimit == 0 || e.WholeStreams {
		return holding{wholeStream: e.WholeStreams}
	}
	// A proxy's caller times the silence, and without the proxy the pings or blanks would have reached it.
	return holding{limit: max(time.Until(e.waitDeadline())-minProxiedHold, minProxiedHold)}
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

// noteAnswer tells a Retry around the request that a stream has begun, and notes
// which account holds an answer that a later call may continue.
func (e *exchange) noteAnswer() {
	if e.latest.body == nil {
		return
	}
	if inner := innerOf(e.ctx); inner != nil && e.latest.body.isStream {
		inner.streamed.Store(true)
	}
	isFirstRoute := !e.canMove || e.Route.Name == e.Routes[0].Name
	if isFirstRoute || !strings.HasSuffix(e.pathSuffix, "/responses") {
		return
	}
	for _, id := range answerIDs(e.latest.body.start) {
		e.answers.remember(id, e.destinations[e.current].account)
	}
}
