package policy

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/retry-decider/decider/internal/humanize"
	"github.com/retry-decider/decider/internal/yamldoc"
)

// maxNameBytes bounds a group's name, which becomes a metric label.
const maxNameBytes = 128

var groupKeys = []string{"name", "match", "policy", "until"}

// errorPolicies reads the groups. contextPolicies must have been read, to tell which of them it reaches.
func (r *reader) errorPolicies(n *yamldoc.Node) {
	if n != nil && !yamldoc.IsList(n) {
		r.Errorf(yamldoc.At(n), `errorPolicies must be a list; start each group with "- name:"`)
		return
	}
	selected := map[string]bool{}
	for _, key := range r.file.Context {
		for _, choice := range key.Choices {
			selected[choice.Group] = true
		}
	}
	items := r.Items(n, "errorPolicies")
	firstLine := make(map[string]int, len(items))
	r.file.Groups = make([]Group, 0, len(items))
	for _, item := range items {
		group := r.group(item)
		name := humanize.Quote(group.Name)
		line, repeated := firstLine[group.Name]
		switch {
		case group.Name == "": // This has been reported.
		case repeated:
			r.Errorf(group.At, "group name %s is repeated; rename this group or the one at line %d", name, line)
		case group.Match == nil && !selected[group.Name]:
			r.Errorf(group.At, "nothing can reach group %s; %s", name, r.howToReach(group.Name))
		}
		if !repeated {
			firstLine[group.Name] = group.At.Line
		}
		r.file.Groups = append(r.file.Groups, group)
	}
}

// howToReach advises on a group that has no match and that no context policy names.
func (r *reader) howToReach(name string) string {
	const maxCompared = 20 // This is only a hint, so its work is bounded.
	for _, key := range r.file.Context[:min(len(r.file.Context), maxCompared)] {
		for _, choice := range key.Choices[:min(len(key.Choices), maxCompared)] {
			if yamldoc.Nearest(choice.Group, []string{name}) != "" {
				return fmt.Sprintf("line %d names %s, so correct one of the two",
					choice.At.Line, humanize.Quote(choice.Group))
			}
		}
	}
	return "give it a match, or name it in contextPolicies"
}

func (r *reader) group(n *yamldoc.Node) Group {
	fields := map[string]*yamldoc.Node{}
	for _, entry := range r.Entries(n, "a group") {
		switch {
		case slices.Contains(groupKeys, entry.Key):
			fields[entry.Key] = entry.Value
		case slices.Contains(settingNames, entry.Key):
			r.Errorf(entry.At, "%s belongs under the group's policy; indent it", entry.Key)
		case slices.Contains(matchKeys, entry.Key):
			r.Errorf(entry.At, "%s belongs under the group's match; indent it", entry.Key)
		default:
			r.UnknownKey(entry, "a group", groupKeys)
		}
	}
	group := Group{At: yamldoc.At(n), Terms: OwnTerms}
	if name, ok := r.Text(fields["name"], "name"); ok {
		group.Name, group.At = name, yamldoc.At(fields["name"])
		r.checkName(name, group.At)
		if name == BaseName {
			r.Errorf(group.At, `the name "base" stands for no group; choose another`)
		}
	} else if fields["name"] == nil && yamldoc.IsMap(n) {
		r.Errorf(group.At, "this group has no name; add one")
	}
	group.Match = r.match(fields["match"])
	group.Settings = r.settings(fields["policy"], "policy", Origin{Layer: GroupLayer, Group: group.Name})
	group.Until, _ = pointInTime(r.Doc, fields["until"], "until")
	return group
}

// nestedFields reads a match or a layer of settings, where a group's until is easily put by mistake.
func (r *reader) nestedFields(n *yamldoc.Node, what string, known []string) map[string]*yamldoc.Node {
	fields := map[string]*yamldoc.Node{}
	for _, entry := range r.Entries(n, what) {
		switch {
		case slices.Contains(known, entry.Key):
			fields[entry.Key] = entry.Value
		case entry.Key == "until":
			r.Errorf(entry.At, "until belongs beside a group's name, and not under %s", what)
		default:
			r.UnknownKey(entry, what, known)
		}
	}
	return fields
}

func (r *reader) checkName(name string, at Pos) {
	breaksLines := func(c rune) bool { return unicode.In(c, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) }
	if name == "" || len(name) > maxNameBytes || strings.ContainsFunc(name, breaksLines) {
		r.Errorf(at, "a name must be 1 to %d bytes of printable text on one line; rename it", maxNameBytes)
	}
}

// contextPolicies turns both forms of a context policy into lists of values.
func (r *reader) contextPolicies(n *yamldoc.Node) {
	for _, entry := range r.Entries(n, "contextPolicies") {
		key, what := ContextKey{Key: entry.Key}, "context key "+humanize.Quote(entry.Key)
		if yamldoc.IsMap(entry.Value) {
			key.Choices = r.choices(entry.Value, what)
		} else if group, ok := r.groupReference(entry.Value, what); ok {
			key.Choices = []Choice{{Values: selectingValues(group), Group: group, At: yamldoc.At(entry.Value)}}
		}
		r.file.Context = append(r.file.Context, key)
	}
}

func (r *reader) choices(n *yamldoc.Node, what string) []Choice {
	var choices []Choice
	seen := map[string]bool{}
	for _, entry := range r.Entries(n, what) {
		value := strings.ToLower(entry.Key)
		if seen[value] {
			r.Errorf(entry.At, "value %s is repeated in %s, since values ignore letter case; keep one",
				humanize.Quote(entry.Key), what)
		}
		seen[value] = true
		if group, ok := r.groupReference(entry.Value, what); ok {
			choices = append(choices, Choice{Values: []string{value}, Group: group, At: yamldoc.At(entry.Value)})
		}
	}
	return choices
}

func (r *reader) groupReference(n *yamldoc.Node, what string) (string, bool) {
	name, ok := r.Text(n, what)
	if ok {
		r.checkName(name, yamldoc.At(n))
	}
	return name, ok
}

// selectingValues lists what selects a group in the short form: true, the group's
// name, and each start of the name that a dash follows.
func selectingValues(group string) []string {
	name := strings.ToLower(group)
	values := []string{"true", name}
	for i := range name {
		if name[i] == '-' && i > 0 {
			values = append(values, name[:i])
		}
	}
	return values
}
