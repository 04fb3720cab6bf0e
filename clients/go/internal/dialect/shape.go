// Package dialect knows how providers' APIs word requests, answers and streams. It does no I/O.
//
// Its tables are generated from clients/dialects.yaml. The Python and TypeScript clients have the same logic under
// the same names, and all three run the vectors in clients/conformance/vectors.
package dialect

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// A Shape describes a JSON object. An object has the shape if it meets every condition.
type Shape []Condition

// A Condition tests the values at a path. clients/dialects.yaml explains paths and tests.
type Condition struct {
	Path   []string
	Test   string
	Values []string // for the test "oneOf"
}

// object holds the top-level fields of a JSON object.
type object map[string]gjson.Result

// fieldsOf returns no fields for a value that is not an object.
func fieldsOf(value gjson.Result) object {
	if !value.IsObject() {
		return object{}
	}
	return value.Map()
}

// hasShape reports whether the object has any of the shapes.
func (o object) hasShape(shapes []Shape) bool {
	return slices.ContainsFunc(shapes, o.meetsAll)
}

func (o object) meetsAll(shape Shape) bool {
	for _, condition := range shape {
		if !o.meets(condition) {
			return false
		}
	}
	return true
}

func (o object) meets(condition Condition) bool {
	value, path := o[condition.Path[0]], condition.Path[1:]
	switch condition.Test {
	case "present":
		return anyAt(value, path, gjson.Result.Exists)
	case "filled":
		return anyAt(value, path, isFilled)
	case "empty":
		return !anyAt(value, path, isFilled)
	case "nonzero":
		return anyAt(value, path, isNonzero)
	default:
		return anyAt(value, path, func(found gjson.Result) bool { return slices.Contains(condition.Values, found.Str) })
	}
}

// anyAt reports whether a value at the path passes the test.
func anyAt(value gjson.Result, path []string, test func(gjson.Result) bool) bool {
	if len(path) == 0 {
		return test(value)
	}
	if value.Type != gjson.JSON {
		return false
	}
	excluded, isExclusion := strings.CutPrefix(path[0], "!")
	found := false
	value.ForEach(func(key, child gjson.Result) bool {
		selected := path[0] == "*" || path[0] == key.Str
		if isExclusion {
			selected = key.Str != excluded
		}
		found = selected && anyAt(child, path[1:], test)
		return !found
	})
	return found
}

// isFilled reports whether a value is other than null, false, 0, "", [] and {}.
func isFilled(value gjson.Result) bool {
	if value.Type == gjson.JSON {
		return anyAt(value, []string{"*"}, gjson.Result.Exists)
	}
	return value.Type == gjson.True || value.Str != "" || value.Num != 0
}

// maxDepth bounds the search for a nonzero value, which reads a nested value once for each level.
const maxDepth = 16

// isNonzero reports whether a value holds more than null, false, 0, "0" and blank strings.
func isNonzero(value gjson.Result) bool {
	return isNonzeroWithin(value, maxDepth)
}

func isNonzeroWithin(value gjson.Result, depth int) bool {
	if value.Type == gjson.JSON {
		return depth > 0 && anyAt(value, []string{"*"}, func(child gjson.Result) bool {
			return isNonzeroWithin(child, depth-1)
		})
	}
	text := strings.TrimSpace(value.Str)
	return value.Type == gjson.True || value.Num != 0 || (text != "" && text != "0")
}
