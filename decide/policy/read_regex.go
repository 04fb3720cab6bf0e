package policy

import (
	"errors"
	"regexp"
	"regexp/syntax"
	"strings"

	"github.com/retry-decider/decider/internal/humanize"
	"github.com/retry-decider/decider/internal/yamldoc"
)

const (
	// maxRegexBytes bounds the time to parse one errorRegex.
	maxRegexBytes = 4096
	// maxRegexSteps bounds the memory of all of a file's regexes once compiled. Their
	// length does not: a{1000} is 7 bytes and 1,000 steps.
	maxRegexSteps = 1_000_000
)

// regex returns an errorRegex and its steps.
func (r *reader) regex(n *yamldoc.Node) (*regexp.Regexp, int) {
	text, ok := r.Text(n, "errorRegex")
	if !ok || r.regexSteps > maxRegexSteps {
		return nil, 0
	}
	// A block scalar ends in a line break that its writer does not mean.
	if yamldoc.IsBlock(n) {
		text = strings.TrimRight(text, "\n")
	}
	switch {
	case text == "" || len(text) > maxRegexBytes:
		r.Errorf(yamldoc.At(n), "errorRegex must be 1 to %d bytes long", maxRegexBytes)
		return nil, 0
	case strings.Contains(text, "\b"):
		r.Errorf(yamldoc.At(n), `errorRegex holds a backspace, which is what \b means in double quotes; `+
			`use single quotes, or \\b`)
		return nil, 0
	}
	tree, err := syntax.Parse(text, syntax.Perl)
	if bad := (*syntax.Error)(nil); errors.As(err, &bad) {
		r.Errorf(yamldoc.At(n), `errorRegex is not valid RE2: %s in %s; `+
			`put \ before a literal symbol, and use no lookaround or backreference`,
			bad.Code, humanize.Quote(bad.Expr))
		return nil, 0
	}
	size := steps(tree)
	r.regexSteps += size
	if r.regexSteps > maxRegexSteps {
		r.Errorf(yamldoc.At(n), `the regexes up to here compile to more than the limit of %d steps; `+
			`use fewer or smaller repeats such as {1000}, and fewer classes such as \pL`, maxRegexSteps)
		return nil, 0
	}
	return regexp.MustCompile(text), size // Only parsing can fail.
}

// steps estimates the size of a regex's program, without building it.
func steps(tree *syntax.Regexp) int {
	const runesPerStep = 8 // of a class's table, by memory
	size := 1 + len(tree.Rune)/runesPerStep
	if tree.Op == syntax.OpLiteral {
		size = len(tree.Rune)
	}
	for _, sub := range tree.Sub {
		size += steps(sub)
	}
	if tree.Op == syntax.OpRepeat {
		size *= max(tree.Min, tree.Max, 1)
	}
	return size
}
