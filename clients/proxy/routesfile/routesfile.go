// Package routesfile reads the file of `decider proxy --routes`.
package routesfile

import (
	"fmt"
	"math"
	"regexp"
	"strings"

	"github.com/retry-decider/decider/clients/go/retrydecider"
	"github.com/retry-decider/decider/internal/humanize"
	"github.com/retry-decider/decider/internal/yamldoc"
)

// Entry is one route as the file gives it. It names its key, and does not hold it.
type Entry struct {
	Name          string `json:"name"`
	URL           string `json:"url"` // the first route's, if the file gives none
	KeyEnv        string `json:"keyEnv,omitempty"`
	Model         string `json:"model,omitempty"`
	ContextTokens int    `json:"contextTokens,omitempty"`
	Provider      string `json:"provider,omitempty"`
	// CallersKey says that the route gets the caller's own credentials.
	CallersKey bool `json:"callersKey"`

	at, keyAt yamldoc.Pos
}

// File is a routes file with no errors.
type File struct {
	Name    string
	Entries []Entry
}

// Is reports whether data is meant as a routes file, and not as a policy.
func Is(data []byte) bool {
	doc := yamldoc.Parse("", data)
	if !yamldoc.IsMap(doc.Root) {
		return false
	}
	keys := map[string]bool{}
	for _, entry := range doc.Entries(doc.Root, "the file") {
		keys[entry.Key] = true
	}
	return keys["routes"] && !keys["retry"]
}

// Parse reads a routes file. name is what messages call it. Any error is a [yamldoc.Problems].
func Parse(name string, data []byte) (*File, error) {
	doc := yamldoc.Parse(name, data)
	if err := doc.Err(); err != nil {
		return nil, err
	}
	items := doc.Items(doc.Fields(doc.Root, "a routes file", "routes")["routes"], "routes")
	switch {
	case len(items) == 0:
		doc.Errorf(yamldoc.Start, `there are no routes; write "routes:" and a list, each with a name and a url`)
	case len(items) > retrydecider.MaxRoutes:
		doc.Errorf(yamldoc.At(items[retrydecider.MaxRoutes]), "there may be at most %d routes", retrydecider.MaxRoutes)
	}
	r := reader{doc: doc, names: map[string]yamldoc.Pos{}}
	for _, item := range items {
		r.readRoute(item)
	}
	if err := doc.Err(); err != nil {
		return nil, err
	}
	first := r.entries[0].base()
	for i, entry := range r.entries {
		r.entries[i].CallersKey = entry.KeyEnv == "" && retrydecider.SameOrigin(entry.base(), first)
	}
	return &File{Name: name, Entries: r.entries}, nil
}

type reader struct {
	doc     *yamldoc.Doc
	entries []Entry
	names   map[string]yamldoc.Pos
}

// variableName matches the name of an environment variable. A key that is pasted in its place has a
// hyphen, or is long and has lower-case letters, so it is refused before any message could repeat it.
var variableName = regexp.MustCompile(`^([A-Z_][A-Z0-9_]*|[A-Za-z_]\w{0,29})$`)

func (r *reader) readRoute(item *yamldoc.Node) {
	fields := r.doc.Fields(item, "a route", "name", "url", "keyEnv", "model", "contextTokens", "provider")
	if !yamldoc.IsMap(item) {
		return
	}
	entry := Entry{Name: r.readName(item, fields["name"]), URL: r.readURL(item, fields["url"])}
	entry.at = yamldoc.At(item)
	entry.Model, _ = r.doc.Text(fields["model"], "model")
	entry.Provider, _ = r.doc.Text(fields["provider"], "provider")
	tokens, _ := r.doc.Int(fields["contextTokens"], "contextTokens", 1, math.MaxInt32)
	entry.ContextTokens = int(tokens)
	if variable, ok := r.doc.Text(fields["keyEnv"], "keyEnv"); ok {
		entry.KeyEnv, entry.keyAt = variable, yamldoc.At(fields["keyEnv"])
		if !variableName.MatchString(variable) {
			r.doc.Errorf(entry.keyAt, "keyEnv is the name of an environment variable, such as SPARE_KEY, with no $; "+
				"the key itself stays out of this file")
		}
	}
	r.entries = append(r.entries, entry)
}

func (r *reader) readName(item, node *yamldoc.Node) string {
	if node == nil {
		r.doc.Errorf(yamldoc.At(item), "this route has no name")
	}
	name, ok := r.doc.Text(node, "name")
	if !ok {
		return ""
	}
	if err := retrydecider.CheckRouteName(name); err != nil {
		r.doc.Errorf(yamldoc.At(node), "%v", err)
	}
	if first, taken := r.names[name]; taken {
		r.doc.Errorf(yamldoc.At(node), "the route on line %d is already named %s", first.Line, humanize.Quote(name))
	} else {
		r.names[name] = yamldoc.At(node)
	}
	return name
}

func (r *reader) readURL(item, node *yamldoc.Node) string {
	if node == nil && len(r.entries) > 0 {
		return r.entries[0].URL
	}
	if node == nil {
		r.doc.Errorf(yamldoc.At(item), "the first route needs a url, such as https://api.openai.com")
	}
	url, ok := r.doc.Text(node, "url")
	if !ok {
		return ""
	}
	if _, err := retrydecider.ParseBaseURL(url); err != nil {
		r.doc.Errorf(yamldoc.At(node), "%v", err)
	}
	return url
}

// Routes returns the routes with their keys, which getenv gives. Any error is a
// [yamldoc.Problems] that lists the keys that are missing or cannot be sent.
func (f *File) Routes(getenv func(string) string) ([]retrydecider.Route, error) {
	var routes []retrydecider.Route
	var problems yamldoc.Problems
	for _, entry := range f.Entries {
		route := retrydecider.Route{
			Name: entry.Name, URL: entry.URL, Model: entry.Model,
			ContextTokens: entry.ContextTokens, Provider: entry.Provider,
		}
		if entry.KeyEnv != "" {
			route.Key = strings.TrimSpace(getenv(entry.KeyEnv))
			if fault := keyFault(route.Key); fault != "" {
				message := fmt.Sprintf("the environment variable %s %s", entry.KeyEnv, fault)
				problems = append(problems, yamldoc.Problem{File: f.Name, Pos: entry.keyAt, Message: message})
			}
		}
		routes = append(routes, route)
	}
	if problems != nil {
		return nil, problems
	}
	return routes, nil
}

func keyFault(key string) string {
	switch {
	case key == "":
		return "is not set, or is empty; the proxy needs the route's key in it"
	case retrydecider.CheckRouteKey(key) != nil:
		return `must hold the key alone, with no "Bearer" and no spaces`
	}
	return ""
}
