package yamldoc

import (
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// Entry is one key of a mapping.
type Entry struct {
	Key   string
	At    Pos // of the key
	Value *Node
}

// Entries reads a mapping in file order, with merge keys applied. what names the
// mapping in messages.
func (d *Doc) Entries(n *Node, what string) []Entry {
	if n == nil {
		return nil
	}
	if !IsMap(n) {
		remedy := ""
		if strings.Contains(resolve(n).Value, ":") {
			remedy = "; put a space after each colon"
		}
		d.Errorf(At(n), `%s must be a mapping of "key: value" lines, not %s%s`, what, describe(n), remedy)
		return nil
	}
	var entries []Entry
	taken := map[string]bool{}
	d.collect(resolve(n), what, taken, &entries)
	return entries
}

// collect appends the entries of n whose keys are not taken. A mapping's own keys
// win over merged ones wherever they stand, and an earlier merge over a later one.
func (d *Doc) collect(n *Node, what string, taken map[string]bool, entries *[]Entry) {
	first := make(map[string]*Node, len(n.Content)/2)
	wins := make([]bool, len(n.Content))
	for i := 0; i < len(n.Content); i += 2 {
		key := resolve(n.Content[i])
		switch earlier, repeated := first[key.Value]; {
		case key.Kind != yaml.ScalarNode:
			d.Errorf(At(key), "a key in %s must be plain text, not %s", what, describe(key))
		case repeated:
			d.Errorf(At(n.Content[i]), "key %s is repeated in %s; keep either this one or the one at line %d",
				Quote(key.Value), what, earlier.Line)
		default:
			first[key.Value] = n.Content[i]
			wins[i] = key.Tag == "!!merge" || !taken[key.Value]
			taken[key.Value] = true
		}
	}
	for i := 0; i < len(n.Content); i += 2 {
		key, value := resolve(n.Content[i]), n.Content[i+1]
		switch {
		case !wins[i]:
		case key.Tag != "!!merge":
			*entries = append(*entries, Entry{Key: key.Value, At: At(n.Content[i]), Value: value})
		default:
			for _, source := range d.Items(value, "<<") {
				if IsMap(source) {
					d.collect(resolve(source), what, taken, entries)
				} else {
					d.Errorf(At(source), "<< merges mappings, such as *defaults, not %s", describe(source))
				}
			}
		}
	}
}

// Fields reads a mapping that may have only the known keys.
func (d *Doc) Fields(n *Node, what string, known ...string) map[string]*Node {
	fields := map[string]*Node{}
	for _, entry := range d.Entries(n, what) {
		if slices.Contains(known, entry.Key) {
			fields[entry.Key] = entry.Value
		} else {
			d.UnknownKey(entry, what, known)
		}
	}
	return fields
}

// UnknownKey records that entry does not belong in the mapping called what.
func (d *Doc) UnknownKey(entry Entry, what string, known []string) {
	if key, _, found := strings.Cut(entry.Key, ":"); found && slices.Contains(known, key) {
		d.Errorf(entry.At, "%s needs a space after its colon", key)
		return
	}
	if len(entry.Key) == 3 && decimal.MatchString(entry.Key) && IsNull(entry.Value) {
		d.Errorf(entry.At, "the comma before %s splits a number in two; remove it", entry.Key)
		return
	}
	d.Errorf(entry.At, "unknown key %s in %s; %s", Quote(entry.Key), what, Suggest(entry.Key, known))
}

// Items reads a list. A single value stands for a list of one.
func (d *Doc) Items(n *Node, what string) []*Node {
	switch {
	case n == nil:
		return nil
	case IsList(n):
		return resolve(n).Content
	case IsNull(n):
		d.Errorf(At(n), "%s has no value; give it a list or remove it", what)
		return nil
	}
	return []*Node{n}
}

// describe names the kind of a value without quoting it.
func describe(n *Node) string {
	switch {
	case IsNull(n):
		return "an empty value"
	case IsMap(n):
		return "a mapping"
	case IsList(n):
		return "a list"
	}
	return "a single value"
}
