# A known provider's hosts answer to its name.
policy:
  retry:
    base: {maxRetries: 3, baseDelayMs: 100, maxDelayMs: 60000}
    errorPolicies:
      - {name: by-glob, match: {providers: ["anthro*c"], models: [m]}}
      - {name: by-name, match: {providers: [anthropic]}}
      - {name: by-host, match: {providers: [api.openai.com]}}
cases:
  - {id: the-name, request: {status: 503, provider: anthropic}, want: {group: by-name}}
  - {id: its-host, request: {status: 503, provider: api.anthropic.com}, want: {group: by-name}}
  - {id: in-any-case, request: {status: 503, provider: API.Anthropic.com}, want: {group: by-name}}
  - {id: a-glob-fits-the-name, request: {status: 503, provider: api.anthropic.com, model: m}, want: {group: by-glob}}
  - {id: a-listed-host-still-matches, request: {status: 503, provider: api.openai.com}, want: {group: by-host}}
  - {id: a-name-does-not-stand-for-a-host, request: {status: 503, provider: openai}, want: {group: base}}
  - {id: a-lookalike, request: {status: 503, provider: api.anthropic.com.example}, want: {group: base}}
  - {id: a-host-that-holds-the-name, request: {status: 503, provider: anthropic.example}, want: {group: base}}
