package yamldoc

import (
	"bytes"
	"regexp"
	"slices"
	"sort"
	"strings"
)

const notText = "the file is not UTF-8 text, or holds a control character; save it as UTF-8"

var errorPrefix = regexp.MustCompile(`^yaml: (line \d+: )?`)

// lookalikes are lines that look right to a person but are ordinary text to YAML, which
// then fails further on. Each pattern is matched at the start of a line.
var lookalikes = []struct{ pattern, message string }{
	{
		`[ -]*(\w+:)?[\x{a0}\x{3000}]|[ -]*\w+：`,
		"this line has a no-break space or a full-width character where YAML needs an ASCII space or colon; retype it",
	},
	{"```", "this line is a Markdown fence; remove it and its partner"},
	{`[ \t]*/[/*]`, "comments start with #, not // or /*; remove this one"},
}

// remedies rewords yaml.v3's messages. None quotes the file, which may hold keys.
var remedies = []struct{ contains, message string }{
	{"UTF-", notText},
	{"control characters", notText},
	{"unknown anchor", `a value that starts with * is an alias, and no anchor has this name; put the value in quotes`},
	{"alphabetic or numeric", `a value that starts with * or & must be in quotes`},
	{"unknown escape", `a backslash in double quotes starts an escape; use single quotes, as in '\d+'`},
	{
		"mapping values are not allowed",
		`a key is not allowed here; check the indentation and the colon on the line above, ` +
			`or quote a value that holds ": "`,
	},
	{"expected ':'", `this line is not "key: value"; put a colon and a space after the key`},
	{
		"expected key",
		"this line does not fit the mapping above it; line it up with its siblings, " +
			"and quote a value that starts with a bracket",
	},
	{"expected '-'", "this line does not fit the list above it; line it up with its siblings"},
	{"expected ','", "a comma or a closing bracket is missing at or after this line"},
	{"end of stream", "a quote is not closed at or after this line"},
}

// syntaxError records err at the line that causes it. The library's own line may
// be that of the enclosing block, or missing, so this searches for the shortest
// run of lines that gives the same error.
func (d *Doc) syntaxError(text []byte, err error) {
	lines := slices.Collect(bytes.Lines(text))
	last := sort.Search(len(lines)-1, func(i int) bool {
		_, prefixErr := documents(bytes.Join(lines[:i+1], nil))
		return prefixErr != nil && prefixErr.Error() == err.Error()
	})
	line := lines[last]
	indent := len(line) - len(bytes.TrimLeft(line, " \t"))
	at := Pos{Line: last + 1, Column: indent + 1}
	problem := errorPrefix.ReplaceAllString(err.Error(), "")

	tab := bytes.IndexByte(line[:indent], '\t')
	if tab >= 0 && (strings.Contains(problem, "tab") || strings.Contains(problem, "cannot start any token")) {
		d.Errorf(Pos{Line: at.Line, Column: tab + 1}, "this line is indented with a tab; YAML takes only spaces")
		return
	}
	for _, lookalike := range lookalikes {
		if i := slices.IndexFunc(lines, regexp.MustCompile("^(?:"+lookalike.pattern+")").Match); i >= 0 {
			d.Errorf(Pos{Line: i + 1, Column: 1}, "%s", lookalike.message)
			return
		}
	}
	for _, remedy := range remedies {
		if strings.Contains(problem, remedy.contains) {
			d.Errorf(at, "%s", remedy.message)
			return
		}
	}
	d.Errorf(at, "this is not valid YAML or JSON (%s); check the quotes, brackets and indentation", problem)
}
