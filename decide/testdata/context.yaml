# Context policies, and what each layer inherits.
policy:
  retry:
    base: {maxRetries: 6, baseDelayMs: 100, maxDelayMs: 50000}
    errorPolicies:
      - {name: list, match: {statusCodes: [502]}, policy: {delaysMs: [111, 222]}}
      - {name: wild, match: {statusCodes: [503]}, policy: {delayStrategy: exponential, baseDelayMs: 300, delayMultiplier: 5, jitterRatio: 1, spreadPerWaiterMs: 900}}
      - {name: off, match: {statusCodes: [507]}, policy: {action: fail}}
      - {name: very-high-speed, policy: {delayStrategy: exponential}}
      - {name: slow, policy: {baseDelayMs: 1000, jitterRatio: 0}}
      - {name: once, policy: {maxRetries: 1}}
      - {name: never, policy: {maxRetries: 0}}
      - {name: many, policy: {maxRetries: 99}}
      - {name: stream, policy: {resumeFromLastToken: true, maxRetries: 2}}
    contextPolicies:
      family: missing
      speed: very-high-speed
      tier: {Free: never, paid: once, gold: many, calm: slow, lost: missing}
      isStreaming: stream
cases:
  - {id: value-true, request: {status: 500, context: {speed: "TRUE"}}, want: {group: very-high-speed}}
  - {id: value-is-the-name, request: {status: 500, context: {speed: very-high-speed}}, want: {group: very-high-speed}}
  - {id: value-starts-the-name, request: {status: 500, context: {speed: Very-High}}, want: {group: very-high-speed}}
  - {id: value-needs-a-dash, request: {status: 500, context: {speed: ver}}, want: {group: base}}
  - {id: value-empty, request: {status: 500, context: {speed: ""}}, want: {group: base}}
  - {id: map-ignores-case, request: {status: 500, context: {tier: fREE}}, want: {group: never, reason: not_retryable}}
  - {id: map-has-no-true, request: {status: 500, context: {tier: "true"}}, want: {group: base}}
  - {id: file-order, request: {status: 500, context: {isStreaming: "true", tier: paid, family: "true"}}, want: {group: once, maxRetries: 1}}
  - {id: missing-group-is-skipped, request: {status: 500, context: {tier: lost, isStreaming: "true"}}, want: {group: stream}}
  - {id: stream-setting-from-a-later-key, request: {status: 500, outputStarted: true, context: {tier: gold, isStreaming: "true"}}, want: {group: many, resume: true, maxRetries: 6}}
  - {id: unknown-key, request: {status: 500, context: {tier: paid, zone: a, user: b}}, want: {group: base, message: 'lacks the key "user"'}}
  - {id: only-after-layer-2-retries, request: {status: 507, context: {tier: gold}}, want: {group: off, reason: not_retryable}}
  - {id: keeps-schedule, request: {status: 502, attempt: 2, context: {tier: gold}}, want: {delayMs: 222, group: many}}
  - {id: base-delay-drops-schedule, request: {status: 502, attempt: 2, context: {tier: calm}}, want: {delayMs: 2000}}
  - {id: base-delay-keeps-multiplier, request: {status: 503, attempt: 2, context: {tier: calm}}, want: {delayMs: 5000}}
  - id: strategy-drops-multiplier-jitter-and-spread
    request: {status: 503, attempt: 3, context: {speed: "true"}, waiting: 9, recentAttempts: 9, recentFailures: 9}
    want: {delayMs: 1200}
  - id: match-any
    policy:
      retry:
        base: {maxRetries: 6, baseDelayMs: 100, maxDelayMs: 50000}
        errorPolicies: [{name: once, policy: {maxRetries: 1}}]
        contextPolicies: {tier: once}
        contextMatch: any
    request: {status: 500, context: {tier: once, user: b}}
    want: {group: once}
