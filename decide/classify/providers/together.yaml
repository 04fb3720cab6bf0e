name: together
aliases: [together_ai, togetherai]
sources:
  - together 3.7.0, _client.py
  - error bodies quoted in public bug reports
hosts: [api.together.ai, api.together.xyz]
codeFields: [error.type]
codes:
  credit_limit: {kind: rate-limit, ambiguous: true, means: "a limit for a minute on a 429, and no credit on a 402"}
