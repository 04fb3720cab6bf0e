package policy

import (
	_ "embed"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/retry-decider/decider/internal/yamldoc"
)

// BuiltinYAML is the built-in policy, an ordinary policy file.
//
//go:embed builtin.yaml
var BuiltinYAML string

var builtin = sync.OnceValue(func() *File {
	file, _, err := read(yamldoc.Parse("builtin", []byte(BuiltinYAML)))
	if err != nil {
		panic(err)
	}
	return file
})

// Read reads a policy file, or a settings or patch file of DeepSeek Harness, in YAML or JSON.
// name is what messages call the file. Any error is [Problems].
func Read(name string, data []byte) (*File, error) { return ReadDoc(yamldoc.Parse(name, data)) }

// ReadDoc is [Read] for a document that is parsed already, such as a policy inside a case file.
func ReadDoc(doc *yamldoc.Doc) (*File, error) {
	file, extends, err := read(doc)
	if err != nil {
		return nil, err
	}
	if !file.OwnBase {
		file.Base = builtin().Base
	}
	if extends || !file.OwnBase {
		for _, group := range builtin().Groups {
			group.Source = Builtin
			if file.Base.Line.IsSet() {
				// A base that turns the line on or off means it for the built-in groups too.
				group.Settings.Line = Setting[bool]{}
			}
			file.Groups = append(file.Groups, group)
		}
	}
	return file, nil
}

// reader turns a document into a File, recording every mistake on the way.
type reader struct {
	*yamldoc.Doc
	file    File
	extends bool
	// regexSteps is the size of the regexes read so far.
	regexSteps int
}

func read(doc *yamldoc.Doc) (_ *File, extends bool, _ error) {
	// A file with no base takes contextMatch from the built-in policy, where it is any.
	r := reader{Doc: doc, file: File{Name: doc.Name(), AnyContext: true}}
	if err := r.Err(); err != nil {
		return nil, false, err
	}
	if r.isPatchFile() {
		r.patchFile()
		return &r.file, r.extends, r.Err()
	}
	top := r.topLevel()
	r.retry(top["retry"])
	r.harness(top)
	r.file.Metrics = r.metrics(top["metrics"])
	return &r.file, r.extends, r.Err()
}

var (
	topKeys   = []string{"retry", "metrics"}
	retryKeys = []string{"base", "extends", "errorPolicies", "contextPolicies", "contextMatch"}
)

const (
	noPolicy = `the file has no policy in it; start from "retry: {extends: builtin}", ` +
		`or from the output of "decider policy"`
	groupsAtTop = `groups belong in a list under retry.errorPolicies; put "retry:" and, indented below it, ` +
		`"errorPolicies:" above them, and indent them further`
	metricsAlone = `the file has a metrics block but no retry block, which belongs beside it; ` +
		`add "retry: {extends: builtin}" to keep the built-in policy`
)

// topLevel returns the keys that matter. The others of a DeepSeek Harness file
// belong to that program and may be secret, so no message names them.
func (r *reader) topLevel() map[string]*yamldoc.Node {
	if isGroups(r.Root) {
		r.Errorf(yamldoc.At(r.Root), groupsAtTop)
		return nil
	}
	if !yamldoc.IsMap(r.Root) {
		r.Errorf(yamldoc.Start, noPolicy)
		return nil
	}
	top := map[string]*yamldoc.Node{}
	var others []yamldoc.Entry
	for _, entry := range r.Entries(r.Root, "the file") {
		if slices.Contains(topKeys, entry.Key) || slices.Contains(harnessKeys, entry.Key) {
			top[entry.Key] = entry.Value
		} else {
			others = append(others, entry)
		}
	}
	isHarness := top[piKey] != nil || top[deepSeekKey] != nil || slices.ContainsFunc(others, isHarnessSection)
	for _, entry := range others {
		nearest := yamldoc.Nearest(entry.Key, slices.Concat(topKeys, harnessKeys))
		// A plugin's section may have a name like one of ours by chance.
		surelyMeant := sameWord(entry.Key, nearest) || (nearest == "retry" && holdsAny(entry.Value, retryKeys))
		switch {
		case slices.Contains(retryKeys, entry.Key):
			r.Errorf(entry.At, "%s belongs under retry; indent it", entry.Key)
		case nearest != "" && (!isHarness || surelyMeant):
			r.UnknownKey(entry, "the file", []string{nearest})
		case isHarness || top["retry"] == nil || entry.Key == "$schema" || yamldoc.HasAnchor(entry.Value):
			// The key is another program's, an editor's, or one that holds values to share.
		default:
			r.UnknownKey(entry, "the file", topKeys)
		}
	}
	if !isHarness && top["retry"] == nil && r.Err() == nil {
		if top["metrics"] != nil {
			r.Errorf(yamldoc.Start, metricsAlone)
		} else {
			r.Errorf(yamldoc.Start, noPolicy)
		}
	}
	return top
}

