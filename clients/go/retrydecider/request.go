package retrydecider

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/retry-decider/decider/clients/go/internal/dialect"
)

// sniffBytes of a request's body show whether it is JSON. Any other body, such as a file, is not read ahead.
const sniffBytes = 64

// readJSONBody moves the request's body to e.jsonBody, if it is a JSON object that can be sent again.
// It leaves any other body in e.firstBody.
func (e *exchange) readJSONBody() error {
	e.firstBody = e.request.Body
	if e.firstBody == nil || e.firstBody == http.NoBody || e.oneShot {
		return nil
	}
	if e.Proxied {
		// A proxy holds thousands of bodies, and offers their bytes so that none is held twice.
		body, _ := e.request.GetBody()
		held, offersBytes := body.(interface{ Bytes() []byte })
		if offersBytes && isJSONObject(held.Bytes()) {
			e.jsonBody = held.Bytes()
			e.closeFirstBody()
			return nil
		}
	}
	// Body is read, and not GetBody's copy, which a middleware that changed the body may have left as it was.
	var read bytes.Buffer
	if _, err := read.ReadFrom(io.LimitReader(e.firstBody, sniffBytes)); err != nil {
		return err
	}
	if !isJSONObject(read.Bytes()) {
		e.firstBody = readCloser{io.MultiReader(&read, e.firstBody), e.firstBody}
		return nil
	}
	read.Grow(int(max(e.request.ContentLength, 0)) + bytes.MinRead)
	_, err := read.ReadFrom(e.firstBody)
	e.jsonBody = read.Bytes()
	e.closeFirstBody()
	return err
}

// closeFirstBody closes the request's own body if no attempt has taken it, as a RoundTripper must.
func (e *exchange) closeFirstBody() {
	if e.firstBody != nil {
		_ = e.firstBody.Close()
		e.firstBody = nil
	}
}

func isJSONObject(start []byte) bool { return bytes.HasPrefix(bytes.TrimSpace(start), []byte("{")) }

type readCloser struct {
	io.Reader
	io.Closer
}

// nextRequest returns the request for the current attempt. It is a copy, since
// middleware further in may rewrite what it is given.
func (e *exchange) nextRequest() (request *http.Request, err error) {
	request = e.request.Clone(e.ctx)
	request.Body, e.firstBody = e.firstBody, nil
	switch {
	case e.jsonBody != nil:
		setBody(request, e.jsonBody)
	case e.Number > 1 && request.GetBody != nil:
		request.Body, err = request.GetBody()
	}
	if to := &e.destinations[e.current]; to.base != nil {
		e.applyRoute(request, to)
	}
	return request, err
}

// applyRoute gives a request the destination's credentials, model and base URL.
func (e *exchange) applyRoute(request *http.Request, to *destination) {
	if !to.callersKey {
		replaceCredentials(request, to.route.Key)
	}
	suffix := e.pathSuffix
	if e.modelIsSwappable && to.route.Model != "" && to.route.Model != e.info.Model {
		suffix = swapModelInPath(suffix, to.route.Model)
		swapModelInBody(request, e.jsonBody, to.route.Model)
	}
	if !SameOrigin(to.base, request.URL) {
		request.URL.Scheme, request.URL.Host, request.Host = to.base.Scheme, to.base.Host, ""
	}
	request.URL.RawPath = to.base.EscapedPath() + suffix
	request.URL.Path, _ = url.PathUnescape(request.URL.RawPath) // Each part of it was escaped by net/url.
}

func setBody(request *http.Request, body []byte) {
	request.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
	request.Body, _ = request.GetBody()
	request.ContentLength = int64(len(body))
}

// namesModel reports whether a request has a model in its path or its JSON body.
func namesModel(path string, body []byte) bool {
	_, _, inPath := dialect.FindModelInPath(path)
	return inPath || gjson.GetBytes(body, "model").Type == gjson.String
}

func swapModelInPath(path, model string) string {
	start, end, found := dialect.FindModelInPath(path)
	if !found {
		return path
	}
	return path[:start] + url.PathEscape(model) + path[end:]
}

// swapModelInBody replaces the value of the top-level "model" in the request's JSON body, and keeps every other byte.
func swapModelInBody(request *http.Request, body []byte, model string) {
	old := gjson.GetBytes(body, "model")
	if old.Type != gjson.String {
		return
	}
	quoted, _ := json.Marshal(model) // A string always encodes.
	setBody(request, slices.Concat(body[:old.Index], quoted, body[old.Index+len(old.Raw):]))
	request.Header.Del("Content-Length")
}
