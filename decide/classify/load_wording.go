package classify

import (
	"strings"

	"github.com/retry-decider/decider/internal/yamldoc"
)

// wordsFile says how text is read. Every other file in its folder holds groups of phrases.
const wordsFile = "wording/words.yaml"

// The keys of a group and of a phrase. words.yaml describes them.
var (
	groupKeys  = []string{"status", "inClassName", "phrases"}
	phraseKeys = []string{"phrase", "weak", "status", "matches", "not"}
)

func (l *loader) loadWords() {
	file := l.Fields(l.Root, "the file", "fillers", "spellings", "traditional", "synonyms", "wrapperClasses")
	l.index.AddFillers(l.text(file, "fillers"))
	for _, entry := range l.Entries(file["spellings"], "spellings") {
		usual, _ := l.Text(entry.Value, entry.Key)
		l.check(entry.Value, l.index.AddSpelling(entry.Key, usual))
	}
	l.loadTraditional(file["traditional"])
	for _, entry := range l.Entries(file["synonyms"], "synonyms") {
		pattern, _ := l.Text(entry.Value, entry.Key)
		l.check(entry.Value, l.index.AddSynonym(entry.Key, pattern))
	}
	l.wrappers = l.Texts(file["wrapperClasses"], "wrapperClasses")
}

// loadTraditional reads pairs of characters: a Traditional one, and then its Simplified form.
func (l *loader) loadTraditional(node *yamldoc.Node) {
	text, _ := l.Text(node, "traditional")
	for _, pair := range strings.Fields(text) {
		characters := []rune(pair)
		l.check(node, l.index.AddSpelling(string(characters[0]), string(characters[1:])))
	}
}

func (l *loader) check(node *yamldoc.Node, err error) {
	if err != nil {
		l.Errorf(yamldoc.At(node), "%v", err)
	}
}

func (l *loader) loadWording() {
	for _, entry := range l.Entries(l.Root, "the file") {
		group := l.Fields(entry.Value, "a group", groupKeys...)
		inClassName, _ := l.Enum(group["inClassName"], "inClassName", classNameChoices...)
		c := l.groupClue(entry)
		for _, node := range l.Items(group["phrases"], "phrases") {
			fields := l.Fields(node, "a phrase", phraseKeys...)
			l.check(node, l.index.Add(l.text(fields, "phrase"), len(l.phrases)))
			l.phrases = append(l.phrases, wordingPhrase{c, l.flag(fields, "weak"), className(inClassName)})
		}
	}
}

// groupClue returns the clue that a group's phrases show.
func (l *loader) groupClue(group yamldoc.Entry) *clue {
	c := l.byName[group.Key]
	switch {
	case c == nil:
		doc := l.Doc
		l.unused[group.Key] = func() { doc.Errorf(group.At, "no rule names the group %q", group.Key) }
		return l.newClue(group.Key)
	case c.id < factCount || c.id >= knownClueCount:
		l.Errorf(group.At, "a fact or another group is already called %q", group.Key)
	}
	return c
}
