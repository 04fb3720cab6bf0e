package policy

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
	"golang.org/x/text/encoding/unicode"
)

var update = flag.Bool("update", false, "rewrite the wanted errors in testdata")

const errorCases = "testdata/errors.txtar"

func TestErrors(t *testing.T) {
	archive, err := txtar.ParseFile(errorCases)
	if err != nil {
		t.Fatal(err)
	}
	want := map[string]string{}
	for _, file := range archive.Files {
		want[file.Name] = string(file.Data)
	}
	updated := &txtar.Archive{Comment: archive.Comment}
	for _, file := range archive.Files {
		if strings.HasSuffix(file.Name, ".errors") {
			continue
		}
		_, err := Read(file.Name, file.Data)
		if err == nil {
			t.Fatalf("%s loads", file.Name)
		}
		got := err.Error() + "\n"
		updated.Files = append(updated.Files, file, txtar.File{Name: file.Name + ".errors", Data: []byte(got)})
		if !*update && got != want[file.Name+".errors"] {
			t.Errorf("got:\n%swant:\n%s", got, want[file.Name+".errors"])
		}
	}
	if *update {
		if err := os.WriteFile(errorCases, txtar.Format(updated), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

const clean = `retry:
  base: {maxRetries: 3, baseDelayMs: 1000, maxDelayMs: 5000}
  errorPolicies:
    - name: a
      match: {statusCodes: [503], errorRegex: 繁忙/🔥}
      policy: {maxRetries: 1, restartStream: true}
`

func mustRead(t *testing.T, text string) *File {
	t.Helper()
	file, err := Read("test.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestSpellingsOfOnePolicy(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	const blockMatch = "\n        statusCodes: [503]\n        errorRegex: |\n          繁忙/🔥"
	want := mustRead(t, clean).Version()
	for name, text := range map[string]string{
		"BOM":            "\ufeff" + clean,
		"CRLF":           strings.ReplaceAll(clean, "\n", "\r\n"),
		"UTF-16":         utf16,
		"comments":       "# 重试策略\n" + clean,
		"markers":        "---\n" + clean + "---\n",
		"quoted numbers": strings.NewReplacer("3,", `"3",`, "1000", "'1000'", "503", `"503"`).Replace(clean),
		"other numbers":  strings.NewReplacer("1000", "1_000", "5000", "5e3", "true", "yes").Replace(clean),
		"no list":        strings.ReplaceAll(clean, "[503]", "503"),
		"empty section":  clean + "  contextPolicies:\n",
		"block scalar":   strings.Replace(clean, "{statusCodes: [503], errorRegex: 繁忙/🔥}", blockMatch, 1),
		"anchors": `shared: {a: &a {maxRetries: 1, restartStream: false}, b: &b {maxRetries: 2}}` + "\n" +
			strings.Replace(clean, "{maxRetries: 1, restartStream: true}", "{restartStream: true, <<: [*a, *b]}", 1),
		"JSON": "{\n\t\"$schema\": \"x\", \"retry\": {\n\t" +
			`"base": {"maxRetries":3, "baseDelayMs":1000.0, "maxDelayMs":5000},
			"errorPolicies": [{"name":"a", "match": {"statusCodes":[503], "errorRegex":"\u7e41\u5fd9\/\ud83d\udd25"},
			"policy": {"restartStream":true, "maxRetries":1}}]}}`,
	} {
		if file, err := Read(name, []byte(text)); err != nil || file.Version() != want {
			t.Errorf("%s is read otherwise: %v", name, err)
		}
	}
}

func TestVersionFollowsMeaning(t *testing.T) {
	seen := map[string]bool{mustRead(t, clean).Version(): true}
	for _, change := range [][2]string{
		{"503", "502"}, {"繁忙", "忙"}, {"name: a", "name: b"},
		{"- name: a", "- until: 2030-01-31\n      name: a"},
		{"[503]", "[503], uncertain: false"},
		{"maxRetries: 1", "maxRetries: 0"}, {"maxRetries: 1, ", ""},
		{"retry:", "metrics: {enabled: false}\nretry:"}, {"retry:", "retry:\n  extends: builtin"},
	} {
		version := mustRead(t, strings.Replace(clean, change[0], change[1], 1)).Version()
		if seen[version] {
			t.Errorf("%q does not change the version", change)
		}
		seen[version] = true
	}
}

func TestSpellingsOfUntil(t *testing.T) {
	want := time.Date(2030, 2, 1, 0, 0, 0, 0, time.UTC)
	for _, text := range []string{
		"2030-01-31", `"2030-01-31"`, "2030-02-01T00:00:00Z", "2030-02-01t00:00:00.000z", "2030-02-01 00:00 UTC",
		"2030-02-01 08:00+08:00", "2030-02-01 05:30:00 +0530", "2030-01-31 19:00 -05",
		"2030-02-01 8:00 +08:00",
	} {
		file, err := Read("f", []byte(clean+"      until: "+text))
		if err != nil {
			t.Error(err)
		} else if got := file.Groups[0].Until; !got.Equal(want) {
			t.Errorf("%s: got %s", text, got)
		}
	}
}

func TestNames(t *testing.T) {
	for name, loads := range map[string]bool{
		`限流 1`: true, `👩\u200d💻`: true, `a\nb`: false, `a\e[31m`: false, `a\u202eb`: false,
	} {
		_, err := Read("f", []byte(strings.Replace(clean, "name: a", `name: "`+name+`"`, 1)))
		if (err == nil) != loads {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestLimits(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	merges := "a0: &a0 {k: v}\n"
	for i := 1; i < 40; i++ {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%[2]d, *a%[2]d, *a%[2]d, *a%[2]d]\n", i, i-1)
		merges += fmt.Sprintf("a%d: &a%[1]d {<<: [*a%[2]d, *a%[2]d]}\n", i, i-1)
	}
	numbered := func(format string, count int) string {
		var lines strings.Builder
		for i := range count {
			fmt.Fprintf(&lines, format+"\n", i)
		}
		return lines.String()
	}
	regexes := func(regex string) string {
		return clean + numbered("    - {name: g%d, match: {errorRegex: '"+regex+"'}}", 200)
	}
	longAnchor := "a: &a " + strings.Repeat("x", 500_000) + "\n"
	providers := "llm-pi-ai:\n  providers:\n" + numbered("    p%d: {retryPolicy: {}}", 2001)
	for name, c := range map[string]struct{ text, want string }{
		"repeats":      {regexes(strings.Repeat("[a-z]{1000}", 300)), "1000000 steps"},
		"classes":      {regexes(strings.Repeat(`\pL`, 1300)), "1000000 steps"},
		"aliased text": {longAnchor + clean + numbered("    - {name: g%d, match: {models: *a}}", 100), "200000"},
		"providers":    {providers, "test.yaml:2003:5: there are more"},
		"size":         {clean + strings.Repeat("#\n", MaxBytes/2), "1 MiB"},
		"aliases":      {bomb + clean, "200000"},
		"merges":       {merges + "retry: *a39", "200000"},
		"nesting":      {"retry: " + strings.Repeat("[", 100_000), "test.yaml:1:"},
		"GBK":          {clean + "# \xd6\xd8\xca\xd4\n", "test.yaml:7:1: the file is not UTF-8"},
	} {
		if _, err := Read("test.yaml", []byte(c.text)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}

func TestHarnessSectionsNamedLikeRetry(t *testing.T) {
	const settings = "llm-deepseek: {retryPolicy: {mode: normal}}\n"
	want := mustRead(t, settings).Version()
	const others = "memory: {enabled: true}\nregistry: npm\nsentry: {dsn: x}\nretries: 3\n"
	if got := mustRead(t, settings+others).Version(); got != want {
		t.Errorf("other sections change the version to %s from %s", got, want)
	}
	if _, err := Read("test.yaml", []byte(settings+"retyr: {extends: builtin}\n")); err == nil {
		t.Error("a misspelled retry section is ignored")
	}
}

func TestOverlappingStatusesAreJoined(t *testing.T) {
	got := mustRead(t, strings.Replace(clean, "[503]", "[503, 5xx, 429, 590-610, 429]", 1)).Groups[0].Match.Statuses
	if want := []StatusRange{{429, 429}, {500, 610}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestExamplesLoad(t *testing.T) {
	paths, _ := filepath.Glob("../../examples/*.yaml")
	peers, _ := filepath.Glob("../../examples/peers/*.yaml")
	if len(paths) == 0 || len(peers) == 0 {
		t.Fatal("no examples")
	}
	for _, path := range append(paths, peers...) {
		data, err := os.ReadFile(path)
		if err == nil {
			_, err = Read(path, data)
		}
		if err != nil {
			t.Error(err)
		}
	}
}

func FuzzRead(f *testing.F) {
	archive, err := txtar.ParseFile(errorCases)
	if err != nil {
		f.Fatal(err)
	}
	for _, file := range archive.Files {
		f.Add(file.Data)
	}
	f.Add([]byte(clean))
	f.Add([]byte(BuiltinYAML))
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := Read("f", data)
		var problems Problems
		if err != nil && !errors.As(err, &problems) {
			t.Fatalf("not Problems: %v", err)
		}
		for _, p := range problems {
			if p.Line < 1 || p.Column < 1 || strings.ContainsAny(p.Message, "\n\x1b") {
				t.Fatalf("bad problem %q", p)
			}
		}
		if err != nil {
			return
		}
		for i := range file.Groups {
			s := file.Resolve(&file.Groups[i], nil)
			if b := s.Backoff(7); b.Min < 0 || b.Min > b.Max || b.Max > s.MaxDelayMs.Value {
				t.Fatalf("group %d waits from %d to %d", i, b.Min, b.Max)
			}
		}
	})
}
