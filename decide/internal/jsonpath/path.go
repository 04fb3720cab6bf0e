// Package jsonpath evaluates the JSONPath subset of responsePath: names, indexes
// and wildcards. A [Set] answers for many paths in one walk of a body.
package jsonpath

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// maxSteps bounds a path, and with it how often a body's bytes are passed over.
const maxSteps = 32

// Path is a parsed JSONPath.
type Path struct {
	text  string
	steps []step
}

// A step is a name, an index or a wildcard.
type step struct {
	kind  stepKind
	name  string
	index int
}

type stepKind uint8

const (
	byName stepKind = iota
	byIndex
	wildcard
)

var (
	stepForm = regexp.MustCompile(`^(?:` + strings.Join([]string{
		`\.([\p{L}\p{N}_@$-]+)`,           // .name
		`\[ *'((?:[^'\\]|\\['\\])*)' *\]`, // ['name']
		`\[ *"((?:[^"\\]|\\["\\])*)" *\]`, // ["name"]
		`\[ *(\d{1,9}) *\]`,               // [0]
		`(\.\*|\[ *\* *\])`,               // .* and [*]
	}, "|") + `)`)
	unescape = strings.NewReplacer(`\'`, `'`, `\"`, `"`, `\\`, `\`)
)

// Parse reads a path. An error reads as the rest of a sentence about the path.
func Parse(text string) (*Path, error) {
	rest, ok := strings.CutPrefix(text, "$")
	if !ok {
		return nil, errors.New("does not start with $")
	}
	path := &Path{text: text}
	for rest != "" {
		m := stepForm.FindStringSubmatch(rest)
		switch {
		case m == nil:
			return nil, fmt.Errorf("cannot be read from %.20q on", rest)
		case len(path.steps) == maxSteps:
			return nil, fmt.Errorf("has more than %d steps", maxSteps)
		case m[5] != "":
			path.steps = append(path.steps, step{kind: wildcard})
		case m[4] != "":
			index, _ := strconv.Atoi(m[4])
			path.steps = append(path.steps, step{kind: byIndex, index: index})
		default:
			path.steps = append(path.steps, step{name: m[1] + unescape.Replace(m[2]+m[3])})
		}
		rest = rest[len(m[0]):]
	}
	return path, nil
}

func (p *Path) String() string { return p.text }

// MarshalText returns the path as it was written.
func (p *Path) MarshalText() ([]byte, error) { return []byte(p.text), nil }
