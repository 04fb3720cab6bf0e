package retrydecider

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/retry-decider/decider/clients/go/internal/dialect"
	"github.com/retry-decider/decider/clients/go/internal/memo"
)

// isCredentialHeader runs on each header of each call.
var isCredentialHeader = memo.New(dialect.IsCredentialHeader)

// hashCredentials tells apart the accounts that requests are made for. It is 0 for a request with no credentials.
func hashCredentials(request *http.Request) (hash uint64) {
	// A sum does not depend on the order of the headers.
	for name, values := range request.Header {
		if name == "Cookie" || !isCredentialHeader(name) {
			continue
		}
		for _, value := range values {
			hash += hashCredential(withoutSignature(value))
		}
	}
	for _, parameter := range splitQuery(request.URL.RawQuery) {
		if dialect.IsCredentialParameter(parameterName(parameter)) {
			hash += hashCredential(parameter)
		}
	}
	if hash == 0 {
		// Beside a key, cookies are a load balancer's, and change from call to call.
		hash = hashCredential(request.Header.Get("Cookie"))
	}
	return hash
}

// withoutSignature keeps only the access key's id of an AWS signature, whose rest differs for each request.
func withoutSignature(value string) string {
	if strings.HasPrefix(value, "AWS4-") {
		value, _, _ = strings.Cut(value, "/")
	}
	return value
}

// replaceCredentials drops all of a request's credentials, and any header or parameter that repeats one.
// If there is a key, it goes wherever the request had one.
func replaceCredentials(request *http.Request, key string) {
	oldKeys := keysOf(request)
	placed := false
	for name, values := range request.Header {
		if !isCredentialHeader(name) && !quotesAny(strings.Join(values, " "), oldKeys) {
			continue
		}
		if key != "" && slices.Contains(dialect.KeyHeaders, strings.ToLower(name)) {
			request.Header[name] = []string{keyHeaderValue(name, request.Header.Get(name), key)}
			placed = true
		} else {
			delete(request.Header, name)
		}
	}

	// The query is edited as text, so that its other parameters keep their order and spelling.
	var kept []string
	for _, parameter := range splitQuery(request.URL.RawQuery) {
		name := parameterName(parameter)
		switch {
		case key != "" && slices.Contains(dialect.KeyQueryParameters, strings.ToLower(name)):
			kept = append(kept, name+"="+url.QueryEscape(key))
			placed = true
		case !dialect.IsCredentialParameter(name) && !quotesAny(parameter, oldKeys):
			kept = append(kept, parameter)
		}
	}
	request.URL.RawQuery, request.URL.User = strings.Join(kept, "&"), nil

	if key != "" && !placed {
		name := usualKeyHeader(request)
		request.Header.Set(name, keyHeaderValue(name, "", key))
	}
}

// usualKeyHeader returns where the request's dialect takes its key.
func usualKeyHeader(request *http.Request) string {
	switch {
	case request.Header.Get("Anthropic-Version") != "":
		return "X-Api-Key"
	case strings.Contains(request.URL.Path, "/v1beta/models"):
		return "X-Goog-Api-Key"
	}
	return "Authorization"
}

// keyHeaderValue returns a header's value with a new key. old is the value that the request had.
func keyHeaderValue(name, old, key string) string {
	if !strings.EqualFold(name, "Authorization") {
		return key
	}
	scheme, _, _ := strings.Cut(old, " ")
	if !slices.Contains(dialect.OtherKeySchemes, strings.ToLower(scheme)) {
		scheme = "Bearer"
	}
	return scheme + " " + key
}

// minKeyBytes tells a key from a placeholder, such as "none", whose letters may be part of an error's wording.
const minKeyBytes = 16

// keysOf returns the values of a request's credentials but its cookies, so that copies of them can be found.
func keysOf(request *http.Request) (keys []string) {
	for name, values := range request.Header {
		if name != "Cookie" && isCredentialHeader(name) {
			keys = append(keys, strings.Fields(strings.Join(values, " "))...)
		}
	}
	for name, values := range request.URL.Query() {
		if dialect.IsCredentialParameter(name) {
			keys = append(keys, values...)
		}
	}
	return slices.DeleteFunc(keys, func(key string) bool { return len(key) < minKeyBytes })
}

func quotesAny(text string, keys []string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return strings.Contains(text, key) })
}

// withoutKeys hides the request's keys and the route's in an error's body, since some providers quote a refused key.
func withoutKeys(body string, request *http.Request, routeKey string) string {
	keys := keysOf(request)
	if len(routeKey) >= minKeyBytes {
		keys = append(keys, routeKey)
	}
	for _, key := range keys {
		body = strings.ReplaceAll(body, key, "***")
	}
	return body
}

func splitQuery(query string) []string {
	if query == "" {
		return nil
	}
	return strings.Split(query, "&")
}

func parameterName(parameter string) string {
	name, _, _ := strings.Cut(parameter, "=")
	if unescaped, err := url.QueryUnescape(name); err == nil {
		return unescaped
	}
	return name
}
