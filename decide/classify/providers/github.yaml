# GitHub Copilot and GitHub Models.
name: github
aliases: [copilot, github-copilot, github_copilot, github-models]
sources:
  - error bodies quoted in public bug reports
hosts: ["*.githubcopilot.com", models.github.ai]
envelopes:
  - {header: x-github-request-id}
codeFields: [error.code]
codes:
  quota_exceeded: {kind: usage-cap, status: 402, means: the month's premium requests are spent}
