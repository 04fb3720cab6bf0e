# xAI. Most of its codes only repeat the status.
name: xai
aliases: [grok, x-ai]
sources:
  - error bodies quoted in public bug reports and client code
hosts: [api.x.ai, "*.api.x.ai"]
envelopes:
  - {field: code, codes: true}
  - {field: error.code, codes: true}
codeFields: [error.code, code]
codes:
  "personal-team-blocked:spending-limit": {kind: no-credit, status: 403, means: the team has no credit or subscription}
  "subscription:free-usage-exhausted": {kind: usage-cap, status: 429, means: the free allowance for 24 hours is spent}
examples:
  - status: 429
    body: '{"code":"subscription:free-usage-exhausted","error":"Not now."}'
    kind: usage-cap
