package classify

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/retry-decider/decider/internal/yamldoc"
)

var update = flag.Bool("update", false, "rewrite testdata/codes.txt")

// providerFile is what the tests need from a file in providers/.
type providerFile struct {
	doc       *yamldoc.Doc
	fields    map[string]*yamldoc.Node
	name      string
	codeField string // the last, which is the outermost
}

func readProviderFiles(t *testing.T) map[string]providerFile {
	files := map[string]providerFile{}
	names, _ := filepath.Glob("providers/*.yaml")
	for _, name := range names {
		doc := parseFile(t, name)
		file := providerFile{doc: doc, fields: doc.Fields(doc.Root, "the file", providerKeys...)}
		file.name, _ = doc.Text(file.fields["name"], "name")
		if paths := doc.Texts(file.fields["codeFields"], "codeFields"); len(paths) > 0 {
			file.codeField = paths[len(paths)-1]
		}
		files[file.name] = file
	}
	return files
}

func TestEachProviderNamesItsSources(t *testing.T) {
	for name, file := range readProviderFiles(t) {
		if len(file.doc.Texts(file.fields["sources"], "sources")) == 0 {
			t.Errorf("%s names no source", name)
		}
	}
}

// The examples in a provider's file name no host, so its envelope must show the provider.
func TestEnvelopesShowTheirProviders(t *testing.T) {
	for _, file := range readProviderFiles(t) {
		doc := file.doc
		for _, node := range doc.Items(file.fields["examples"], "examples") {
			fields := doc.Fields(node, "an example", "status", "body", "kind")
			status, _ := doc.Int(fields["status"], "status", 100, maxStatus)
			body, _ := doc.Text(fields["body"], "body")
			want, _ := doc.Text(fields["kind"], "kind")
			got, evidence := Explain(example(status, body), testNow)
			if got.Rule != want || !strings.Contains(evidence, "'s code ") {
				t.Errorf("%s:%d: got %s (%s), want %s by a code", doc.Name(), node.Line, got.Rule, evidence, want)
			}
		}
	}
}

// failureWithCode returns a provider's error that holds a code at a path, beside a message.
func failureWithCode(c *code, path string, status uint32, message string) *Failure {
	f := &Failure{Status: status, Provider: c.provider.names[0]}
	body := map[string]any{"message": message}
	if header, isHeader := strings.CutPrefix(path, headerPrefix); isHeader {
		f.Headers = map[string]string{header: c.text}
	} else {
		keys := strings.Split(path, ".")
		object := body
		for _, key := range keys[:len(keys)-1] {
			inner := map[string]any{}
			object[key], object = inner, inner
		}
		object[keys[len(keys)-1]] = c.text
	}
	text, _ := json.Marshal(body)
	f.Body = string(text)
	return f
}

// messages says nothing at first, and then points away from one code or another.
var messages = []string{
	"No.", "Overloaded.", "The certificate has expired.", "Request aborted.", "Internal error.", "Bad request.",
}

// decidedExample describes an error that the code decides, or returns "" if there is none.
func decidedExample(book *rulebook, table map[string][]*code, c *code, path string) string {
	key := strings.ToLower(c.text)
	rows := table[key]
	// Providers that agree on a code may share an envelope, so their rows are taken out together.
	others := slices.DeleteFunc(slices.Clone(rows), func(other *code) bool { return other.kind == c.kind })
	remove := func() {
		delete(table, key)
		if len(others) > 0 {
			table[key] = others
		}
	}
	for _, message := range messages {
		for _, status := range []uint32{max(c.status, 200), 200, 400, 500, 0} {
			f := failureWithCode(c, path, status, message)
			with := book.outcome(f)
			remove()
			without := book.outcome(f)
			table[key] = rows
			if with != without {
				return fmt.Sprintf("(%s): %d %q gives %s", c.kind.Rule, status, message, with)
			}
		}
	}
	return ""
}

// Each code must decide an example. The examples are kept in a file, so that no code can be lost or
// change its meaning unnoticed.
func TestEachCodeDecidesAnExample(t *testing.T) {
	const golden = "testdata/codes.txt"
	book, files := ownRulebook(t), readProviderFiles(t)
	var lines []string
	check := func(table map[string][]*code, pathOf func(providerFile) string) {
		for _, c := range slices.Concat(slices.Collect(maps.Values(table))...) {
			name := c.provider.names[0]
			decided := decidedExample(book, table, c, pathOf(files[name]))
			if decided == "" {
				t.Errorf("%s's code %s decides nothing that the status and the wording do not", name, c.text)
			}
			lines = append(lines, fmt.Sprintf("%s %s %s\n", name, c.text, decided))
		}
	}
	check(book.providers.codes, func(file providerFile) string { return file.codeField })
	check(book.providers.finishReasons, func(providerFile) string { return "finish_reason" })

	slices.Sort(lines)
	got := strings.Join(lines, "")
	if *update {
		if err := os.WriteFile(golden, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if want, _ := os.ReadFile(golden); got != string(want) {
		t.Errorf("the codes differ from %s: run go test -update, and read the file's diff", golden)
	}
}
