package conformance

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// match says where a JSON value departs from a pattern. An object's pattern names only some fields, but the object
// must be there. A list's pattern gives every item. Null and a zero value both match an absent field. A string that
// starts with ~ is a regular expression.
func match(path string, pattern, got any) error {
	var problems []error
	switch want := pattern.(type) {
	case object:
		fields, ok := got.(object)
		if !ok {
			return fmt.Errorf("%s: got %v, want an object", path, got)
		}
		for _, key := range slices.Sorted(maps.Keys(want)) {
			problems = append(problems, match(strings.TrimPrefix(path+"."+key, "."), want[key], fields[key]))
		}
	case []any:
		items, _ := got.([]any)
		if len(items) != len(want) {
			return fmt.Errorf("%s: got %d items, want %d: %.400s", path, len(items), len(want), fmt.Sprint(items))
		}
		for i := range want {
			problems = append(problems, match(fmt.Sprintf("%s[%d]", path, i), want[i], items[i]))
		}
	default:
		if !matchScalar(want, got) {
			return fmt.Errorf("%s: got %.400q, want %q", path, fmt.Sprint(got), fmt.Sprint(want))
		}
	}
	return errors.Join(problems...)
}

func matchScalar(want, got any) bool {
	if got == nil {
		return want == nil || want == false || want == 0.0 || want == ""
	}
	expression, ok := asExpression(want)
	if ok {
		return regexp.MustCompile(expression).MatchString(fmt.Sprint(got))
	}
	return fmt.Sprint(want) == fmt.Sprint(got)
}

// asExpression returns the regular expression in a pattern, if it is one.
func asExpression(pattern any) (string, bool) {
	text, _ := pattern.(string)
	return strings.CutPrefix(text, "~")
}
