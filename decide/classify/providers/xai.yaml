# xAI. Its codes only repeat the status.
name: xai
aliases: [grok, x-ai]
sources:
  - error bodies quoted in public bug reports
hosts: [api.x.ai, "*.api.x.ai"]
