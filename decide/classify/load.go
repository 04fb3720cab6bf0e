package classify

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"slices"

	"github.com/retry-decider/decider/decide/classify/internal/phrase"
	"github.com/retry-decider/decider/internal/yamldoc"
)

// loader builds a rulebook, and records each mistake in its files.
type loader struct {
	*rulebook
	*yamldoc.Doc // the file being read

	files  fs.FS
	docs   []*yamldoc.Doc
	errs   []error
	byName map[string]*clue
	// unused holds the place of each group of phrases that no rule has named yet.
	unused map[string]func()
}

func load(files fs.FS) (*rulebook, error) {
	book := &rulebook{kinds: map[string]*kind{}, index: phrase.NewIndex()}
	book.readers.New = func() any { return newReader(book) }
	l := loader{rulebook: book, files: files, byName: map[string]*clue{}, unused: map[string]func(){}}
	for _, name := range knownClueNames {
		l.newClue(name)
	}
	l.each("kinds.yaml", l.loadKinds)
	l.each(wordsFile, l.loadWords)
	l.each("wording/*.yaml", l.loadWording)
	l.each("rules.yaml", l.loadRules)
	l.each("providers/*.yaml", l.loadProvider)
	for _, report := range l.unused {
		report()
	}
	for _, doc := range l.docs {
		l.errs = append(l.errs, doc.Err())
	}
	return book, errors.Join(l.errs...)
}

// each parses the files whose names fit a pattern, and calls read for each.
func (l *loader) each(pattern string, read func()) {
	names, err := fs.Glob(l.files, pattern)
	l.errs = append(l.errs, err)
	for _, name := range names {
		if name == wordsFile && pattern != wordsFile {
			continue
		}
		data, err := fs.ReadFile(l.files, name)
		l.errs = append(l.errs, err)
		l.Doc = yamldoc.Parse(name, withoutExamples(data))
		l.docs = append(l.docs, l.Doc)
		read()
	}
}

// withoutExamples blanks the lines that only the tests read. They are over half of
// the data, and every command would otherwise parse them as it starts.
func withoutExamples(data []byte) []byte {
	data, _, _ = bytes.Cut(data, []byte("\nexamples:\n"))
	kept := make([]byte, 0, len(data))
	for line := range bytes.Lines(data) {
		key, _, _ := bytes.Cut(bytes.TrimLeft(line, " "), []byte(":"))
		if string(key) == "matches" || string(key) == "not" {
			line = []byte("\n")
		}
		kept = append(kept, line...)
	}
	return kept
}

func (l *loader) newClue(name string) *clue {
	c := &clue{id: clueID(len(l.clues)), name: name}
	l.clues = append(l.clues, c)
	l.byName[name] = c
	return c
}

// text and flag read an optional value.
func (l *loader) text(fields map[string]*yamldoc.Node, key string) string {
	value, _ := l.Text(fields[key], key)
	return value
}

func (l *loader) flag(fields map[string]*yamldoc.Node, key string) bool {
	value, _ := l.Bool(fields[key], key)
	return value
}

// kindNamed returns the kind that node names. owner is where a missing name is reported.
func (l *loader) kindNamed(node, owner *yamldoc.Node) *kind {
	name, _ := l.Text(node, "kind")
	if k := l.kinds[name]; k != nil {
		return k
	}
	hint := yamldoc.Suggest(name, slices.Sorted(maps.Keys(l.kinds)))
	l.Errorf(yamldoc.At(owner), "kinds.yaml has no kind %q; %s", name, hint)
	return &kind{}
}

func (l *loader) loadKinds() {
	entries := l.Entries(l.Root, "the file")
	for _, entry := range entries {
		l.kinds[entry.Key] = &kind{}
	}
	for _, entry := range entries {
		l.loadKind(entry)
	}
}

func (l *loader) loadKind(entry yamldoc.Entry) {
	fields := l.Fields(entry.Value, "a kind",
		"class", "transient", "scope", "modelIfNamed", "advice", "summary", "refinedBy")
	class, _ := l.Enum(fields["class"], "class", ClassNames[:]...)
	advice, _ := l.Enum(fields["advice"], "advice", AdviceNames[:]...)
	scope, _ := l.Enum(fields["scope"], "scope", ScopeNames[:]...)
	k := l.kinds[entry.Key]
	k.Rule, k.Summary = entry.Key, l.text(fields, "summary")
	k.Class, k.Advice, k.Scope = Class(class), Advice(advice), Scope(scope)
	k.modelIfNamed = l.flag(fields, "modelIfNamed")
	lacksAdvice := k.Advice == NoAdvice && k.Class != Canceled
	if k.Class == 0 || k.Scope == 0 || k.Summary == "" || lacksAdvice {
		l.Errorf(entry.At, "a kind needs a class, a scope, advice and a summary")
	}
	k.Transient = k.Class.NormallyTransient()
	if fields["transient"] != nil {
		k.Transient = l.flag(fields, "transient")
	}
	k.overruled = k.Summary + ", but the server asks for a retry"
	if k.Transient {
		k.overruled = k.Summary + ", and the server says not to retry"
	}
	for _, node := range l.Items(fields["refinedBy"], "refinedBy") {
		k.refinedBy = append(k.refinedBy, l.kindNamed(node, node))
	}
}
