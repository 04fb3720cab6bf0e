# With a history, each group counts its own failures, and a total bounds the call.
own: &own
  retry:
    base: {maxRetries: 6, baseDelayMs: 100, maxDelayMs: 60000, delayStrategy: exponential}
    errorPolicies:
      - {name: limit, match: {classes: [rate_limit]}, policy: {maxRetries: 4}}
      - {name: slow, match: {classes: [timeout]}, policy: {maxRetries: 2, delaysMs: [7, 70]}}
      - {name: strict, match: {statusCodes: [502]}, policy: {maxRetries: 2, countAllAttempts: true}}
      - {name: few, policy: {maxRetries: 3}}
      - {name: gentle, policy: {delaysMs: [5, 50, 500]}}
    contextPolicies: {few: few, gentle: gentle}
baseless: &baseless
  retry:
    errorPolicies:
      - {name: plain, match: {statusCodes: [502]}}
      - {name: patient, match: {statusCodes: [503]}, policy: {maxRetries: 100}}
harness: &harness
  llm-deepseek: {retryPolicy: {maxRetries: 3, backoff: {initialDelayMs: 100, jitterRatio: 0}}}
failures:
  - &limit {status: 429}
  - &timeout {error: Request timed out.}
  - &fault {status: 500}
policy: *own
cases:
  - id: a-timeout-after-three-limits-is-timeout-number-1
    series:
      - {request: *limit, times: 3}
      - {request: *timeout, want: {delayMs: 7, maxRetries: 5, message: retry 4 of 5}}
      - {request: *timeout, want: {delayMs: 70}}
      - {request: *timeout, want: {reason: retries_exhausted, message: maxRetries is 2 in group slow}}
  - id: a-group-goes-on-where-it-left-off
    series:
      - {request: *limit, want: {delayMs: 100}}
      - {request: *timeout, want: {delayMs: 7}}
      - {request: *limit, want: {delayMs: 200}}
      - {request: *fault, want: {delayMs: 100, group: base}}
      - {request: *limit, want: {delayMs: 400}}
  - id: a-groups-first-failure-waits-exactly-the-hint
    series:
      - {request: *fault, times: 3}
      - {request: {<<: *limit, retryAfter: 20ms}, want: {delayMs: 20, reason: server_hint}}
  - id: base-counts-every-attempt
    series:
      - {request: *limit, times: 4}
      - {request: *fault, times: 2, want: {maxRetries: 6}}
      - request: *timeout
        want: {reason: retries_exhausted, message: "maxRetries is 6 in base, for all of a call's failures"}
  - id: a-context-counts-every-attempt
    request: {context: {few: "true"}}
    series:
      - {request: *limit, times: 2}
      - {request: *timeout, want: {action: retry, maxRetries: 3}}
      - {request: *fault, want: {reason: retries_exhausted, message: maxRetries is 3 in group few}}
  - id: a-context-with-no-count-leaves-each-group-its-own
    request: {context: {gentle: "true"}}
    series:
      - {request: *limit, times: 3}
      - {request: *timeout, want: {delayMs: 5, group: gentle}}
  - id: count-all-attempts
    series:
      - {request: *limit}
      - {request: {status: 502}, want: {delayMs: 200}}
      - {request: {status: 502}, want: {reason: retries_exhausted}}
  - id: a-retry-policy-counts-every-attempt
    policy: *harness
    request: {provider: deepseek-official}
    series:
      - {request: *limit, times: 2}
      - {request: *timeout, want: {delayMs: 400}}
      - {request: *fault, want: {reason: retries_exhausted}}

  - id: with-none-the-attempt-counts
    request: {<<: *timeout, attempt: 3}
    want: {reason: retries_exhausted}
  - id: a-garbled-one-is-none
    request: {<<: *timeout, attempt: 3, history: "?? not a history"}
    want: {reason: retries_exhausted}
  - id: uncovered-attempts-count-towards-no-group
    request: {<<: *timeout, attempt: 5, history: start}
    series:
      - {want: {delayMs: 7}}
      - {want: {delayMs: 70}}
      - {want: {action: fail}}
  - id: uncovered-attempts-count-towards-the-total
    request: {<<: *timeout, attempt: 7, history: start}
    want: {reason: retries_exhausted}

  - id: a-group-with-no-count-has-8
    policy: *baseless
    series:
      - {request: *limit, times: 3}
      - {request: {status: 502}, times: 8, want: {group: plain, maxRetries: 11}}
      - {request: {status: 502}, want: {reason: retries_exhausted}}
  - id: a-group-may-ask-for-more-than-the-built-in-total
    policy: *baseless
    series:
      - {request: {status: 503}, times: 100}
      - {request: {status: 503}, want: {reason: retries_exhausted}}
  - id: built-in-timeouts-after-limits
    policy: builtin
    series:
      - {request: *limit, times: 3}
      - {request: *timeout, times: 2, want: {group: builtin-timeout}}
      - {request: *timeout, want: {reason: retries_exhausted}}
