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

// readJSONBody returns the request's body if it is a JSON object that can be sent again,
// and otherwise nil. It leaves in e.firstBody what the first attempt must send.
func (e *exchange) readJSONBody() ([]byte, error) {
	e.firstBody = e.request.Body
	if e.firstBody == nil || e.firstBody == http.NoBody || e.oneShot {
		return nil, nil
	}
	if e.Proxied {
		// A proxy holds thousands of bodies, and offers their bytes so that none is held twice.
		body, _ := e.request.GetBody()
		held, offersBytes := body.(interface{ Bytes() []byte })
		if offersBytes && isJSONObject(held.Bytes()) {
			return held.Bytes(), nil
		}
	}
	// Body is read, and not GetBody's copy, which a middleware that changed the body may have left as it was.
	var read bytes.Buffer
	_, err := read.ReadFrom(io.LimitReader(e.firstBody, sniffBytes))
	isJSON := isJSONObject(read.Bytes())
	if err == nil && isJSON {
		read.Grow(int(max(e.request.ContentLength, 0)) + bytes.MinRead)
		_, err = read.ReadFrom(e.firstBody)
	}
	if err != nil {
		return nil, err
	}
	if !isJSON {
		e.firstBody = readCloser{io.MultiReader(&read, e.firstBody), e.firstBody}
		return nil, nil
	}
	_ = e.firstBody.Close()
	e.firstBody = io.NopCloser(bytes.NewReader(read.Bytes()))
	return read.Bytes(), nil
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
	if e.Number > 1 && request.GetBody != nil {
		request.Body, err = request.GetBody()
	}
	to := &e.destinations[e.current]
	if err != nil || to.base == nil {
		return request, err
	}

	if !to.callersKey {
		replaceCredentials(request, to.route.Key)
	}
	suffix := e.pathSuffix
	if e.modelIsSwappable && to.route.Model != "" && to.route.Model != e.info.Model {
		suffix = swapModelInPath(suffix, to.route.Model)
		err = swapModelInBody(request, to.route.Model)
	}
	if !SameOrigin(to.base, request.URL) {
		request.URL.Scheme, request.URL.Host, request.Host = to.base.Scheme, to.base.Host, ""
	}
	request.URL.RawPath = to.base.EscapedPath() + suffix
	request.URL.Path, _ = url.PathUnescape(request.URL.RawPath) // Each part of it was escaped by net/url.
	return request, err
}

// namesModel reports whether a request has a model in its path or its JSON body.
func namesModel(path string, body []byte) bool {
	return gjson.GetBytes(body, "model").Type == gjson.String || dialect.ModelInPath.MatchString(path)
}

func swapModelInPath(path, model string) string {
	found := dialect.ModelInPath.FindStringSubmatchIndex(path)
	if found == nil {
		return path
	}
	return path[:found[2]] + url.PathEscape(model) + path[found[3]:]
}

// swapModelInBody replaces the value of the top-level "model", and keeps every other byte.
func swapModelInBody(request *http.Request, model string) error {
	if request.Body == nil {
		return nil
	}
	defer request.Body.Close()
	body, err := io.ReadAll(request.Body)
	if err != nil {
		return err
	}
	old := gjson.GetBytes(body, "model")
	if isJSONObject(body) && old.Type == gjson.String {
		quoted, _ := json.Marshal(model) // A string always encodes.
		body = slices.Concat(body[:old.Index], quoted, body[old.Index+len(old.Raw):])
	}
	request.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
	request.Body, _ = request.GetBody()
	request.ContentLength = int64(len(body))
	request.Header.Del("Content-Length")
	return nil
}
