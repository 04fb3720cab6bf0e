package yamldoc

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"gopkg.in/yaml.v3"
)

var (
	decimal     = regexp.MustCompile(`^[-+]?(\d+(_\d+)*(\.\d*)?|\.\d+)([eE][-+]?\d+)?$`)
	leadingZero = regexp.MustCompile(`^[-+]?0\d`)
	scalarTags  = []string{"!!str", "!!int", "!!float", "!!bool"}
)

// Is reports whether n is the single word given.
func Is(n *Node, word string) bool {
	return n != nil && resolve(n).Kind == yaml.ScalarNode && resolve(n).Value == word
}

// Text reads a single value as it is written, so 429001 is "429001". The second
// result of this and the methods below is false if n is absent or wrong.
func (d *Doc) Text(n *Node, what string) (string, bool) {
	value := resolve(n)
	switch {
	case n == nil:
	case IsNull(n):
		d.Errorf(At(n), "%s has no value; give it one or remove it", what)
	case value.Kind != yaml.ScalarNode:
		d.Errorf(At(n), "%s must be a single value, not %s; put text that starts with a bracket in quotes",
			what, describe(n))
	case value.Style&yaml.TaggedStyle != 0 && !slices.Contains(scalarTags, value.Tag):
		d.Errorf(At(n), "%s starts with !, which YAML reads as a tag; put the value in quotes", what)
	default:
		return value.Value, true
	}
	return "", false
}

// Texts reads a list of single values.
func (d *Doc) Texts(n *Node, what string) []string {
	var texts []string
	for _, item := range d.Items(n, what) {
		if text, ok := d.Text(item, "an entry of "+what); ok {
			texts = append(texts, text)
		}
	}
	return texts
}

// Enum reads one of the choices, and returns its index. Empty choices are placeholders.
func (d *Doc) Enum(n *Node, what string, choices ...string) (int, bool) {
	text, ok := d.Text(n, what)
	if i := slices.Index(choices, text); ok && text != "" && i >= 0 {
		return i, true
	}
	if ok {
		named := slices.DeleteFunc(slices.Clone(choices), func(choice string) bool { return choice == "" })
		d.Errorf(At(n), "%s cannot be %s; %s", what, Quote(text), Suggest(text, named))
	}
	return 0, false
}

// Bool reads true or false, or YAML 1.1's other words for them.
func (d *Doc) Bool(n *Node, what string) (value, ok bool) {
	text, ok := d.Text(n, what)
	switch strings.ToLower(text) {
	case "true", "yes", "on":
		return true, true
	case "false", "no", "off":
		return false, true
	}
	if ok {
		d.Errorf(At(n), "%s must be true or false, not %s", what, Quote(text))
	}
	return false, false
}

// Float reads a decimal number, quoted or not, from minimum to maximum.
func (d *Doc) Float(n *Node, what string, minimum, maximum float64) (float64, bool) {
	text, ok := d.Text(n, what)
	if !ok {
		return 0, false
	}
	text = strings.TrimSpace(text)
	value, _ := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64) // out of range gives an infinity
	duration, durationErr := time.ParseDuration(strings.ReplaceAll(text, " ", ""))
	switch isDecimal := decimal.MatchString(text); {
	case !isDecimal && durationErr == nil && strings.HasSuffix(what, "Ms"):
		d.Errorf(At(n), "%s is in milliseconds, with no unit; write %d", what, duration.Milliseconds())
	case !isDecimal:
		d.Errorf(At(n), "%s must be a number such as 1500 or 0.5, not %s", what, Quote(text))
	case leadingZero.MatchString(text):
		d.Errorf(At(n), "%s is %s, which may be read as octal; write it with no leading zero or thousands comma",
			what, Quote(text))
	case value < minimum || value > maximum:
		d.Errorf(At(n), "%s must be from %s to %s, not %.40s", what, formatFloat(minimum), formatFloat(maximum), text)
	default:
		return value, true
	}
	return 0, false
}

// Int reads a whole number, quoted or not, from minimum to maximum. Both must be within 2^53.
func (d *Doc) Int(n *Node, what string, minimum, maximum int64) (int64, bool) {
	value, ok := d.Float(n, what, float64(minimum), float64(maximum))
	if ok && value != math.Trunc(value) {
		d.Errorf(At(n), "%s must be a whole number, not %s; write %.0f or %.0f",
			what, formatFloat(value), math.Floor(value), math.Ceil(value))
		return 0, false
	}
	return int64(value), ok
}

func formatFloat(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }
