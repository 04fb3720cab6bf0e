package textout

import (
	"strings"

	"golang.org/x/text/width"
)

// Table is rows of text under headers.
type Table struct {
	headers []string
	right   []bool
	rows    [][]string
	styles  []Style
}

// NewTable returns an empty table. A header that starts with > marks a column of
// numbers, which is set to the right. If all are empty there is no header row.
func NewTable(headers ...string) *Table {
	t := &Table{}
	for _, header := range headers {
		header, right := strings.CutPrefix(header, ">")
		t.headers, t.right = append(t.headers, header), append(t.right, right)
	}
	return t
}

// Add appends a row, which must have a cell for each header.
func (t *Table) Add(style Style, cells ...string) {
	t.rows, t.styles = append(t.rows, cells), append(t.styles, style)
}

// Table writes t, if it has any rows.
func (p *Printer) Table(t *Table) {
	if len(t.rows) == 0 {
		return
	}
	widths := make([]int, len(t.headers))
	for _, row := range append(t.rows, t.headers) {
		for i, cell := range row {
			widths[i] = max(widths[i], columns(p.escape(cell)))
		}
	}
	if strings.Join(t.headers, "") != "" {
		p.write(Faint, p.row(t, widths, t.headers))
	}
	if p.Markdown {
		rule := "|"
		for i, right := range t.right {
			rule += strings.Repeat("-", widths[i]+1)
			if right {
				rule += ":|"
			} else {
				rule += "-|"
			}
		}
		p.write(Normal, rule)
	}
	for i, row := range t.rows {
		p.write(t.styles[i], p.row(t, widths, row))
	}
}

func (p *Printer) row(t *Table, widths []int, cells []string) string {
	padded := make([]string, len(cells))
	for i, cell := range cells {
		cell = p.escape(cell)
		pad := strings.Repeat(" ", widths[i]-columns(cell))
		if t.right[i] {
			padded[i] = pad + cell
		} else {
			padded[i] = cell + pad
		}
	}
	if p.Markdown {
		return "| " + strings.Join(padded, " | ") + " |"
	}
	return strings.TrimRight("  "+strings.Join(padded, "  "), " ")
}

// columns is the width of text on a terminal, where a Chinese character takes two.
func columns(text string) (n int) {
	for _, c := range text {
		n++
		if kind := width.LookupRune(c).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			n++
		}
	}
	return n
}
