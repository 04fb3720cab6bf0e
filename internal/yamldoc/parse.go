// Package yamldoc reads the project's YAML and JSON files strictly, and gathers
// every mistake with its position. It is the only importer of yaml.v3, whose own
// decoding coerces values, loses columns and can panic; here that library only
// builds the tree.
package yamldoc

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"gopkg.in/yaml.v3"
)

const (
	// MaxBytes is the size of the largest file that is read.
	MaxBytes = 1 << 20
	// MaxNodes bounds a file's keys and values once its aliases are expanded.
	MaxNodes = 200_000
	// nodeBytes is how much of a long text counts as one more node, so that aliases cannot multiply it freely.
	nodeBytes = 64
)

// Node is a value in a document. Read it through the methods of its [Doc].
type Node = yaml.Node

// Doc is a parsed file and the problems found in it so far. Each reading method
// records what is wrong and returns a zero value, so that a caller can go on and
// report everything at once. Each takes a nil Node for an absent key, silently.
type Doc struct {
	Root     *Node // nil if the file is empty or could not be parsed
	name     string
	problems Problems
}

// Parse reads YAML or JSON in UTF-8, or in UTF-16 with a byte order mark.
// name is what messages call the file.
func Parse(name string, data []byte) *Doc {
	d := &Doc{name: name}
	if len(data) > MaxBytes {
		d.Errorf(Start, "the file is larger than the limit of 1 MiB; shorten it")
		return d
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		d.Errorf(Start, notText)
		return d
	}
	text = jsonAsYAML(text)
	roots, err := documents(text)
	switch {
	case err != nil:
		d.syntaxError(text, err)
	case len(roots) > 1:
		d.Errorf(At(roots[1]), "a second document starts here; remove the --- line above it and merge the two")
	case len(roots) == 1 && d.expandedSize(roots[0], map[*Node]int{}) <= MaxNodes:
		d.Root = roots[0]
	}
	return d
}

// ParseLine reads one line of a JSON Lines file. number is that of the line, from 1.
func ParseLine(name string, line []byte, number int) *Doc {
	d := Parse(name, line)
	for i := range d.problems {
		d.problems[i].Line = number
	}
	if d.Root != nil {
		setLine(d.Root, number)
	}
	return d
}

func setLine(n *Node, number int) {
	n.Line = number
	for _, child := range n.Content {
		setLine(child, number)
	}
}

// Subdocument returns a value of d as a document of its own, for another reader.
// Its problems are kept apart, and their positions are those in d's file.
func (d *Doc) Subdocument(n *Node) *Doc { return &Doc{Root: resolve(n), name: d.name} }

// Name returns what messages call the file.
func (d *Doc) Name() string { return d.name }

// documents parses up to two documents, skipping empty ones such as a trailing "---".
func documents(text []byte) ([]*Node, error) {
	var roots []*Node
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	for len(roots) < 2 {
		var doc Node
		err := decoder.Decode(&doc)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, err
		}
		if len(doc.Content) > 0 && !IsNull(doc.Content[0]) {
			roots = append(roots, doc.Content[0])
		}
	}
	return roots, nil
}

// expandedSize counts the nodes under n with aliases expanded, without expanding
// them. Past MaxNodes it records a problem and stops. anchors holds the size of
// each anchored node that is complete, so an alias to one that is missing is a cycle.
func (d *Doc) expandedSize(n *Node, anchors map[*Node]int) int {
	if n.Kind == yaml.AliasNode {
		size, complete := anchors[n.Alias]
		if !complete {
			d.Errorf(At(n), "this alias is inside the value that it refers to; remove it")
			return MaxNodes + 1
		}
		return size
	}
	size := 1 + len(n.Value)/nodeBytes
	for _, child := range n.Content {
		childSize := d.expandedSize(child, anchors)
		if childSize > MaxNodes {
			return childSize
		}
		size += childSize
		if size > MaxNodes {
			d.Errorf(At(child),
				"the file expands to more than the limit of %d keys and values; use fewer entries or aliases", MaxNodes)
			return size
		}
	}
	if n.Anchor != "" {
		anchors[n] = size
	}
	return size
}

func resolve(n *Node) *Node {
	if n != nil && n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

// IsNull reports whether n is absent, empty or null.
func IsNull(n *Node) bool {
	n = resolve(n)
	return n == nil || (n.Kind == yaml.ScalarNode && n.Tag == "!!null")
}

// IsMap reports whether n is a mapping.
func IsMap(n *Node) bool { return n != nil && resolve(n).Kind == yaml.MappingNode }

// IsList reports whether n is a sequence.
func IsList(n *Node) bool { return n != nil && resolve(n).Kind == yaml.SequenceNode }

// IsBlock reports whether n is text written after | or >.
func IsBlock(n *Node) bool {
	return n != nil && resolve(n).Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0
}

// HasAnchor reports whether n, or a value inside it, defines an anchor.
func HasAnchor(n *Node) bool { return n.Anchor != "" || slices.ContainsFunc(n.Content, HasAnchor) }
