package policy

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// schemaCheck compares docs/policy.schema.json with the reader, by giving the reader
// each key, word and bound that the schema has, and one that it has not.
type schemaCheck struct {
	*testing.T
	root gjson.Result
}

func TestSchemaAgreesWithReader(t *testing.T) {
	text, err := os.ReadFile("../../docs/policy.schema.json")
	if err != nil || !gjson.ValidBytes(text) {
		t.Fatal("the schema is missing or not JSON:", err)
	}
	c := schemaCheck{t, gjson.ParseBytes(text)}
	const retryPolicy = "definitions.provider.properties.retryPolicy"
	for path, file := range map[string]string{
		"properties.retry":     `retry: {contextPolicies: {k: g}, %s}`,
		"properties.metrics":   `{retry: {extends: builtin}, metrics: {%s}}`,
		"definitions.group":    `retry: {errorPolicies: [{name: g, match: {any: true}, %s}]}`,
		"definitions.match":    `retry: {errorPolicies: [{name: g, match: {%s}}]}`,
		"definitions.settings": `retry: {errorPolicies: [{name: g, match: {any: true}, policy: {%s}}]}`,

		retryPolicy:                         `llm-deepseek: {retryPolicy: {%s}}`,
		retryPolicy + ".properties.backoff": `llm-deepseek: {retryPolicy: {backoff: {%s}}}`,
	} {
		properties := c.root.Get(path + ".properties")
		c.sameChoices(path, properties.Get("@keys"), fmt.Sprintf(file, "zzzzzzzzzz: 1"))
		for key, schema := range properties.ForEach {
			c.value(schema, fmt.Sprintf(file, key.Str+": %v"))
		}
	}
}

// sameChoices compares choices with those that the reader offers for the mistake in file.
func (c schemaCheck) sameChoices(what string, choices gjson.Result, file string) {
	_, err := Read("p", []byte(file))
	_, offered, _ := strings.Cut(fmt.Sprint(err), "use one of ")
	offered, _, _ = strings.Cut(offered, "\n")
	want := strings.Split(offered, ", ")
	var got []string
	for _, choice := range choices.Array() {
		got = append(got, choice.Str)
	}
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		c.Errorf("%s: the schema has %v, but the reader takes %v", what, got, want)
	}
}

func (c schemaCheck) value(schema gjson.Result, file string) {
	reads := func(want bool, value any) {
		text := fmt.Sprintf(file, value)
		if _, err := Read("p", []byte(text)); (err == nil) != want {
			c.Errorf("%s: valid by the schema: %t, but the reader gives %v", text, want, err)
		}
	}
	switch choices := schema.Get("enum"); {
	case schema.Get(`\$ref`).Exists():
		c.value(c.root.Get("definitions."+strings.TrimPrefix(schema.Get(`\$ref`).Str, "#/definitions/")), file)
	case len(choices.Array()) == 1:
		reads(true, choices.Array()[0].Str)
	case choices.Exists():
		c.sameChoices(file, choices, fmt.Sprintf(file, "zzzzzzzzzz"))
	case schema.Get("minimum").Exists():
		minimum, maximum := schema.Get("minimum").Int(), schema.Get("maximum").Int()
		reads(true, minimum)
		reads(true, fmt.Sprintf(`"%d"`, maximum))
		reads(false, minimum-1)
		reads(false, maximum+1)
		reads(schema.Get("type.0").Str == "number", float64(minimum)+0.5)
	case schema.Get("type").Str == "boolean":
		reads(true, false)
		reads(false, 7)
	}
	for _, part := range slices.Concat(schema.Get("anyOf").Array(), schema.Get("allOf").Array()) {
		c.value(part, file)
	}
}
