package casefile

import (
	"bytes"
	"encoding/json"
	"math"
	"strings"

	"github.com/retry-decider/decider/internal/yamldoc"
)

// bodyJSON rewrites a body that is given as a mapping or a list, with no spaces.
func (r *reader) bodyJSON(n *yamldoc.Node) string {
	w := jsonWriter{doc: r.Doc, what: "body", at: yamldoc.Pos{Line: math.MaxInt}}
	w.value(n)
	return string(w.out)
}

// policyJSON rewrites an inline policy. Each part stays on its line and near its
// column, so that a message about the policy points into the case file.
func (r *reader) policyJSON(n *yamldoc.Node) []byte {
	w := jsonWriter{doc: r.Doc, what: "policy", at: yamldoc.Pos{Line: 1 - r.linesAbove, Column: 1}}
	w.value(n)
	return w.out
}

// jsonWriter writes values as JSON, padded to any position that it has not yet passed.
type jsonWriter struct {
	doc  *yamldoc.Doc
	what string
	out  []byte
	at   yamldoc.Pos // of the next byte
}

func (w *jsonWriter) value(n *yamldoc.Node) {
	switch at := yamldoc.At(n); {
	case yamldoc.IsNull(n):
		w.writeAt(at, "null")
	case yamldoc.IsMap(n):
		w.writeAt(yamldoc.Pos{Line: at.Line}, "{")
		for i, entry := range w.doc.Entries(n, w.what) {
			w.separate(i)
			w.writeAt(entry.At, quote(entry.Key)+":")
			w.value(entry.Value)
		}
		w.write("}")
	case yamldoc.IsList(n):
		w.writeAt(yamldoc.Pos{Line: at.Line}, "[")
		for i, item := range w.doc.Items(n, w.what) {
			w.separate(i)
			w.value(item)
		}
		w.write("]")
	default:
		text, _ := w.doc.Text(n, "a value in "+w.what)
		if yamldoc.IsBlock(n) {
			text = strings.TrimRight(text, "\n")
		}
		if n.ShortTag() == "!!str" || !json.Valid([]byte(text)) {
			text = quote(text)
		}
		w.writeAt(at, text)
	}
}

func (w *jsonWriter) separate(i int) {
	if i > 0 {
		w.write(",")
	}
}

func (w *jsonWriter) write(text string) {
	w.out = append(w.out, text...)
	w.at.Column += len(text)
}

func (w *jsonWriter) writeAt(at yamldoc.Pos, text string) {
	for ; w.at.Line < at.Line; w.at = (yamldoc.Pos{Line: w.at.Line + 1, Column: 1}) {
		w.write("\n")
	}
	if w.at.Line == at.Line && w.at.Column < at.Column {
		w.write(strings.Repeat(" ", at.Column-w.at.Column))
	}
	w.write(text)
}

// quote makes a JSON string, leaving <, > and & as providers do.
func quote(text string) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.TrimSuffix(out.String(), "\n")
}
