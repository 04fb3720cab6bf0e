package routesfile

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/retry-decider/decider/clients/go/retrydecider"
)

const (
	example = `routes:
  - {name: main, url: "https://api.openai.com"}
  - {name: spare-key, keyEnv: SPARE_KEY}
  - name: other
    url: https://other.example
    keyEnv: OTHER_KEY
    model: big
    contextTokens: 200000
    provider: acme
`
	firstRoute = "routes:\n  - {name: main, url: 'https://a.example'}\n"
)

func TestAFileGivesItsRoutesHoweverItWasSaved(t *testing.T) {
	keys := map[string]string{"SPARE_KEY": "k1\n", "OTHER_KEY": "k2"}
	want := []retrydecider.Route{
		{Name: "main", URL: "https://api.openai.com"},
		{Name: "spare-key", URL: "https://api.openai.com", Key: "k1"},
		{Name: "other", URL: "https://other.example", Key: "k2", Model: "big", ContextTokens: 200000, Provider: "acme"},
	}
	for _, text := range []string{
		example, "\uFEFF" + example, strings.ReplaceAll(example, "\n", "\r\n"), "---\n" + strings.TrimSpace(example),
	} {
		file, err := Parse("routes.yaml", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		got, err := file.Routes(func(name string) string { return keys[name] })
		if err != nil || !reflect.DeepEqual(got, want) || len(file.Warnings()) > 0 || !Is([]byte(text)) {
			t.Errorf("%q: got %#v, %v, %v", text, got, err, file.Warnings())
		}
	}
}

func TestAMistakeIsNamedWithItsPlaceAndNoKey(t *testing.T) {
	tooMany := firstRoute
	for i := range retrydecider.MaxRoutes {
		tooMany += fmt.Sprintf("  - {name: r%d}\n", i)
	}
	for text, want := range map[string]string{
		"":                                       "routes.yaml:1:1: ",
		"routes: []":                             "there are no routes",
		"routes: [{name: a}]":                    "1:10: the first route needs a url",
		"routes: [{url: 'http://a'}]":            "this route has no name",
		"routes: [https://a.example]":            "a route",
		"routes: [{name: a, url: a.example}]":    "starts with https://",
		firstRoute + "  - {name: main}":          `3:12: the route on line 2 is already named "main"`,
		firstRoute + "  - {name: b, keyenv: K}":  "keyEnv",
		firstRoute + "  - {name: b, keyEnv: $K}": "with no $",
		firstRoute + `  - {name: "b\n"}`:         "one line",
		tooMany:                                  "at most 16 routes",

		firstRoute + "  - {name: b, contextTokens: 0}":             "contextTokens",
		firstRoute + "  - {name: b, key: sk-hunter2}":              "keyEnv",
		firstRoute + "  - {name: b, keyEnv: sk-hunter2}":           "the key itself stays out of this file",
		firstRoute + "  - {name: b, url: 'https://a?key=hunter2'}": "no user, query or fragment",
		firstRoute + "  - {name: b, url: 'https://me:hunter2@a'}":  "no user, query or fragment",
	} {
		_, err := Parse("routes.yaml", []byte(text))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: got %v, not %q", text, err, want)
		}
	}
}

func TestEachKeyThatCannotBeSentIsNamed(t *testing.T) {
	file, _ := Parse("routes.yaml", []byte(example))
	_, err := file.Routes(func(name string) string { return map[string]string{"OTHER_KEY": "Bearer hunter2"}[name] })
	got := fmt.Sprint(err)
	if !strings.Contains(got, "SPARE_KEY is not set") || !strings.Contains(got, "OTHER_KEY must hold the key alone") {
		t.Errorf("got %s", got)
	}
	if strings.Contains(got, "hunter2") {
		t.Errorf("the key is in %s", got)
	}
}

func TestWarnings(t *testing.T) {
	for route, want := range map[string]string{
		"{name: b}": `is the same as "main"`,
		"{name: b, url: 'https://b.example/v1', keyEnv: K}":  "ends in v1",
		"{name: b, url: 'http://b.example', keyEnv: K}":      "in the clear",
		"{name: b, url: 'http://localhost:8000', keyEnv: K}": "",
		"{name: b, url: 'https://b.example/v1/messages'}":    "ends in /messages",
		"{name: b, model: “small”}":                          "curly quotes",
		"{name: b, model: small}":                            "",
	} {
		file, err := Parse("routes.yaml", []byte(firstRoute+"  - "+route))
		if err != nil {
			t.Fatal(err)
		}
		got := file.Warnings()
		if (len(got) == 0) != (want == "") || (want != "" && !strings.Contains(got.Error(), want)) {
			t.Errorf("%s: got %v", route, got)
		}
	}
}

func TestAVersionOnTheFirstRouteAloneIsWarnedOf(t *testing.T) {
	const text = "routes: [{name: a, url: 'https://a.example/v1'}, {name: b, url: 'https://b.example'}]"
	file, err := Parse("routes.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	if got := file.Warnings(); len(got) != 1 || !strings.Contains(got.Error(), "the first route's ends in v1") {
		t.Errorf("got %v", got)
	}
}

func TestAPolicyIsNoRoutesFile(t *testing.T) {
	for _, text := range []string{"", "- a", "retry: {}", "retry: {}\nroutes: []"} {
		if Is([]byte(text)) {
			t.Errorf("%q counts as one", text)
		}
	}
}

// FuzzParse checks that the client takes whatever the reader does.
func FuzzParse(f *testing.F) {
	f.Add(example)
	f.Add("routes: [&a {name: a, url: 'http://a'}, {<<: *a, name: b}, {name: null, url: null}]")
	f.Add("routes: [{name: a, url: ~}]")
	f.Add("routes: [{name: ~, url: 'http://a'}]")
	f.Add("routes: [~]")
	f.Fuzz(func(t *testing.T, text string) {
		file, err := Parse("routes.yaml", []byte(text))
		if err != nil {
			return
		}
		_ = file.Warnings() // It must not panic.
		routes, _ := file.Routes(func(string) string { return "key" })
		if err := retrydecider.CheckRoutes(routes); err != nil || routes[0].URL == "" {
			t.Errorf("got %#v, %v", routes, err)
		}
	})
}
