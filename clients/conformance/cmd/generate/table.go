package main

import (
	"os"
	"regexp"
	"strings"

	"github.com/retry-decider/decider/internal/yamldoc"
)

const tableFile = "dialects.yaml"

// constant is one value of the table: a float64, a string, a []string or a []shape.
type constant struct {
	name  string // in camel case
	value any
}

type shape []condition

type condition struct {
	path   []string
	test   string
	values []string
}

var tests = []string{"present", "filled", "empty", "nonzero"}

func readTable(path string) ([]constant, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	doc := yamldoc.Parse(path, text)
	var constants []constant
	for _, entry := range doc.Entries(doc.Root, "the table") {
		if entry.Key == "streams" {
			constants = append(constants, readStreams(doc, entry.Value)...)
			continue
		}
		constants = append(constants, constant{entry.Key, readValue(doc, entry.Key, entry.Value)})
	}
	return constants, doc.Err()
}

// readStreams joins the dialects' lists, since a client matches each event against all of them.
func readStreams(doc *yamldoc.Doc, node *yamldoc.Node) []constant {
	var events, opening, final []shape
	for _, dialect := range doc.Entries(node, "streams") {
		fields := doc.Fields(dialect.Value, dialect.Key, "events", "opening", "final")
		events = append(events, readShapes(doc, fields["events"])...)
		opening = append(opening, readShapes(doc, fields["opening"])...)
		final = append(final, readShapes(doc, fields["final"])...)
	}
	return []constant{{"eventShapes", events}, {"openingShapes", opening}, {"finalShapes", final}}
}

func readValue(doc *yamldoc.Doc, name string, node *yamldoc.Node) any {
	if strings.HasSuffix(name, "Shapes") {
		return readShapes(doc, node)
	}
	if node.Tag == "!!int" || node.Tag == "!!float" {
		number, _ := doc.Float(node, name, 0, 1<<31)
		return number
	}
	texts := doc.Texts(node, name)
	if strings.HasSuffix(name, "Paths") || strings.HasSuffix(name, "Pattern") {
		for _, pattern := range texts {
			_, err := regexp.Compile(pattern)
			if err != nil {
				doc.Errorf(yamldoc.At(node), "%v", err)
			}
		}
	}
	if yamldoc.IsList(node) {
		return texts
	}
	return strings.Join(texts, "")
}

func readShapes(doc *yamldoc.Doc, node *yamldoc.Node) []shape {
	var shapes []shape
	for _, item := range doc.Items(node, "a list of shapes") {
		var conditions shape
		for _, entry := range doc.Entries(item, "a shape") {
			conditions = append(conditions, readCondition(doc, entry))
		}
		shapes = append(shapes, conditions)
	}
	return shapes
}

func readCondition(doc *yamldoc.Doc, entry yamldoc.Entry) condition {
	path := strings.Split(entry.Key, ".")
	if yamldoc.IsList(entry.Value) {
		return condition{path, "oneOf", doc.Texts(entry.Value, entry.Key)}
	}
	index, _ := doc.Enum(entry.Value, entry.Key, tests...)
	return condition{path: path, test: tests[index]}
}
