# The built-in policy.
retry:
  base:
    maxRetries: 8
    baseDelayMs: 1000
    maxDelayMs: 120000
    maxSpreadMs: 60000
  contextMatch: any
  errorPolicies:
    - name: builtin-rate-limit
      match: {classes: [rate_limit], transient: true}
      policy: {delaysMs: [2000, 10000, 20000, 30000], jitterRatio: 0.5}
    - name: builtin-timeout
      match: {classes: [timeout], transient: true}
      policy: {maxRetries: 2}
    - name: builtin-server
      match: {transient: true}
      policy: {maxRetries: 5, delaysMs: [2000, 8000, 16000, 30000], jitterRatio: 0.5}
