package classify

// These tests take each phrase, exception and doubt out of the rulebook in turn, and check that
// its example is then classified differently. One that decides nothing is hidden by another.

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/retry-decider/decider/internal/yamldoc"
)

// ownRulebook returns a rulebook that the test may change.
func ownRulebook(t *testing.T) *rulebook {
	book, err := load(dataFiles)
	if err != nil {
		t.Fatal(err)
	}
	return book
}

// example is a body with a status, or an error's text if there is no status.
func example(status int64, text string) *Failure {
	if status == 0 {
		return &Failure{Error: text}
	}
	return &Failure{Status: uint32(status), Body: text}
}

// outcome is all of a classification that can change a built-in decision or its explanation.
func (b *rulebook) outcome(f *Failure) string {
	c := b.classify(f, testNow)
	text := fmt.Sprintf("%s, %s", c.Rule, c.Scope)
	if c.Uncertain {
		text += ", uncertain"
	}
	if c.NeverBegan {
		text += ", never began"
	}
	if c.HintMs > 0 {
		text += fmt.Sprintf(", %d ms", c.HintMs)
	}
	return text
}

// phraseExamples is what a file in wording/ says of one phrase.
type phraseExamples struct {
	place        string
	matches, not *Failure
}

// readPhraseExamples returns an entry for each phrase, in the order of rulebook.phrases.
func readPhraseExamples(t *testing.T) (all []phraseExamples) {
	names, _ := filepath.Glob("wording/*.yaml")
	for _, name := range names {
		if filepath.ToSlash(name) == wordsFile {
			continue
		}
		doc := parseFile(t, name)
		for _, entry := range doc.Entries(doc.Root, "the file") {
			group := doc.Fields(entry.Value, "a group", groupKeys...)
			for _, node := range doc.Items(group["phrases"], "phrases") {
				fields := doc.Fields(node, "a phrase", phraseKeys...)
				status, isOwn := doc.Int(fields["status"], "status", 0, maxStatus)
				if !isOwn {
					status, _ = doc.Int(group["status"], "status", 0, maxStatus)
				}
				matches, _ := doc.Text(fields["matches"], "matches")
				not, _ := doc.Text(fields["not"], "not")
				if matches == "" || not == "" {
					doc.Errorf(yamldoc.At(node), "a phrase needs the examples matches and not")
				}
				place := fmt.Sprintf("%s:%d", name, node.Line)
				all = append(all, phraseExamples{place, example(status, matches), example(status, not)})
			}
		}
	}
	return all
}

func TestEachPhraseDecidesItsExample(t *testing.T) {
	book := ownRulebook(t)
	unusedClue := &clue{id: clueID(len(book.clues))}
	book.clues = append(book.clues, unusedClue)
	for i, examples := range readPhraseExamples(t) {
		p := &book.phrases[i]
		with, group := book.outcome(examples.matches), p.clue
		p.clue = unusedClue
		if book.outcome(examples.matches) == with {
			t.Errorf("%s: the example gives the same without this phrase (%s)", examples.place, with)
		}
		p.clue = group
	}
}

func TestNoGroupMatchesItsCounterexamples(t *testing.T) {
	book := ownRulebook(t)
	for i, examples := range readPhraseExamples(t) {
		group := book.phrases[i].clue
		r := newReader(book)
		r.read(examples.not, testNow)
		isMatched := r.levels[group.id] > weakLevel || (r.shows(group.id) && book.phrases[i].weak)
		if group.id.isMarker() { // a marker leaves no clue, so it shows only in the outcome
			isMatched = book.outcome(examples.not) != outcomeWithoutGroup(book, group, examples.not)
		}
		if isMatched {
			t.Errorf("%s: the group %s matches the example under not", examples.place, group.name)
		}
	}
}

func outcomeWithoutGroup(book *rulebook, group *clue, f *Failure) string {
	phrases := slices.Clone(book.phrases)
	defer func() { book.phrases = phrases }()
	for i := range book.phrases {
		if book.phrases[i].clue == group {
			book.phrases[i].clue = book.clues[providerQuotaIsRate] // no example of a marker depends on this fact
		}
	}
	return book.outcome(f)
}

// ruleExample reads an example of rules.yaml, such as "429 Slow down".
func ruleExample(doc *yamldoc.Doc, entry yamldoc.Entry) *Failure {
	text, _ := doc.Text(entry.Value, entry.Key)
	first, body, _ := strings.Cut(text, " ")
	status, err := strconv.ParseInt(first, 10, 32)
	if err != nil {
		return example(0, text)
	}
	return example(status, body)
}

// checkExceptions takes each clue out of a list in turn. node holds the list's examples.
func checkExceptions(t *testing.T, book *rulebook, doc *yamldoc.Doc, node *yamldoc.Node, list *[]*clue) {
	whole := *list
	for i, entry := range doc.Entries(node, "a list of exceptions") {
		f := ruleExample(doc, entry)
		with := book.outcome(f)
		*list = slices.Delete(slices.Clone(whole), i, i+1)
		if book.outcome(f) == with {
			t.Errorf("rules.yaml:%d: the example gives the same without %s (%s)", entry.At.Line, entry.Key, with)
		}
		*list = whole
	}
}

func TestEachExceptionDecidesItsExample(t *testing.T) {
	book := ownRulebook(t)
	doc := parseFile(t, "rules.yaml")
	file := doc.Fields(doc.Root, "the file", rulesFileKeys...)

	neverBegan := doc.Fields(file["neverBegan"], "neverBegan", "when", "unless")
	checkExceptions(t, book, doc, neverBegan["unless"], &book.neverBegan.unless)
	for _, entry := range doc.Entries(file["doubts"], "doubts") {
		checkExceptions(t, book, doc, entry.Value, book.doubts[entry.Key])
	}
	var nodes []*yamldoc.Node
	for _, section := range sections {
		nodes = append(nodes, doc.Items(file[section.key], section.key)...)
	}
	for i, rule := range book.rules {
		fields := doc.Fields(nodes[i], "a rule", ruleKeys...)
		checkExceptions(t, book, doc, fields["unless"], &rule.unless)
		checkExceptions(t, book, doc, fields["unlessAnywhere"], &rule.unlessAnywhere)
	}
}
