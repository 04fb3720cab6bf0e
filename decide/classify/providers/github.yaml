# GitHub Copilot and GitHub Models.
name: github
aliases: [copilot, github-copilot, github_copilot, github-models]
sources:
  - error bodies quoted in public bug reports
hosts: ["*.githubcopilot.com", models.github.ai]
codeFields: [error.code]
codes:
  quota_exceeded: {kind: usage-cap, status: 402, means: the month's premium requests are spent}
  model_not_available_for_integrator:
    kind: passing-fault
    status: 400
    ambiguous: true
    means: the model is not offered to this client, or has not reached this replica yet
