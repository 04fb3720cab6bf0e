package classify

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"
)

// filesWith returns the built-in data files, with some added or replaced.
func filesWith(t *testing.T, changed map[string]string) fs.FS {
	files := fstest.MapFS{}
	err := fs.WalkDir(dataFiles, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := dataFiles.ReadFile(name)
		files[name] = &fstest.MapFile{Data: data}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range changed {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return files
}

func TestMistakesInDataFilesAreNamed(t *testing.T) {
	for _, c := range []struct{ file, text, want string }{
		{"rules.yaml", "specific: [{kind: timeout, when: [timed-ot]}]", `rules.yaml:1:35: no group of phrases`},
		{"rules.yaml", "specific: [{kind: timeot, when: [429]}]", `no kind "timeot"`},
		{"rules.yaml", "specific: [{kind: timeout, when: [429]}]", "the last rule must have no condition"},
		{"rules.yaml", "specific: [{kind: timeout}]", "only the last rule"},
		{"rules.yaml", "status: [{kind: timeout, when: [429], doubtedBy: x}]", `doubts has no list "x"`},
		{"kinds.yaml", "a: {class: auth}", "a kind needs"},
		{"wording/x.yaml", "x: {phrases: [{phrase: <typo> x}]}", "no synonym <typo>"},
		{"wording/x.yaml", "x: {phrases: [{phrase: flux}]}", `no rule names the group "x"`},
		{"wording/x.yaml", "tokens: {phrases: [{phrase: flux}]}", `already called "tokens"`},
		{"providers/x.yaml", "name: claude", "another provider has it"},
		{"providers/x.yaml", "{name: x, hosts: [api.openai.com]}", "another provider has the host"},
		{"providers/x.yaml", "{name: x, hosts: [x.*.com]}", "before its domain"},
		{"providers/x.yaml", "{name: x, envelopes: [{status: 400}]}", "needs a field or a header"},
	} {
		_, err := load(filesWith(t, map[string]string{c.file: c.text}))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %.300v, want %s", c.text, err, c.want)
		}
	}
}

func TestTheRulesCanGrowTenfold(t *testing.T) {
	const phrasesInGroup = 4
	groups := 10 * len(builtin().clues)
	var wording, rules strings.Builder
	rules.WriteString("\nspecific:\n")
	for g := range groups {
		fmt.Fprintf(&wording, "g%d:\n  phrases:\n", g)
		for p := range phrasesInGroup {
			fmt.Fprintf(&wording, "    - phrase: (a%[1]dp%[2]d|b%[1]dp%[2]d) ... (c%[1]d|d%[1]d) e%[1]d\n", g, p)
		}
		fmt.Fprintf(&rules, "  - {kind: no-balance, when: [g%d]}\n", g)
	}
	original, err := dataFiles.ReadFile("rules.yaml")
	if err != nil {
		t.Fatal(err)
	}
	book, err := load(filesWith(t, map[string]string{
		"wording/more.yaml": wording.String(),
		"rules.yaml":        strings.Replace(string(original), "\nspecific:\n", rules.String(), 1),
	}))
	if err != nil {
		t.Fatal(err)
	}
	last := Failure{Status: 500, Body: fmt.Sprintf("b%[1]dp3 so d%[1]d e%[1]d", groups-1)}
	if got := book.classify(&last, testNow); got.Rule != "no-balance" {
		t.Errorf("the last phrase gives %s", got.Rule)
	}
}
