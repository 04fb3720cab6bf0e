package livepolicy

import (
	"bytes"
	"context"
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

	validators http.Header // of the latest good load, as conditional request headers
	data       []byte      // of the latest good load
	failing    bool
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

// poll fetches the policy and passes it to load if it has changed. news is false
// if all was well before and nothing has changed.
func (r *remote) poll(ctx context.Context, forced bool, load func([]byte) error) (news bool, err error) {
	if forced {
		r.validators = nil
	}
	data, validators, err := r.fetch(ctx)
	changed := r.data == nil || !bytes.Equal(data, r.data)
	if err != nil {
		err = fmt.Errorf("cannot fetch the policy from %s: %s", r.name, quoted.ReplaceAllString(err.Error(), "***"))
	} else if changed {
		err = load(data)
	}
	if err == nil {
		r.data, r.validators = data, validators
	}
	news = forced || changed || r.failing
	r.failing = err != nil
	return news, err
}

// fetch returns the URL's content, and the headers that ask whether it has changed since.
func (r *remote) fetch(ctx context.Context) (data []byte, validators http.Header, err error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, r.url, nil)
	if err != nil {
		return nil, nil, err
	}
	if r.validators != nil {
		req.Header = r.validators.Clone()
	}
	if r.tokenFile != "" {
		token, err := readToken(r.tokenFile)
		if err != nil {
			return nil, nil, err
		}
		req.Header.Set("Authorization", "Bearer "+token)
	}
	resp, err := r.client.Do(req)
	if err != nil {
		return nil, nil, errors.Unwrap(err) // the wrapper holds the whole URL
	}
	defer resp.Body.Close()
	switch {
	case resp.StatusCode == http.StatusNotModified && len(r.validators) > 0:
		return r.data, r.validators, nil
	case resp.StatusCode != http.StatusOK:
		return nil, nil, fmt.Errorf("the server answered %d %s", resp.StatusCode, http.StatusText(resp.StatusCode))
	}
	// One byte past the limit is enough for the policy reader to refuse it.
	data, err = io.ReadAll(io.LimitReader(resp.Body, policy.MaxBytes+1))
	return data, validatorsOf(resp.Header), err
}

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
