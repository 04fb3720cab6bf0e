package classify

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/retry-decider/decider/internal/yamldoc"
)

// sections are the lists of rules.yaml, in order.
var sections = []struct {
	key  string
	rank rank
}{{"specific", specificRank}, {"general", generalRank}, {"status", statusRank}, {"fallback", fallbackRank}}

// The keys of rules.yaml and of a rule. The file's header describes them.
var (
	rulesFileKeys = []string{"neverBegan", "doubts", "specific", "general", "status", "fallback"}
	ruleKeys      = []string{"kind", "when", "unless", "unlessAnywhere", "uncertain", "doubtedBy", "guess", "vague"}
)

func (l *loader) loadRules() {
	file := l.Fields(l.Root, "the file", rulesFileKeys...)
	l.neverBegan = l.condition(l.Fields(file["neverBegan"], "neverBegan", "when", "unless"))
	for _, entry := range l.Entries(file["doubts"], "doubts") {
		clues := l.exceptions(entry.Value)
		put(&l.doubts, entry.Key, &clues)
	}
	for _, section := range sections {
		for _, node := range l.Items(file[section.key], section.key) {
			l.loadRule(node, section.rank)
		}
	}
	if len(l.rules) == 0 || len(l.rules[len(l.rules)-1].when) > 0 {
		l.Errorf(yamldoc.Start, "the last rule must have no condition, so that it holds for any failure")
	}
}

func (l *loader) loadRule(node *yamldoc.Node, rank rank) {
	fields := l.Fields(node, "a rule", ruleKeys...)
	r := &rule{
		condition: l.condition(fields),
		kind:      l.kindNamed(fields["kind"], node),
		rank:      rank,
		order:     len(l.rules),
		doubtedBy: new([]*clue),
		uncertain: l.flag(fields, "uncertain"),
		guess:     l.flag(fields, "guess"),
		vague:     l.flag(fields, "vague"),
	}
	if name := l.text(fields, "doubtedBy"); name != "" {
		r.doubtedBy = l.doubts[name]
		if r.doubtedBy == nil {
			l.Errorf(yamldoc.At(node), "doubts has no list %q", name)
		}
	}
	if len(r.when) > 0 {
		for _, c := range r.when[0] {
			c.subject = append(c.subject, r)
		}
	} else if rank != fallbackRank {
		l.Errorf(yamldoc.At(node), "only the last rule may have no condition")
	}
	l.rules = append(l.rules, r)
}

func (l *loader) condition(fields map[string]*yamldoc.Node) condition {
	c := condition{unless: l.exceptions(fields["unless"]), unlessAnywhere: l.exceptions(fields["unlessAnywhere"])}
	for _, node := range l.Items(fields["when"], "when") {
		text, _ := l.Text(node, "a condition")
		var anyOf []*clue
		for name := range strings.SplitSeq(text, " or ") {
			anyOf = append(anyOf, l.clueNamed(name, yamldoc.At(node)))
		}
		c.when = append(c.when, anyOf)
	}
	return c
}

// exceptions reads a mapping from clues to their examples, which only the tests read.
func (l *loader) exceptions(node *yamldoc.Node) []*clue {
	var clues []*clue
	for _, entry := range l.Entries(node, "a list of exceptions") {
		clues = append(clues, l.clueNamed(entry.Key, entry.At))
	}
	return clues
}

// clueNamed returns a group of phrases, a fact, or a status such as 429, 5xx or "stated 400".
func (l *loader) clueNamed(name string, at yamldoc.Pos) *clue {
	delete(l.unused, name)
	if c := l.byName[name]; c != nil {
		return c
	}
	digits, isStated := strings.CutPrefix(name, "stated ")
	first, last, ok := statusRange(digits)
	if !ok {
		hint := yamldoc.Suggest(name, slices.Sorted(maps.Keys(l.byName)))
		l.Errorf(at, "no group of phrases, fact or status is called %q; %s", name, hint)
		return &clue{}
	}
	c := l.newClue(name)
	c.isStatus = !isStated
	shownBy := &l.ofStatus
	if isStated {
		shownBy = &l.ofStated
	}
	for status := first; status <= last; status++ {
		shownBy[status] = append(shownBy[status], c)
	}
	return c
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
