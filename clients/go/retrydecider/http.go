package retrydecider

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
)

// The headers by which the OpenAI and Anthropic SDKs count their own retries, and are told to stop.
const (
	retryCountHeader  = "X-Stainless-Retry-Count"
	shouldRetryHeader = "X-Should-Retry"
)

// Middleware retries the requests of the OpenAI and Anthropic SDKs: give it to
// option.WithMiddleware. It stops the SDK's own retries.
func (d *Decider) Middleware(request *http.Request, next func(*http.Request) (*http.Response, error)) (*http.Response, error) {
	response, err := d.roundTrip(request, next)
	if err != nil && request.Header.Get(retryCountHeader) != "" {
		// The SDKs retry an error unless a response beside it says not to. They still return the error.
		response = &http.Response{Header: http.Header{shouldRetryHeader: {"false"}}, Body: http.NoBody, Request: request}
	}
	return response, err
}

// Transport returns a RoundTripper that retries the requests that it sends
// through base, or through [http.DefaultTransport] if base is nil.
func (d *Decider) Transport(base http.RoundTripper) http.RoundTripper {
	if base == nil {
		base = http.DefaultTransport
	}
	return &transport{d, base}
}

type transport struct {
	decider *Decider
	base    http.RoundTripper
}

func (t *transport) RoundTrip(request *http.Request) (*http.Response, error) {
	return t.decider.roundTrip(request, t.base.RoundTrip)
}

// CloseIdleConnections keeps the method of that name on http.Client working.
func (t *transport) CloseIdleConnections() {
	(&http.Client{Transport: t.base}).CloseIdleConnections()
}

// exchange is a call whose attempts are HTTP requests.
type exchange struct {
	*call
	request *http.Request
	send    func(*http.Request) (*http.Response, error)

	// The latest attempt gave one of these.
	response *http.Response
	err      error
}

func (d *Decider) roundTrip(request *http.Request, send func(*http.Request) (*http.Response, error)) (*http.Response, error) {
	d.warnOfSDKRetries(request)
	e := &exchange{call: d.newCall(request.Context()), request: request, send: send}
	e.Provider = cmp.Or(e.Provider, request.URL.Hostname())
	e.oneShot = request.Body != nil && request.Body != http.NoBody && request.GetBody == nil
	e.discard = func() {
		if e.response != nil {
			_ = e.response.Body.Close()
		}
	}
	decision, err := e.run(e.attempt)
	if inner := innerOf(e.ctx); inner != nil {
		inner.gaveUp.Store(nil)
		if e.response != nil && e.response.StatusCode < http.StatusBadRequest {
			inner.gaveUp.Store(decision)
		}
	}
	switch {
	case err != nil:
		e.discard()
		if e.Number == 1 && request.Body != nil {
			_ = request.Body.Close() // a RoundTripper must, even if it sends nothing
		}
		return nil, err
	case decision == nil:
		return e.response, nil
	case e.response == nil:
		return nil, &decidedError{e.err, *decision}
	}
	if body, ok := e.response.Body.(*heldBody); ok && body.broken() != nil {
		body.err = &decidedError{body.err, *decision} // which an SDK returns with no response
	}
	e.response.Header.Set(shouldRetryHeader, "false")
	e.response.Request = cmp.Or(e.response.Request, request).WithContext(context.WithValue(e.ctx, decisionKey{}, *decision))
	return e.response, nil
}

func (e *exchange) attempt() (failure *Failure) {
	if e.response, e.err = e.sendCopy(); e.err != nil { //nolint:bodyclose // by discard, or by the application
		e.response, failure = nil, &Failure{Err: e.err}
	} else {
		failure = inspect(e.request, e.response)
	}
	if failure != nil && e.Model == "" {
		e.Model = modelOf(e.request)
	}
	return failure
}

// sendCopy leaves the request as it is, since middleware further in may rewrite what it is given.
func (e *exchange) sendCopy() (response *http.Response, err error) {
	request := e.request.Clone(e.ctx)
	if e.Number > 1 && request.GetBody != nil {
		if request.Body, err = request.GetBody(); err != nil {
			return nil, err
		}
	}
	if response, err = e.send(request); response != nil {
		// A stub may leave these out, and http.Client puts up with that.
		if response.Header == nil {
			response.Header = http.Header{}
		}
		if response.Body == nil {
			response.Body = http.NoBody
		}
	}
	return response, err
}

// modelInPath leaves out a method, such as Gemini's ":generateContent", but not Bedrock's version, ":1".
var modelInPath = regexp.MustCompile(`/(?:models?|deployments)/([^/]+?)(?::[a-zA-Z]+)?(?:/|$)`)

// modelOf returns the model that a request names in its JSON body or its URL.
func modelOf(request *http.Request) string {
	if request.GetBody != nil && strings.Contains(request.Header.Get("Content-Type"), "json") {
		if body, err := request.GetBody(); err == nil {
			defer body.Close()
			text, _ := io.ReadAll(body)
			if model := gjson.GetBytes(text, "model").Str; model != "" {
				return model
			}
		}
	}
	if found := modelInPath.FindStringSubmatch(request.URL.EscapedPath()); found != nil {
		model, _ := url.PathUnescape(found[1])
		return model
	}
	return ""
}

func (d *Decider) warnOfSDKRetries(request *http.Request) {
	if count := request.Header.Get(retryCountHeader); count != "" && count != "0" {
		d.sdkRetries.Do(func() {
			d.log().Warn("the SDK's own retries multiply the decider's; turn them off with option.WithMaxRetries(0)")
		})
	}
}
