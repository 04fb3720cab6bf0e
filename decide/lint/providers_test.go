package lint_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/retry-decider/decider/decide/lint"
	"github.com/retry-decider/decider/decide/policy"
)

func TestProvidersThatTheFileDoesNotSetUp(t *testing.T) {
	const (
		retry    = "retry: {errorPolicies: [{name: a, match: {providers: [%s]}}]}"
		settings = retry + "\nllm-pi-ai: {providers: {My-Flash: {}, api.anthropic.com: {}}}"
		plugin   = "- {id: retry-decider, config: {" + retry + "}}\n"
		patch    = plugin + "- {id: llm-pi-ai, config: {providers: {mine: {}}}}"
	)
	tests := []struct{ file, entries, want string }{
		{settings, `my-flash, "my-*", anthropic, deepseek-official, deepseek-account`, ""},
		{settings, "my-flsh", `did you mean "My-Flash"?`},
		{settings, "my-flash, sensenova", `"sensenova" under providers`},
		{patch, "sensenova", `use one of "mine", "deepseek-official", "deepseek-account"`},
		{patch, "mine", ""},
		{plugin, "sensenova", ""},
		{retry, "sensenova", ""},
	}
	for _, test := range tests {
		text := fmt.Sprintf(test.file, test.entries)
		file, err := policy.Read("test.yaml", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		got := ""
		for _, warning := range lint.Check(file, time.Time{}) {
			if strings.Contains(warning.Message, "names none") {
				got += warning.Message
			}
		}
		if (got == "") != (test.want == "") || !strings.Contains(got, test.want) {
			t.Errorf("%s\ngot %q, want %q", text, got, test.want)
		}
	}
}
