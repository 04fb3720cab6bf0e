package jsonpath

import "github.com/tidwall/gjson"

// Set is a tree of paths, each with the values that are wanted at its end. The
// zero Set is empty. It is safe for concurrent use once all paths are added.
type Set struct {
	next    map[step]*Set
	present []int            // ids that want any value but null here
	byValue map[string][]int // ids that want this value here
}

// Add has [Set.Find] report id when path gives one of values or, if there are
// none, anything but null.
func (s *Set) Add(id int, path *Path, values []string) {
	for _, at := range path.steps {
		if s.next == nil {
			s.next = map[step]*Set{}
		}
		if s.next[at] == nil {
			s.next[at] = &Set{}
		}
		s = s.next[at]
	}
	if len(values) == 0 {
		s.present = append(s.present, id)
		return
	}
	if s.byValue == nil {
		s.byValue = map[string][]int{}
	}
	for _, value := range values {
		s.byValue[value] = append(s.byValue[value], id)
	}
}

// Find calls found with the ids whose condition holds in a JSON document, which
// may be cut short. An id may be reported more than once.
func (s *Set) Find(document string, found func(ids []int)) { s.walk(gjson.Parse(document), found) }

func (s *Set) walk(value gjson.Result, found func(ids []int)) {
	if s == nil || value.Type == gjson.Null {
		return
	}
	found(s.present)
	switch value.Type {
	case gjson.String:
		found(s.byValue[value.Str])
	case gjson.JSON:
		s.walkChildren(value, found)
	default:
		found(s.byValue[value.Raw])
	}
}

func (s *Set) walkChildren(value gjson.Result, found func(ids []int)) {
	if s.next == nil {
		return
	}
	all, isArray := s.next[step{kind: wildcard}], value.IsArray()
	value.ForEach(func(key, child gjson.Result) bool {
		at := step{name: key.Str}
		if isArray {
			at = step{kind: byIndex, index: int(key.Num)}
		}
		s.next[at].walk(child, found)
		all.walk(child, found)
		return true
	})
}
