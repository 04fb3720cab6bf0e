// Package textout writes headings, lines and tables for a person, as terminal text or
// as Markdown. Whatever it is given stays text: nothing in a model's name or a
// provider's error can move the cursor, start a line or become markup.
package textout

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/term"
)

// Style is how a line looks on a terminal. Its values are SGR codes.
type Style string

// The styles.
const (
	Normal  Style = ""
	Strong  Style = "1"
	Faint   Style = "2"
	Bad     Style = "31"
	Good    Style = "32"
	Warning Style = "33"
)

// Printer buffers what is written to it until [Printer.Flush].
type Printer struct {
	Markdown bool
	out      *bufio.Writer
	colored  bool
	started  bool
}

// New returns a Printer that uses color only on a terminal, and never under NO_COLOR.
func New(out io.Writer) *Printer {
	colored := IsTerminal(out) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	return &Printer{out: bufio.NewWriter(out), colored: colored}
}

// IsTerminal reports whether a reader or writer is a terminal.
func IsTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// Flush writes out what is buffered, and returns the first error in doing so.
func (p *Printer) Flush() error { return p.out.Flush() }

// Heading starts a section.
func (p *Printer) Heading(text string) {
	p.Gap()
	if p.Markdown {
		p.write(Normal, "## "+p.escape(text)+"\n")
	} else {
		p.write(Strong, p.escape(text))
	}
}

// Gap writes a blank line, unless nothing has been written yet.
func (p *Printer) Gap() {
	if p.started {
		p.write(Normal, "")
	}
}

// Linef writes one line, which in Markdown is an item of a list.
func (p *Printer) Linef(style Style, format string, args ...any) {
	line := p.escape(fmt.Sprintf(format, args...))
	if p.Markdown {
		line = "- " + strings.TrimLeft(line, " ")
	}
	p.write(style, line)
}

func (p *Printer) write(style Style, line string) {
	p.started = true
	if p.colored && !p.Markdown && style != Normal {
		line = "\x1b[" + string(style) + "m" + line + "\x1b[0m"
	}
	_, _ = p.out.WriteString(line + "\n") // Flush reports any error
}

// markup finds what Markdown would act on within a line, bare links included.
// An underscore inside a word is harmless.
var markup = regexp.MustCompile("[\\\\`*\\[\\]<>|&~#@$]|\\b_+|_+\\b|://|(?i:www\\.)")

func (p *Printer) escape(text string) string {
	text = Plain(text)
	if !p.Markdown {
		return text
	}
	return markup.ReplaceAllStringFunc(text, func(found string) string {
		var escaped strings.Builder
		for _, c := range found {
			if !unicode.IsLetter(c) {
				escaped.WriteByte('\\')
			}
			escaped.WriteRune(c)
		}
		return escaped.String()
	})
}

// Plain spells out, as Go does, each character that a terminal would act on or hide.
func Plain(text string) string {
	var plain strings.Builder
	for _, c := range text {
		if unicode.IsGraphic(c) {
			plain.WriteRune(c)
		} else {
			plain.WriteString(strings.Trim(strconv.QuoteRune(c), "'"))
		}
	}
	return plain.String()
}
