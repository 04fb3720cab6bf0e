package main

import (
	"fmt"
	"runtime"
	"strings"
)

// agent is a coding agent, set up as docs/proxy.md says, with a dummy key and no telemetry.
type agent struct {
	name    string
	program string // below node_modules
	args    []string
	env     []string
	// files are the agent's settings, by their paths in its home folder.
	files map[string]string
}

const prompt = "Greet me."

// agentsFor returns the agents, set to call baseURL.
func agentsFor(baseURL string) []agent {
	return []agent{{
		name:    "Codex",
		program: ".bin/codex",
		args:    []string{"exec", "--skip-git-repo-check", prompt},
		env:     []string{"OPENAI_API_KEY=dummy"},
		files:   map[string]string{".codex/config.toml": fmt.Sprintf(codexConfig, baseURL)},
	}, {
		name:    "opencode",
		program: "opencode-linux-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1) + "/bin/opencode",
		args:    []string{"run", "--model", "anthropic/claude-sonnet-4-5", "--title", "test", prompt},
		env: []string{
			"ANTHROPIC_API_KEY=dummy", "OPENCODE_DISABLE_MODELS_FETCH=true", "OPENCODE_DISABLE_DEFAULT_PLUGINS=true",
			"OPENCODE_DISABLE_LSP_DOWNLOAD=true", "npm_config_offline=true",
		},
		files: map[string]string{".config/opencode/opencode.json": fmt.Sprintf(opencodeConfig, baseURL)},
	}, {
		name:    "gemini-cli",
		program: ".bin/gemini",
		args:    []string{"--model", "gemini-2.5-flash", "--prompt", prompt},
		env: []string{
			"GEMINI_API_KEY=dummy", "GOOGLE_GEMINI_BASE_URL=" + baseURL, "GEMINI_CLI_TRUST_WORKSPACE=true",
			"NO_GCE_CHECK=true",
		},
		files: map[string]string{".gemini/settings.json": geminiSettings},
	}}
}

const codexConfig = `
model = "gpt-5"
model_provider = "decider"
check_for_update_on_startup = false
analytics = {enabled = false}
feedback = {enabled = false}
features = {plugins = false}

[model_providers.decider]
name = "decider"
base_url = "%s/v1"
env_key = "OPENAI_API_KEY"
`

const opencodeConfig = `{
  "provider": {"anthropic": {"options": {"baseURL": "%s/v1"}}},
  "autoupdate": false,
  "share": "disabled"
}`

const geminiSettings = `{
  "security": {"auth": {"selectedType": "gemini-api-key"}},
  "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
  "privacy": {"usageStatisticsEnabled": false},
  "telemetry": {"enabled": false}
}`
