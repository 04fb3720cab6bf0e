package policy

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func readDoc(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile("../../docs/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestManualHasEverySettingAndItsDefault(t *testing.T) {
	manual := readDoc(t, "policy.md")
	for _, key := range settingKeys {
		// A row starts with one setting or two, and its next cell is the default.
		pattern := "(?m)^\\| (?:`\\w+`, )?`" + key.name + "`(?:, `\\w+`)? \\|([^|]*)\\|"
		row := regexp.MustCompile(pattern).FindStringSubmatch(manual)
		value, origin := key.get(&defaults)
		switch {
		case row == nil:
			t.Errorf("docs/policy.md has no row for %s", key.name)
		case origin.IsSet() && !hasWord(row[1], show(value)):
			t.Errorf("the default of %s is %s, but docs/policy.md says%s", key.name, show(value), row[1])
		}
	}
}

func TestSchemaStatesTrueDefaults(t *testing.T) {
	properties := gjson.Get(readDoc(t, "policy.schema.json"), "definitions.settings.properties")
	for _, setting := range defaults.List() {
		_, stated, found := strings.Cut(properties.Get(setting.Name+".description").Str, "Default ")
		if found && !hasWord(stated, setting.Value) {
			t.Errorf("the default of %s is %s, but the schema says %s", setting.Name, setting.Value, stated)
		}
	}
}

func hasWord(text, word string) bool {
	return regexp.MustCompile(`\b` + regexp.QuoteMeta(word) + `\b`).MatchString(text)
}

func TestManualsPoliciesLoad(t *testing.T) {
	blocks := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(readDoc(t, "policy.md"), -1)
	if len(blocks) == 0 {
		t.Fatal("docs/policy.md has no examples")
	}
	for _, block := range blocks {
		mustRead(t, block[1])
	}
}
