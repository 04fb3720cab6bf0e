package policy

import (
	"slices"
	"strings"

	"github.com/retry-decider/decider/internal/yamldoc"
)

// This file reads a patch file of DeepSeek Harness, such as a profile's cordis.patch.yml.
// It is a list whose items each insert plugins, or set the config of the plugin with an id.

const (
	accountID = "llm-deepseek-account"
	// pluginID is that of our own plugin, whose config holds the retry and metrics sections.
	pluginID = "retry-decider"
)

// stockIDs gives the usual id of each package that bears on the policy, since an insert may choose another.
var stockIDs = map[string]string{
	"@deepseek-ai/dsh-llm-pi-ai":            piKey,
	"@deepseek-ai/dsh-llm-deepseek":         deepSeekKey,
	"@deepseek-ai/dsh-llm-deepseek-api-key": deepSeekKey,
	"@deepseek-ai/dsh-llm-deepseek-account": accountID,
	"dsh-retry-decider":                     pluginID,
}

// harnessPlugin is what a patch file says of one plugin.
type harnessPlugin struct {
	stockID  string
	config   *yamldoc.Node
	disabled bool
	// group is the plugin that this one was inserted into, if any.
	group *harnessPlugin
}

func (p *harnessPlugin) enabled() bool { return p == nil || (!p.disabled && p.group.enabled()) }

// patchedPlugins are the plugins that a patch file names, in order of first mention.
type patchedPlugins struct {
	all  []*harnessPlugin
	byID map[string]*harnessPlugin
}

// isPatchFile reports whether the document is a patch file. A new profile's is an empty
// list, which under any other name is more likely a policy that was left unfinished.
func (r *reader) isPatchFile() bool {
	if !yamldoc.IsList(r.Root) || isGroups(r.Root) {
		return false
	}
	items := r.Items(r.Root, "the file")
	for _, item := range items {
		if holdsAny(item, []string{"id", "insert"}) {
			return true
		}
	}
	return len(items) == 0 && strings.HasSuffix(r.Name(), "patch.yml")
}

// patchFile reads the sections in the order of settings.yaml, so that a file
// which the harness has migrated keeps its version.
func (r *reader) patchFile() {
	plugins := patchedPlugins{byID: map[string]*harnessPlugin{}}
	for _, item := range r.Items(r.Root, "the file") {
		r.applyPatch(&plugins, item)
	}
	var own map[string]*yamldoc.Node
	for _, config := range plugins.configs(pluginID) {
		own = r.pluginSections(config)
	}
	r.retry(own["retry"])
	r.file.Metrics = r.metrics(own["metrics"])
	for _, config := range plugins.configs(piKey) {
		r.piProviders(config)
	}
	for _, config := range plugins.configs(deepSeekKey) {
		r.provider(deepSeekProvider, config, deepSeekKey)
	}
	for _, config := range plugins.configs(accountID) {
		r.provider(accountProvider, config, accountID)
	}
	r.addStockProviders()
}

// applyPatch does as the harness does: a later config replaces the whole of an earlier one.
func (r *reader) applyPatch(plugins *patchedPlugins, item *yamldoc.Node) {
	fields := r.patchFields(item)
	id := plainText(fields["id"])
	var target *harnessPlugin
	if id != "" {
		target = plugins.byID[id]
		if target == nil {
			target = plugins.add(id, &harnessPlugin{stockID: id})
		}
	}
	switch {
	case fields["insert"] != nil:
		r.insert(plugins, fields["insert"], target)
	case target != nil:
		target.set(fields)
	}
}

func (r *reader) insert(plugins *patchedPlugins, list *yamldoc.Node, group *harnessPlugin) {
	if !yamldoc.IsList(list) {
		return
	}
	for _, item := range r.Items(list, "insert") {
		fields := r.patchFields(item)
		plugin := &harnessPlugin{stockID: stockIDs[plainText(fields["name"])], group: group}
		plugins.add(plainText(fields["id"]), plugin).set(fields)
		if yamldoc.Is(fields["group"], "true") {
			r.insert(plugins, fields["config"], plugin)
		}
	}
}

// patchFields reads one item. Keys that the harness would ignore are refused only if they are plainly a policy.
func (r *reader) patchFields(item *yamldoc.Node) map[string]*yamldoc.Node {
	fields := map[string]*yamldoc.Node{}
	for _, entry := range r.Entries(item, "each item of a patch file") {
		switch entry.Key {
		case "retry":
			r.Errorf(entry.At, `retry belongs under the config of the item "id: %s"; move it there`, pluginID)
		case "providers", "retryPolicy":
			r.Errorf(entry.At, "%s belongs under the item's config; indent it", entry.Key)
		}
		fields[entry.Key] = entry.Value
	}
	return fields
}

// pluginSections returns the sections of a policy in our plugin's config, whose other keys the plugin checks.
func (r *reader) pluginSections(config *yamldoc.Node) map[string]*yamldoc.Node {
	if yamldoc.IsNull(config) {
		return nil
	}
	sections := map[string]*yamldoc.Node{}
	for _, entry := range r.Entries(config, pluginID) {
		switch {
		case slices.Contains(topKeys, entry.Key):
			sections[entry.Key] = entry.Value
		case slices.Contains(retryKeys, entry.Key):
			r.Errorf(entry.At, "%s belongs under retry; indent it", entry.Key)
		case sameWord(entry.Key, "retry") || holdsAny(entry.Value, []string{"errorPolicies", "contextPolicies"}):
			r.UnknownKey(entry, pluginID, []string{"retry"})
		}
	}
	return sections
}

func (p *harnessPlugin) set(fields map[string]*yamldoc.Node) {
	if config := fields["config"]; config != nil {
		p.config = config
	}
	// An expression, which only the harness can evaluate, counts as enabled.
	if disabled := fields["disabled"]; disabled != nil {
		p.disabled = yamldoc.Is(disabled, "true")
	}
}

func (ps *patchedPlugins) add(id string, plugin *harnessPlugin) *harnessPlugin {
	ps.all = append(ps.all, plugin)
	ps.byID[id] = plugin
	return plugin
}

// configs returns the config of each enabled plugin of one package.
func (ps *patchedPlugins) configs(stockID string) []*yamldoc.Node {
	var configs []*yamldoc.Node
	for _, plugin := range ps.all {
		if plugin.stockID == stockID && plugin.config != nil && plugin.enabled() {
			configs = append(configs, plugin.config)
		}
	}
	return configs
}

// plainText returns a value's text, or "" if it has none. Any mistake in it is the harness's to report.
func plainText(n *yamldoc.Node) string {
	text, _ := new(yamldoc.Doc).Text(n, "")
	return text
}
