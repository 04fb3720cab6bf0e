package retrydecider

import (
	"cmp"
	"errors"
	"fmt"
	"hash/maphash"
	"math"
	"net"
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/retry-decider/decider/decide"
	"github.com/retry-decider/decider/internal/humanize"
)

// MaxRoutes is the most routes that a call may have.
const MaxRoutes = decide.MaxRoutes

// Route is one place that a call can be sent to. All of a call's routes must speak
// the dialect of its request: nothing is translated.
type Route struct {
	// Name is required, and unique among the routes.
	Name string
	// URL is the base URL. It replaces the first route's at the start of a request's URL, and a request
	// that does not start with that one uses no routes. The first route's default is the request's
	// origin, whichever that is, so set it if the Decider serves more than one provider.
	// The others' default is the first route's.
	URL string
	// Key replaces all of the request's own credentials. With no Key, a route on the
	// first route's origin gets the request's, and any other route gets none.
	Key string
	// Model replaces the model that the request names.
	Model string
	// ContextTokens is the size of the model's context. A prompt that is too long moves only to a larger one.
	ContextTokens int
	// Provider is for the policy's `providers` and the counters. The default is the URL's host.
	Provider string
}

// String returns the route's name, so that printing a Route does not show its key.
func (r Route) String() string { return r.Name }

// CheckRoutes returns the first mistake in a list of routes. No error quotes a key or a URL.
func CheckRoutes(routes []Route) error {
	if len(routes) > MaxRoutes {
		return fmt.Errorf("there are %d routes, and there may be at most %d", len(routes), MaxRoutes)
	}
	for i, route := range routes {
		if err := checkRoute(route, routes[:i]); err != nil {
			return fmt.Errorf("route %d: %w", i+1, err)
		}
	}
	return nil
}

func checkRoute(route Route, earlier []Route) error {
	if err := CheckRouteName(route.Name); err != nil {
		return err
	}
	for _, other := range earlier {
		if other.Name == route.Name {
			return fmt.Errorf("an earlier route is already named %s", humanize.Quote(route.Name))
		}
	}
	if route.ContextTokens < 0 || route.ContextTokens > math.MaxInt32 {
		return fmt.Errorf("ContextTokens must be from 0 to %d", math.MaxInt32)
	}
	if route.URL != "" {
		if _, err := ParseBaseURL(route.URL); err != nil {
			return err
		}
	}
	return CheckRouteKey(route.Key)
}

// CheckRouteName returns an error unless name can be sent to the decider and in a header.
func CheckRouteName(name string) error {
	switch {
	case strings.TrimSpace(name) == "":
		return errors.New("a route needs a name")
	case len(name) > decide.MaxRouteNameBytes:
		return fmt.Errorf("a route's name may have at most %d bytes", decide.MaxRouteNameBytes)
	case !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl):
		return errors.New("a route's name must be one line of text")
	}
	return nil
}

// CheckRouteKey returns an error unless key can be sent in a header.
func CheckRouteKey(key string) error {
	if strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return errors.New(`a key is printable ASCII with no spaces; write it without "Bearer"`)
	}
	return nil
}

// ParseBaseURL reads the URL of a route, and drops a final slash. No error quotes it, since it may hold a key.
func ParseBaseURL(text string) (*url.URL, error) {
	base, err := url.Parse(strings.TrimRight(strings.TrimSpace(text), "/"))
	switch {
	case err != nil || base.Hostname() == "" || (base.Scheme != "http" && base.Scheme != "https"):
		return nil, errors.New("write a whole URL that starts with https:// or http://, such as https://api.openai.com")
	case base.User != nil || base.RawQuery != "" || base.Fragment != "":
		return nil, errors.New("a base URL has no user, query or fragment")
	}
	return base, nil
}

// originOf returns host:port.
func originOf(u *url.URL) string {
	port := u.Port()
	if port == "" && u.Scheme == "http" {
		port = "80"
	}
	return net.JoinHostPort(strings.ToLower(u.Hostname()), cmp.Or(port, "443"))
}

// SameOrigin reports whether two URLs have the same scheme, host and port, and so may get the same credentials.
func SameOrigin(a, b *url.URL) bool { return a.Scheme == b.Scheme && originOf(a) == originOf(b) }

// destination is a route as one call would use it, or the only place of a call that has no routes.
type destination struct {
	route Route
	lineKey
	provider   string
	base       *url.URL // of an HTTP request's route
	callersKey bool     // the call goes with its own credentials
}

var credentialSeed = maphash.MakeSeed()

// hashCredential tells credentials apart. It is 0 for none.
func hashCredential(text string) uint64 {
	if text == "" {
		return 0
	}
	return maphash.String(credentialSeed, text)
}

// functionDestinations returns the destinations of a call of [Retry], whose routes have been checked.
func functionDestinations(options Options) []destination {
	if len(options.Routes) == 0 {
		key := lineKey{account{origin: options.Provider}, options.Model}
		return []destination{{lineKey: key, provider: options.Provider}}
	}
	destinations := make([]destination, len(options.Routes))
	for i, route := range options.Routes {
		d := &destinations[i]
		d.route, d.model, d.credential = route, cmp.Or(route.Model, options.Model), hashCredential(route.Key)
		switch {
		case route.URL != "":
			base, _ := ParseBaseURL(route.URL)
			d.origin, d.provider = originOf(base), cmp.Or(route.Provider, base.Hostname())
		case route.Provider != "":
			d.origin, d.provider = route.Provider, route.Provider
		case i > 0 && (route.Key != "" || route.Model != ""):
			d.origin, d.provider = destinations[0].origin, destinations[0].provider
		default:
			// Only the function knows what a bare name stands for, so it counts as a server of its own.
			d.origin, d.provider = route.Name, options.Provider
		}
		if d.origin == destinations[0].origin {
			d.provider = cmp.Or(route.Provider, options.Provider, d.provider)
		}
	}
	return destinations
}
