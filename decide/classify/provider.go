package classify

import "strings"

var anthropicNames, openAINames = []string{"anthropic"}, []string{"openai"}

// ProviderNames returns the name and the aliases of the known provider that has this
// lower-case host or name, or nil. The caller must not change the result.
func ProviderNames(hostOrName string) []string {
	switch {
	case hostOrName == "anthropic", strings.HasSuffix(hostOrName, ".anthropic.com"):
		return anthropicNames
	case hostOrName == "openai", strings.HasSuffix(hostOrName, ".openai.com"):
		return openAINames
	}
	return nil
}
