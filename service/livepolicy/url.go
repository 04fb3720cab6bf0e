package livepolicy

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"time"

	"github.com/retry-decider/decider/decide/policy"
	"github.com/retry-decider/decider/service/access"
	"github.com/retry-decider/decider/service/reload"
)

const (
	fetchTimeout = 10 * time.Second // for a whole request, the body included
	maxRedirects = 5
	// confirmDelay separates the fetches of a response that does not mark its end.
	confirmDelay = 200 * time.Millisecond
)

var (
	// A long run of characters in a path may be a key, as in a secret gist's address. So may a parameter.
	keyLike = regexp.MustCompile(`[^/.]{16,}|[;=][^/]*`)
	// net/http quotes the addresses, headers and replies that it objects to.
	quoted = regexp.MustCompile(`"(\\.|[^"\\])*"`)
)

// remote is a policy's URL. No error or name from it holds the URL's secrets.
type remote struct {
	url, tokenFile string
	name           string
	client         http.Client

	good    *response // the latest that loaded
	failing bool
}

func newRemote(address, tokenFile string) (*remote, error) {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" || (u.Scheme != "http" && u.Scheme != "https") {
		return nil, errors.New("the policy's URL is not valid; " +
			"write http(s)://host/path with special characters percent-encoded, or a file's path")
	}
	if tokenFile != "" {
		if _, err := readToken(tokenFile); err != nil {
			return nil, err
		}
	}
	return &remote{
		url: address, tokenFile: tokenFile,
		name:   u.Scheme + "://" + u.Host + keyLike.ReplaceAllString(u.EscapedPath(), "***"),
		client: http.Client{Timeout: fetchTimeout, CheckRedirect: checkRedirect},
	}, nil
}

func checkRedirect(req *http.Request, via []*http.Request) error {
	req.Header.Del("Referer") // it holds the query
	switch {
	case len(via) > maxRedirects:
		return errors.New("too many redirects")
	case via[0].URL.Scheme == "https" && req.URL.Scheme != "https":
		return errors.New("refused a redirect from https to http")
	}
	return nil
}

// response is what the URL served.
type response struct {
	data       []byte
	validators http.Header // the request headers that ask whether it has changed since
	marksEnd   bool        // it shows where it ends, so it cannot have been cut short
}

// poll fetches the policy and passes it to load if it has changed. news is false
// if all was well before and nothing has changed.
func (r *remote) poll(ctx context.Context, forced bool, load func([]byte) error) (news bool, err error) {
	got, err := r.fetch(ctx, !forced)
	changed := err != nil || r.good == nil || !bytes.Equal(got.data, r.good.data)
	if err == nil && changed && !got.marksEnd {
		err = r.confirmWhole(ctx, got)
	}
	if err != nil {
		err = fmt.Errorf("cannot fetch the policy from %s: %s", r.name, quoted.ReplaceAllString(err.Error(), "***"))
	} else if changed {
		err = load(got.data)
	}
	if err == nil {
		r.good = got
	}
	news = forced || changed || r.failing
	r.failing = err != nil
	return news, err
}

// confirmWhole checks a response that ended only because its connection did. That is
// how a cut one ends too, and half a YAML file is often valid.
func (r *remote) confirmWhole(ctx context.Context, got *response) error {
	if json.Valid(got.data) {
		return nil
	}
	newline := []byte("\n")
	switch {
	case r.good == nil:
	case r.good.marksEnd:
		return mayBeCut("earlier ones had one or the other")
	case bytes.HasSuffix(r.good.data, newline) && !bytes.HasSuffix(got.data, newline):
		return mayBeCut("it ends within a line")
	case bytes.HasPrefix(r.good.data, got.data):
		return mayBeCut("it is only the start of the last good one")
	}
	for range 2 {
		time.Sleep(confirmDelay)
		again, err := r.fetch(ctx, false)
		if err != nil {
			return err
		}
		if !bytes.Equal(again.data, got.data) {
			return mayBeCut("the next one differed")
		}
	}
	return nil
}

func mayBeCut(evidence string) error {
	return errors.New("the response may be cut short: it has neither a Content-Length nor " +
		"a last line of three dots to mark its end, and " + evidence)
}

// fetch returns the URL's content. If conditional is set, the server may say that it is still the last good one.
func (r *remote) fetch(ctx context.Context, conditional bool) (*response, error) {
	conditional = conditional && r.good != nil && len(r.good.validators) > 0
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, r.url, nil)
	if err != nil {
		return nil, err
	}
	if conditional {
		req.Header = r.good.validators.Clone()
	}
	if r.tokenFile != "" {
		token, err := readToken(r.tokenFile)
		if err != nil {
			return nil, err
		}
		req.Header.Set("Authorization", "Bearer "+token)
	}
	resp, err := r.client.Do(req)
	if err != nil {
		return nil, errors.Unwrap(err) // the wrapper holds the whole URL
	}
	defer resp.Body.Close()
	switch {
	case resp.StatusCode == http.StatusNotModified && conditional:
		return r.good, nil
	case resp.StatusCode != http.StatusOK:
		return nil, fmt.Errorf("the server answered %d %s", resp.StatusCode, http.StatusText(resp.StatusCode))
	}
	// One byte past the limit is enough for the policy reader to refuse it.
	data, err := io.ReadAll(io.LimitReader(resp.Body, policy.MaxBytes+1))
	if err != nil {
		return nil, err
	}
	return &response{data, validatorsOf(resp.Header), marksEnd(resp) || endsDocument(data)}, nil
}

// marksEnd reports whether a response has a length, chunks, HTTP/2's frames or gzip's checksum.
func marksEnd(resp *http.Response) bool {
	return resp.ContentLength >= 0 || len(resp.TransferEncoding) > 0 || resp.ProtoMajor > 1 || resp.Uncompressed
}

// endsDocument reports whether the last line of data is YAML's end marker.
func endsDocument(data []byte) bool { return bytes.HasSuffix(bytes.TrimSpace(data), []byte("\n...")) }

func validatorsOf(response http.Header) http.Header {
	validators := http.Header{}
	if etag := response.Get("ETag"); etag != "" {
		validators.Set("If-None-Match", etag)
	}
	// A time in the current second would hide another change within that second.
	if modified := response.Get("Last-Modified"); modified != "" && modified != response.Get("Date") {
		validators.Set("If-Modified-Since", modified)
	}
	return validators
}

// readToken returns the first token of a file.
func readToken(path string) (string, error) {
	data, err := reload.ReadFile(path)
	if err != nil {
		return "", err
	}
	tokens, err := access.ParseTokens(path, data)
	if err != nil {
		return "", err
	}
	return tokens[0], nil
}
