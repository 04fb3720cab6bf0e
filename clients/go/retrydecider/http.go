package retrydecider

import (
	"net/http"
	"strconv"
	"time"
)

// The headers by which the OpenAI and Anthropic SDKs count their own retries, give their
// timeout in whole seconds, and are told to stop.
const (
	retryCountHeader  = "X-Stainless-Retry-Count"
	sdkTimeoutHeader  = "X-Stainless-Timeout"
	shouldRetryHeader = "X-Should-Retry"
)

// responseHeaderTimeout is that of the OpenAI SDK's own transport, which [Decider.Transport] replaces.
const responseHeaderTimeout = 10 * time.Minute

type sendFunc = func(*http.Request) (*http.Response, error)

// Middleware retries the requests of the OpenAI and Anthropic SDKs: give it to
// option.WithMiddleware. It stops the SDK's own retries, except after the SDK's own timeout.
func (d *Decider) Middleware(
	request *http.Request, next func(*http.Request) (*http.Response, error),
) (*http.Response, error) {
	response, err := d.roundTrip(request, next)
	if err == nil || request.Header.Get(retryCountHeader) == "" {
		return response, err
	}
	if decision, _ := DecisionOf(err); decision.CallerMayRetry {
		return nil, err
	}
	// The SDKs retry an error unless a response beside it says not to. They still return the error.
	return &http.Response{Header: http.Header{shouldRetryHeader: {"false"}}, Body: http.NoBody, Request: request}, err
}

// Transport returns a RoundTripper that retries the requests that it sends through base.
// If base is nil, it is [http.DefaultTransport] with a wait of 10 minutes for a response's headers.
func (d *Decider) Transport(base http.RoundTripper) http.RoundTripper {
	if base == nil {
		base = defaultTransport()
	}
	return &transport{d, base}
}

func defaultTransport() http.RoundTripper {
	standard, ok := http.DefaultTransport.(*http.Transport)
	if !ok || standard.ResponseHeaderTimeout != 0 {
		return http.DefaultTransport // The application has set it up.
	}
	limited := standard.Clone()
	limited.ResponseHeaderTimeout = responseHeaderTimeout
	return limited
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

// hasSDKTimeout reports whether the deadline of a request's context is an SDK's
// own timeout, and not an earlier one of the application's.
func hasSDKTimeout(request *http.Request) bool {
	deadline, hasDeadline := request.Context().Deadline()
	if !hasDeadline {
		return false
	}
	seconds, err := strconv.Atoi(request.Header.Get(sdkTimeoutHeader))
	// The timeout began a moment before the request got here.
	const moment = 500 * time.Millisecond
	return err == nil && time.Until(deadline)+moment >= time.Duration(seconds)*time.Second
}

func (d *Decider) warnOfSDKRetries(request *http.Request) {
	if count := request.Header.Get(retryCountHeader); count != "" && count != "0" {
		d.sdkRetries.Do(func() {
			d.log().Warn("the SDK's own retries multiply the decider's; turn them off with option.WithMaxRetries(0)")
		})
	}
}