// holdsAny reports whether n is a mapping with one of the keys.
func holdsAny(n *yamldoc.Node, keys []string) bool {
	entries := new(yamldoc.Doc).Entries(n, "") // This is only a look, so its mistakes are not reported.
	return slices.ContainsFunc(entries, func(entry yamldoc.Entry) bool { return slices.Contains(keys, entry.Key) })
}

// isGroups reports whether n is a group, or a list that has one, pasted without the keys above it.
func isGroups(n *yamldoc.Node) bool {
	if !yamldoc.IsList(n) && !yamldoc.IsMap(n) {
		return false
	}
	return slices.ContainsFunc(new(yamldoc.Doc).Items(n, ""), func(item *yamldoc.Node) bool {
		isGroup := holdsAny(item, []string{"name"}) && holdsAny(item, []string{"match", "policy"})
		return isGroup && !holdsAny(item, slices.Concat(topKeys, harnessKeys))
	})
}

func (r *reader) retry(n *yamldoc.Node) {
	if n == nil {
		return
	}
	if isGroups(n) {
		r.Errorf(yamldoc.At(n), `groups belong in a list under errorPolicies; put "errorPolicies:" above them`)
		return
	}
	var fields map[string]*yamldoc.Node
	if !yamldoc.IsNull(n) {
		fields = r.Fields(n, "retry", retryKeys...)
	}
	// A section whose entries are all commented out is empty. A file with nothing
	// else is more likely cut short.
	maps.DeleteFunc(fields, func(key string, value *yamldoc.Node) bool {
		return strings.HasSuffix(key, "Policies") && yamldoc.IsNull(value)
	})
	if len(fields) == 0 && r.Err() == nil {
		r.Errorf(yamldoc.At(n), noPolicy)
	}
	if base := fields["base"]; base != nil {
		r.base(base)
	}
	_, r.extends = r.Enum(fields["extends"], "extends", "builtin")
	if i, ok := r.Enum(fields["contextMatch"], "contextMatch", "all", "any"); ok {
		r.file.AnyContext = i == 1
	}
	r.contextPolicies(fields["contextPolicies"])
	r.errorPolicies(fields["errorPolicies"])
}

func (r *reader) base(n *yamldoc.Node) {
	base := r.settings(n, "base", Origin{Layer: BaseLayer})
	r.file.Base = base
	r.file.OwnBase = true
	r.file.AnyContext = false
	if base.Action.IsSet() {
		r.Errorf(base.Action.At, "action is for groups only; to retry nothing, set maxRetries: 0")
	}
	required := map[string]Origin{
		"maxRetries":  base.MaxRetries.Origin,
		"baseDelayMs": base.BaseDelayMs.Origin,
		"maxDelayMs":  base.MaxDelayMs.Origin,
	}
	for name, origin := range required {
		if !origin.IsSet() && yamldoc.IsMap(n) {
			r.Errorf(yamldoc.At(n), "base lacks %s; add it, or remove base to use the built-in one", name)
		}
	}
}

func (r *reader) settings(n *yamldoc.Node, what string, layer Origin) Settings {
	var s Settings
	fields := r.nestedFields(n, what, settingNames)
	for _, key := range settingKeys {
		key.read(r.Doc, fields[key.name], layer, &s)
	}
	return s
}
