package jsonpath

import (
	"strings"
	"testing"
)

func holds(path *Path, document string, values ...string) (found bool) {
	var set Set
	set.Add(0, path, values)
	set.Find(document, func(ids []int) { found = found || len(ids) > 0 })
	return found
}

func TestFind(t *testing.T) {
	const document = `{"a": {"b.c": [1, {"it's": "x\u0079"}], "@type": null, "错误": 2.50}, "*": 3}`
	for text, value := range map[string]string{
		`$.a['b.c'][0]`: "1", `$["a"]["b.c"][ 1 ]['it\'s']`: "xy", `$.a.错误`: "2.50", `$.*.*[*]`: "1", `$['*']`: "3",
	} {
		path, err := Parse(text)
		if err != nil || !holds(path, document, value) || holds(path, document, "other") {
			t.Errorf("%s does not give just %s: %v", text, value, err)
		}
	}
	for _, text := range []string{`$.a.@type`, `$.a[0]`, `$.a['b.c'].0`, `$.a['b.c'][2]`, `$['*'].b`} {
		if path, err := Parse(text); err != nil || holds(path, document) {
			t.Errorf("%s is present: %v", text, err)
		}
	}
}

func TestParseRefuses(t *testing.T) {
	tooLong := "$" + strings.Repeat(".a", 33)
	for _, text := range []string{"", "a.b", "$.", "$..a", "$[-1]", "$[0:2]", "$[?(@.a)]", "$['a]", "$.a b", tooLong} {
		if _, err := Parse(text); err == nil {
			t.Errorf("%q parses", text)
		}
	}
}

func FuzzFind(f *testing.F) {
	f.Add(`$.a[*]['b'][0]`, `{"a":[{"b":[1]},{"b":`)
	f.Fuzz(func(t *testing.T, text, document string) {
		if path, err := Parse(text); err == nil && holds(path, document, "1") && !holds(path, document) {
			t.Error("a value is found at a path that is not present")
		}
	})
}
