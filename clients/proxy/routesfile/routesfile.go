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

	at yamldoc.Pos // of keyEnv, if there is one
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
	return &File{Name: name, Entries: r.entries}, nil
}

type reader struct {
	doc     *yamldoc.Doc
	entries []Entry
	names   map[string]yamldoc.Pos
}

// variableName matches the name of an environment variable. Few keys match it, so
// one that is pasted in its place is refused, and no message repeats it.
var variableName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

func (r *reader) readRoute(item *yamldoc.Node) {
	fields := r.doc.Fields(item, "a route", "name", "url", "keyEnv", "model", "contextTokens", "provider")
	if !yamldoc.IsMap(item) {
		return
	}
	entry := Entry{Name: r.readName(item, fields["name"]), URL: r.readURL(item, fields["url"])}
	entry.Model, _ = r.doc.Text(fields["model"], "model")
	entry.Provider, _ = r.doc.Text(fields["provider"], "provider")
	tokens, _ := r.doc.Int(fields["contextTokens"], "contextTokens", 1, math.MaxInt32)
	entry.ContextTokens = int(tokens)
	if variable, ok := r.doc.Text(fields["keyEnv"], "keyEnv"); ok {
		entry.KeyEnv, entry.at = variable, yamldoc.At(fields["keyEnv"])
		if !variableName.MatchString(variable) {
			r.doc.Errorf(entry.at, "keyEnv is the name of an environment variable, such as SPARE_KEY, with no $; "+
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
				message := fmt.Sprintf("%s %s", describeVariable(entry.KeyEnv), fault)
				problems = append(problems, yamldoc.Problem{File: f.Name, Pos: entry.at, Message: message})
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
		return "is not set, or is empty"
	case retrydecider.CheckRouteKey(key) != nil:
		return `must hold the key alone, with no "Bearer" and no spaces`
	}
	return ""
}

// describeVariable does not repeat a name that could be a pasted key, such as Groq's or Google's.
func describeVariable(name string) string {
	const shortestKey = 24
	if len(name) >= shortestKey && name != strings.ToUpper(name) {
		return "the environment variable that keyEnv names"
	}
	return "the environment variable " + name
}
