package yamldoc

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/retry-decider/decider/internal/humanize"
)

// Pos is a place in a file. Both numbers count from 1.
type Pos struct {
	Line   int `json:"line"`
	Column int `json:"column"`
}

// Start is where problems with a whole file are reported.
var Start = Pos{Line: 1, Column: 1}

// At returns the position of n.
func At(n *Node) Pos { return Pos{Line: n.Line, Column: n.Column} }

// Problem is one thing wrong with a file, and how to fix it.
type Problem struct {
	File string `json:"file"`
	Pos
	Message string `json:"message"`
}

func (p Problem) String() string {
	return fmt.Sprintf("%s:%d:%d: %s", p.File, p.Line, p.Column, p.Message)
}

// Problems is everything wrong with a file, in file order. As an error it has a line for each.
type Problems []Problem

func (ps Problems) Error() string {
	lines := make([]string, len(ps))
	for i, p := range ps {
		lines[i] = p.String()
	}
	return strings.Join(lines, "\n")
}

// Sorted returns the problems in file order, without the repeats that aliases cause.
func (ps Problems) Sorted() Problems {
	return slices.Compact(slices.SortedFunc(slices.Values(ps), func(a, b Problem) int {
		return cmp.Or(a.Line-b.Line, a.Column-b.Column, strings.Compare(a.Message, b.Message))
	}))
}

// Errorf records a problem. Quote the file's own text with [Quote].
func (d *Doc) Errorf(at Pos, format string, args ...any) {
	d.problems = append(d.problems, Problem{File: d.name, Pos: at, Message: fmt.Sprintf(format, args...)})
}

// Err returns the recorded [Problems], or nil if there are none.
func (d *Doc) Err() error {
	if len(d.problems) == 0 {
		return nil
	}
	return d.problems.Sorted()
}

// Quote is [humanize.Quote], for the messages of a document's reader.
func Quote(text string) string { return humanize.Quote(text) }
