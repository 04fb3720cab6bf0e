package routesfile

import (
	"fmt"
	"net/netip"
	"net/url"
	"path"
	"regexp"
	"strings"

	"github.com/retry-decider/decider/clients/go/retrydecider"
	"github.com/retry-decider/decider/internal/humanize"
	"github.com/retry-decider/decider/internal/yamldoc"
)

var versionSegment = regexp.MustCompile(`^(v\d\w*|openai)$`)

// endpoint matches the paths that people paste from a provider's example of a call.
var endpoint = regexp.MustCompile(`/(chat/completions|completions|responses|messages|embeddings)$`)

// HasVersion reports whether a base URL ends where OpenAI's /v1 does, so that callers must leave that out.
func HasVersion(base *url.URL) bool { return versionSegment.MatchString(path.Base(base.Path)) }

// Warnings lists the likely mistakes in the file.
func (f *File) Warnings() (warnings yamldoc.Problems) {
	first := f.Entries[0].base()
	for i, entry := range f.Entries {
		warn := func(format string, args ...any) {
			message := "route " + humanize.Quote(entry.Name) + " " + fmt.Sprintf(format, args...)
			warnings = append(warnings, yamldoc.Problem{File: f.Name, Pos: entry.at, Message: message})
		}
		base := entry.base()
		for _, earlier := range f.Entries[:i] {
			if *earlier.base() == *base && earlier.KeyEnv == entry.KeyEnv && earlier.Model == entry.Model {
				warn("is the same as %s; give it another url, keyEnv or model", humanize.Quote(earlier.Name))
				break
			}
		}
		if HasVersion(base) && first.Path == "" {
			warn("has a url that ends in %s, but the first route's has no path, and a request's whole path is "+
				"added to each; end all of them in the API's version, or none", path.Base(base.Path))
		}
		if HasVersion(first) && base.Path == "" {
			warn("has a url with no path, but the first route's ends in %s, which callers therefore leave out; "+
				"end all of them in the API's version, or none", path.Base(first.Path))
		}
		if found := endpoint.FindString(base.Path); found != "" {
			warn("has a url that ends in %s, but a request's path is added to it; give the base URL", found)
		}
		if strings.ContainsAny(entry.Model, "“”‘’") {
			warn("has curly quotes in its model, which YAML takes as part of the name; use straight ones")
		}
		if entry.KeyEnv != "" && base.Scheme == "http" && !isLoopback(base.Hostname()) {
			warn("sends its key in the clear; use https unless the network is private")
		}
	}
	return warnings
}

func (e Entry) base() *url.URL {
	base, _ := retrydecider.ParseBaseURL(e.URL) // Parse has checked it.
	return base
}

func isLoopback(host string) bool {
	addr, err := netip.ParseAddr(host)
	return host == "localhost" || (err == nil && addr.IsLoopback())
}
