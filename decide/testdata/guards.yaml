# The guards and their order: each case lifts the cause that the one before it failed on.
policy:
  retry:
    base: {maxRetries: 2, baseDelayMs: 100, maxDelayMs: 5000, delayStrategy: fixed, budgetRatio: 0.5}
    errorPolicies:
      - {name: resume, match: {providers: [resume]}, policy: {resumeFromLastToken: true}}
      - {name: restart, match: {providers: [restart]}, policy: {restartStream: true}}
      - {name: more, match: {providers: [more]}, policy: {maxRetries: unlimited}}
late: &late {status: 503, remainingMs: 10}
long: &long {<<: *late, retryAfter: "6"}
spent: &spent {<<: *long, recentAttempts: 10, recentFailures: 6}
tired: &tired {<<: *spent, attempt: 3}
unsafe: &unsafe {<<: *tired, outputStarted: true}
open: &open {<<: *unsafe, circuitOpen: true}
cases:
  - {id: not-retryable, request: {<<: *open, status: 401}, want: {reason: not_retryable}}
  - {id: circuit, request: *open, want: {reason: circuit_open, message: circuit_open}}
  - {id: unsafe, request: *unsafe, want: {reason: unsafe_replay, advice: check_effects, message: restartStream}}
  - {id: exhausted, request: *tired, want: {reason: retries_exhausted, maxRetries: 2, message: maxRetries is 2}}
  - {id: budget, request: *spent, want: {reason: budget, message: budgetRatio}}
  - {id: hint, request: *long, want: {reason: hint_too_long}}
  - {id: deadline, request: *late, want: {reason: deadline, delayMs: 0}}
  - {id: last-retry, request: {status: 503, attempt: 2}, want: {action: retry, advice: none}}
  - {id: unlimited-is-clamped, request: {status: 503, provider: more, attempt: 3}, want: {reason: retries_exhausted, maxRetries: 2}}

  - {id: budget-at-the-ratio, request: {status: 503, recentAttempts: 10, recentFailures: 5}, want: {action: retry}}
  - {id: budget-needs-a-sample, request: {status: 503, recentAttempts: 9, recentFailures: 9}, want: {action: retry}}

  - {id: resume, request: {status: 503, provider: resume, outputStarted: true}, want: {action: retry, resume: true}}
  - {id: nothing-to-resume, request: {status: 503, provider: resume}, want: {action: retry, resume: false}}
  - {id: no-resume-on-a-fail, request: {status: 503, provider: resume, outputStarted: true, attempt: 3}, want: {action: fail, resume: false}}
  - {id: restart, request: {status: 503, provider: restart, outputStarted: true}, want: {action: retry, resume: false}}

  - {id: effect-5xx, request: {status: 503, nonIdempotent: true}, want: {reason: unsafe_replay, message: non_idempotent}}
  - {id: effect-408, request: {status: 408, nonIdempotent: true}, want: {reason: unsafe_replay}}
  - {id: effect-reset, request: {error: "read: connection reset by peer", nonIdempotent: true}, want: {reason: unsafe_replay}}
  - {id: effect-after-output, request: {status: 429, provider: restart, outputStarted: true, nonIdempotent: true}, want: {reason: unsafe_replay}}
  - {id: no-effect-429, request: {status: 429, nonIdempotent: true}, want: {action: retry}}
  - {id: no-effect-refused, request: {error: "dial tcp 192.0.2.1:443: connect: connection refused", nonIdempotent: true}, want: {action: retry}}
