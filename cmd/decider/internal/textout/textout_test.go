package textout

import (
	"strings"
	"testing"
)

func TestTextStaysText(t *testing.T) {
	for text, want := range map[string][2]string{ // on a terminal, and in Markdown
		"rate_limit 余额不足":       {"rate_limit 余额不足", "rate_limit 余额不足"},
		"a\r\n\x1b\u009b\u202e": {`a\r\n\x1b\u009b\u202e`, `a\\r\\n\\x1b\\u009b\\u202e`},
		"__a__ *b* `c` <d>|":    {"__a__ *b* `c` <d>|", "\\_\\_a\\_\\_ \\*b\\* \\`c\\` \\<d\\>\\|"},
		"http://a www.b @c":     {"http://a www.b @c", `http\:\/\/a www\.b \@c`},
	} {
		if got := [2]string{(&Printer{}).escape(text), (&Printer{Markdown: true}).escape(text)}; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTableLinesUpWideCharacters(t *testing.T) {
	var out strings.Builder
	p, table := New(&out), NewTable("Group", ">N")
	p.colored = true
	table.Add(Normal, "排队中", Number(1000))
	table.Add(Bad, "a", "1")
	p.Table(table)
	want := "\x1b[2m  Group       N\x1b[0m\n  排队中  1,000\n\x1b[31m  a           1\x1b[0m\n"
	if err := p.Flush(); err != nil || out.String() != want {
		t.Errorf("got %q, %v", out.String(), err)
	}
}

func TestPercentNeverRoundsToNoneOrAll(t *testing.T) {
	for part, want := range map[int64]string{0: "0.0%", 1: "<0.1%", 5000: "50.0%", 9999: ">99.9%", 10000: "100.0%"} {
		if got := Percent(part, 10000); got != want {
			t.Errorf("%d: got %s, want %s", part, got, want)
		}
	}
}
