package policy

import (
	"slices"
	"strings"
	"testing"
)

const (
	harnessSettings = `
retry:
  base: {maxRetries: 6, baseDelayMs: 1000, maxDelayMs: 30000}
llm-pi-ai:
  providers:
    acme: {retryPolicy: {maxRetries: 4}}
    plain: {api: openai-completions}
llm-deepseek: {retryPolicy: {mode: always}}
`
	piPatch       = "- {id: llm-pi-ai, config: {providers: {acme: {retryPolicy: {maxRetries: 4}}, plain: {}}}}\n"
	deepSeekPatch = "- {id: llm-deepseek, config: {retryPolicy: {mode: always}}}\n"
	pluginPatch   = `
- id: retry-decider
  config:
    token: !!js process.env.TOKEN
    retry: {base: {maxRetries: 6, baseDelayMs: 1000, maxDelayMs: 30000}}
`
)

func readPatch(t *testing.T, text string) *File {
	t.Helper()
	file, err := Read("cordis.patch.yml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestPatchFileHasTheVersionOfItsSettings(t *testing.T) {
	others := "- {id: sessions, config: {root: !!js \"dshHomePath('sessions')\"}}\n- {id: hmr, disabled: true}\n"
	patch := readPatch(t, deepSeekPatch+others+piPatch+pluginPatch)
	settings := readPatch(t, harnessSettings)
	if patch.Version() != settings.Version() {
		t.Errorf("the patch has version %s, and the settings %s", patch.Version(), settings.Version())
	}
	want := []string{"acme", "plain", "deepseek-official", "deepseek-account"}
	if !slices.Equal(patch.Providers, want) || !slices.Equal(settings.Providers, want) {
		t.Errorf("the providers are %v and %v, want %v", patch.Providers, settings.Providers, want)
	}
}

func TestPatchesApplyAsInTheHarness(t *testing.T) {
	const (
		second = `{id: second, name: "@deepseek-ai/dsh-llm-pi-ai", config: {providers: {b: {retryPolicy: {}}}}}`
		group  = "- insert: [{id: g, group: true, config: [" + second + "]}]\n"
		off    = "- {id: llm-pi-ai, disabled: true}\n"
	)
	tests := []struct{ name, patch, want string }{
		{"a new profile", "# Your patches.\n[]\n", ""},
		{"no adapter", "- {id: hmr, disabled: true}\n", ""},
		{"an empty config", "- {id: llm-pi-ai, config: }\n- {id: retry-decider, config: }\n", ""},
		{"the account", "- {id: llm-deepseek-account, config: {retryPolicy: {}}}\n", "deepseek-account"},
		{"a later config", piPatch + "- {id: llm-pi-ai, config: {providers: {c: {retryPolicy: {}}}}}\n", "c"},
		{"a later item with no config", piPatch + "- {id: llm-pi-ai, inject: [x]}\n", "acme"},
		{"disabled", piPatch + off, ""},
		{"enabled again", off + piPatch + "- {id: llm-pi-ai, disabled: false}\n", "acme"},
		{"disabled by an expression", piPatch + "- {id: llm-pi-ai, disabled: !!js process.env.CI}\n", "acme"},
		{"an inserted adapter", piPatch + "- insert: [" + second + "]\n", "acme b"},
		{"an inserted adapter, patched", "- insert: [" + second + "]\n- {id: second, config: {}}\n", ""},
		{"another package", "- insert: [{id: x, name: x, config: {providers: {b: {retryPolicy: {}}}}}]\n", ""},
		{"a group", group, "b"},
		{"a disabled group", group + "- {id: g, disabled: true}\n", ""},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var names []string
			for _, group := range readPatch(t, test.patch).Groups {
				if group.Source == Translated && !group.Continues {
					names = append(names, group.Name)
				}
			}
			if got := strings.Join(names, " "); got != test.want {
				t.Errorf("the providers with a retryPolicy are %q, want %q", got, test.want)
			}
		})
	}
}

func TestPatchFileMistakes(t *testing.T) {
	tests := []struct{ patch, want string }{
		{"[]", "1:1: the file has no policy"},
		{piPatch + "- retry: {extends: builtin}", "2:3: retry belongs under the config of the item"},
		{"- {id: llm-deepseek, retryPolicy: {}}", "1:22: retryPolicy belongs under the item's config"},
		{"- {id: retry-decider, config: {errorPolicies: []}}", "1:32: errorPolicies belongs under retry"},
		{"- {id: retry-decider, config: {rerty: {errorPolicies: []}}}", `1:32: unknown key "rerty"`},
		{"- {id: retry-decider, config: {retry: {bsae: {}}}}", `1:40: unknown key "bsae" in retry`},
		{"- {id: llm-deepseek, config: {retryPolicy: {maxRetries: !!js secret}}}", "1:57: maxRetries"},
		{piPatch + "- secret", "2:3: each item of a patch file must be a mapping"},
	}
	for _, test := range tests {
		_, err := Read("p.yaml", []byte(test.patch))
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %q", test.patch, err, test.want)
		}
	}
}

func FuzzPatchFile(f *testing.F) {
	f.Add(piPatch + deepSeekPatch + pluginPatch)
	f.Add("- insert: [&g {id: g, group: true, config: [{id: g}]}]\n- {id: g, insert: [*g]}\n")
	f.Fuzz(func(t *testing.T, text string) {
		file, err := Read("cordis.patch.yml", []byte(text))
		if err != nil {
			return
		}
		if again := readPatch(t, text); again.Version() != file.Version() {
			t.Errorf("two reads have the versions %s and %s", file.Version(), again.Version())
		}
	})
}
