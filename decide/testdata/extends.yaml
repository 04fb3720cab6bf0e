# How a file relates to the built-in policy, and DeepSeek Harness settings.
alone: &alone
  retry: {base: &base {maxRetries: 3, baseDelayMs: 100, maxDelayMs: 4000}}
extending: &extending
  retry: {base: *base, extends: builtin}
baseless: &baseless
  retry:
    errorPolicies: [{name: night, match: {models: [night]}, policy: {maxRetries: 50, maxDelayMs: 7200000}}]
harness: &harness
  llm-deepseek: {retryPolicy: {mode: normal, maxRetries: 1, backoff: {initialDelayMs: 99.6, jitterRatio: 0, maxDelayMs: null}}}
  llm-pi-ai:
    providers:
      plain: {apiKeyEnv: KEY}
      empty:
      forever: {retryPolicy: {mode: always, maxRetries: 1}}
      listed: {retryPolicy: {mode: normal, retryableCodes: [SERVER, AUTH, HTTP_404, STREAM_CLOSED]}}
      usual: {retryPolicy: {mode: normal}}
  retry:
    errorPolicies: [{name: mine, match: {models: [mine]}}]
cases:
  - {id: base-stands-alone, policy: *alone, request: {status: 429}, want: {group: base, maxRetries: 3}}
  - {id: extends-under-the-ceiling, policy: *extending, request: {status: 429, attempt: 3}, want: {group: builtin-rate-limit, maxRetries: 3, delayMs: [1600, 4000]}}
  - {id: no-base-no-ceiling, policy: *baseless, request: {status: 429, model: night, retryAfter: "3600"}, want: {delayMs: 3600000, maxRetries: 50}}
  - {id: no-base-extends, policy: *baseless, request: {status: 429, retryAfter: "3600"}, want: {group: builtin-rate-limit, reason: hint_too_long}}

  - {id: deepseek, policy: *harness, request: {status: 500, provider: deepseek-official}, want: {group: deepseek-official, delayMs: 100, maxRetries: 1}}
  - {id: no-retry-policy, policy: *harness, request: {status: 429, provider: plain}, want: {group: builtin-rate-limit}}
  - {id: retry-goes-first, policy: *harness, request: {status: 500, provider: usual, model: mine}, want: {group: mine}}
  - {id: defaults, policy: *harness, request: {status: 503, provider: usual, attempt: 3}, want: {group: usual, delayMs: [1800, 2200], maxRetries: 5}}
  - {id: no-contention, policy: *harness, request: {status: 503, provider: usual, waiting: 50, recentAttempts: 50, recentFailures: 50}, want: {delayMs: [450, 550]}}
  - {id: transient-only, policy: *harness, request: {error: "x509: certificate signed by unknown authority", provider: usual}, want: {reason: not_retryable}}
  - {id: long-hint-fails, policy: *harness, request: {status: 429, provider: usual, retryAfter: "11"}, want: {reason: hint_too_long}}
  - {id: hint-of-hours, policy: *harness, request: {status: 429, provider: usual, body: Too many requests, retryAfter: "7200"}, want: {reason: hint_too_long}}
  - {id: always, policy: *harness, request: {status: 400, provider: forever, attempt: 99, retryAfter: "11"}, want: {delayMs: [9000, 10000], maxRetries: unlimited}}
  - {id: listed-class, policy: *harness, request: {status: 401, provider: listed}, want: {action: retry}}
  - {id: listed-status, policy: *harness, request: {status: 404, provider: listed}, want: {action: retry}}
  - {id: listed-code, policy: *harness, request: {body: {error: {code: STREAM_CLOSED}}, provider: listed}, want: {action: retry}}
  - {id: listed-code-of-another-class, policy: *harness, request: {status: 504, body: {error: {code: SERVER}}, provider: listed}, want: {action: retry}}
  - {id: not-listed, policy: *harness, request: {status: 429, provider: listed}, want: {reason: not_retryable, group: listed, message: retryableCodes}}
  - {id: settings-with-no-provider, policy: {agent-default-model: {model: m}, llm-retry: {}}, request: {status: 429}, want: {group: builtin-rate-limit}}
