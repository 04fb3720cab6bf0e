package classify

import (
	_ "embed"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/retry-decider/decider/decide/classify/internal/phrase"
	"github.com/retry-decider/decider/internal/yamldoc"
)

//go:embed rules.yaml
var rulesFile []byte

var builtin = sync.OnceValue(func() *rulebook {
	book, err := loadRules(rulesFile)
	if err != nil {
		panic(err) // the file is part of the program, and the tests load it
	}
	return book
})

const maxStatus = 599

// rulebook is rules.yaml, ready to use.
type rulebook struct {
	index       *phrase.Index
	names       []string // of the signs
	rules       []*rule
	gates       []signSet        // each rule's first condition, packed so that most rules cost one test
	coarse      map[string]*rule // by the code that falls back on it
	neverBegan  condition
	ofStatus    [maxStatus + 1]signSet // the signs that each status shows
	statusSigns signSet
}

type rule struct {
	condition
	Classification
	asks      signSet // the signs in when
	telling   signSet // those of them that make a failure recognized
	overruled string  // the summary if the server's own verdict is the opposite
}

// first returns the first rule that holds. The last holds for any failure.
func (b *rulebook) first(shown *signSet) *rule {
	for i := range b.gates {
		if b.gates[i].meets(shown) && b.rules[i].holds(shown) {
			return b.rules[i]
		}
	}
	return b.rules[len(b.rules)-1]
}

// loader builds a rulebook, and records each mistake in its file.
type loader struct {
	*yamldoc.Doc
	*rulebook
	synonyms map[string]string
}

func loadRules(data []byte) (*rulebook, error) {
	l := loader{
		Doc:      yamldoc.Parse("rules.yaml", data),
		rulebook: &rulebook{names: slices.Clone(knownNames[:]), coarse: map[string]*rule{}},
		synonyms: map[string]string{},
	}
	file := l.Fields(l.Root, "the file", "fillers", "synonyms", "signs", "neverBegan", "rules")
	fillers, _ := l.Text(file["fillers"], "fillers")
	l.index = phrase.NewIndex(fillers)
	for _, entry := range l.Entries(file["synonyms"], "synonyms") {
		l.synonyms["$"+entry.Key], _ = l.Text(entry.Value, entry.Key)
	}
	for _, entry := range l.Entries(file["signs"], "signs") {
		l.phrases(entry.Key, entry.Value)
	}
	for _, node := range l.Items(file["rules"], "rules") {
		r := l.rule(node)
		l.rules, l.gates = append(l.rules, r), append(l.gates, append(r.when, signSet{})[0])
	}
	l.neverBegan = l.condition(l.Fields(file["neverBegan"], "neverBegan", "when", "unless"))
	return l.rulebook, l.Err()
}

func (l *loader) rule(node *yamldoc.Node) *rule {
	fields := l.Fields(node, "a rule", "name", "phrases", "when", "unless", "coarseCodes", "guess", "class", "transient", "advice", "summary")
	r := &rule{condition: l.condition(fields)}
	r.Rule, _ = l.Text(fields["name"], "name")
	r.Summary, _ = l.Text(fields["summary"], "summary")
	class, _ := l.Enum(fields["class"], "class", ClassNames[:]...)
	advice, _ := l.Enum(fields["advice"], "advice", AdviceNames[:]...)
	r.Class, r.Advice = Class(class), Advice(advice)
	if r.Rule == "" || r.Summary == "" || class == 0 || advice == 0 && r.Class != Canceled {
		l.Errorf(yamldoc.At(node), "a rule needs a name, a class, advice and a summary")
	}
	r.Transient = r.Class.NormallyTransient()
	if transient, ok := l.Bool(fields["transient"], "transient"); ok {
		r.Transient = transient
	}
	if r.overruled = r.Summary + ", but the server asks for a retry"; r.Transient {
		r.overruled = r.Summary + ", and the server says not to retry"
	}
	if fields["phrases"] != nil {
		r.when = slices.Insert(r.when, 0, l.phrases(r.Rule, fields["phrases"]))
	}
	for _, code := range l.Texts(fields["coarseCodes"], "coarseCodes") {
		l.coarse[code] = r
	}
	for i := range r.when {
		r.asks.addAll(&r.when[i])
	}
	if guess, _ := l.Bool(fields["guess"], "guess"); !guess {
		for i := range r.telling {
			r.telling[i] = r.asks[i] &^ l.statusSigns[i]
		}
	}
	return r
}

// phrases makes each pattern in a list show the sign called name.
func (l *loader) phrases(name string, list *yamldoc.Node) (set signSet) {
	s := l.define(name, list)
	for _, node := range l.Items(list, name) {
		pattern, _ := l.Text(node, "a phrase")
		for _, part := range strings.FieldsFunc(pattern, func(c rune) bool { return c == ' ' || c == '|' || c == '?' }) {
			if words, ok := l.synonyms[part]; ok {
				pattern = strings.Replace(pattern, part, words, 1)
			}
		}
		if strings.Contains(pattern, "$") || !l.index.Add(pattern, int(s)) {
			l.Errorf(yamldoc.At(node), "this phrase has an unknown $synonym, or only filler words")
		}
	}
	set.add(s)
	return set
}

// define returns the sign called name, which it adds if it is new.
func (l *loader) define(name string, node *yamldoc.Node) sign {
	if i := slices.Index(l.names, name); i >= 0 {
		return sign(i)
	}
	if len(l.names) == maxSigns {
		l.Errorf(yamldoc.At(node), "there are more than %d signs; widen signSet", maxSigns)
		return 0
	}
	l.names = append(l.names, name)
	return sign(len(l.names) - 1)
}

func (l *loader) condition(fields map[string]*yamldoc.Node) (c condition) {
	for _, node := range l.Items(fields["when"], "when") {
		c.when = append(c.when, l.anyOf(node))
	}
	if node := fields["unless"]; node != nil {
		c.unless = l.anyOf(node)
	}
	return c
}

// anyOf reads signs and statuses with "|" between them.
func (l *loader) anyOf(node *yamldoc.Node) (set signSet) {
	text, _ := l.Text(node, "a condition")
	for name := range strings.SplitSeq(text, "|") {
		first, last, isStatus := statusRange(name)
		if !isStatus && !slices.Contains(l.names, name) {
			l.Errorf(yamldoc.At(node), "no sign or earlier rule with phrases is called %s; %s", yamldoc.Quote(name), yamldoc.Suggest(name, l.names))
			continue
		}
		s := l.define(name, node)
		set.add(s)
		if isStatus {
			l.statusSigns.add(s)
			for status := first; status <= last; status++ {
				l.ofStatus[status].add(s)
			}
		}
	}
	return set
}

// statusRange reads a name such as 429 or 5xx.
func statusRange(name string) (first, last int, ok bool) {
	if name == "" || !isDigit(name[0]) {
		return 0, 0, false
	}
	first, _ = strconv.Atoi(strings.ReplaceAll(name, "x", "0"))
	last, err := strconv.Atoi(strings.ReplaceAll(name, "x", "9"))
	return first, last, err == nil && last <= maxStatus
}
