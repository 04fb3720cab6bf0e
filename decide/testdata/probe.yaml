# The built-in policy retries an uncertain failure once. match.uncertain selects on such failures.
patient: &patient
  retry:
    errorPolicies: [{name: patient, policy: {maxRetries: 20}}]
    contextPolicies: {patient: patient}
own: &own
  retry:
    base: {maxRetries: 5, baseDelayMs: 100, maxDelayMs: 60000}
selecting: &selecting
  retry:
    errorPolicies:
      - {name: sure, match: {uncertain: false}}
      - {name: unsure, match: {uncertain: true}, policy: {maxRetries: 3}}
odd: &odd {error: the flux capacitor sulks}
cases:
  - id: one-quick-retry-and-then-a-fail
    request: *odd
    series:
      - want: {action: retry, uncertain: true, group: builtin-probe, delayMs: [1, 2000], message: to see whether}
      - want: {reason: retries_exhausted, advice: inspect_error, message: the failure came back}
  - id: an-unknown-error-inside-a-200
    request: {status: 200, body: {error: {message: the flux capacitor sulks}}}
    series:
      - want: {action: retry, group: builtin-probe}
      - want: {action: fail}
  - id: a-probe-late-in-a-call
    series:
      - {request: {status: 429}, times: 3}
      - {request: *odd, want: {action: retry, group: builtin-probe}}
      - {request: {status: 429}, want: {action: retry, group: builtin-rate-limit}}
  - id: a-status-that-sdks-retry-keeps-its-schedule
    series:
      - {request: {status: 500, body: the flux capacitor sulks}, times: 3, want: {group: builtin-server}}
      - {request: {status: 409, body: the flux capacitor sulks}, times: 2, want: {action: retry}}
      - {request: {status: 408, body: the flux capacitor sulks}, times: 2, want: {action: retry}}
      - {request: {status: 429, body: the flux capacitor sulks}, times: 3, want: {action: retry}}
  - {id: a-sure-refusal-is-not-probed, request: {status: 401}, want: {reason: not_retryable, uncertain: false}}
  - {id: a-cancellation-is-not-probed, request: {error: context canceled}, want: {reason: not_retryable}}
  - {id: no-probe-that-repeats-work, request: {<<: *odd, nonIdempotent: true}, want: {reason: unsafe_replay}}
  - {id: no-probe-after-output, request: {<<: *odd, outputStarted: true}, want: {reason: unsafe_replay}}
  - {id: a-probe-closes-no-line, request: {<<: *odd, retryAfter: "1", line: {}}, want: {closeLine: false}}
  - id: a-patient-context-adds-no-probes
    policy: *patient
    request: {<<: *odd, context: {patient: "true"}}
    series:
      - want: {action: retry}
      - want: {reason: retries_exhausted}
  - {id: a-policy-with-its-own-base-has-no-probe, policy: *own, request: *odd, want: {reason: not_retryable}}

  - {id: uncertain-true, policy: *selecting, request: *odd, want: {group: unsure, maxRetries: 3}}
  - {id: uncertain-false, policy: *selecting, request: {status: 429}, want: {group: sure}}
  - {id: uncertain-false-leaves-out-permanent-failures, policy: *selecting, request: {status: 401}, want: {group: base}}
