# Strategies, hints, contention and deadlines. The provider picks the group.
policy:
  retry:
    base: {maxRetries: unlimited, baseDelayMs: 200, maxDelayMs: 60000}
    errorPolicies:
      - {name: immediate, match: {providers: [immediate]}, policy: {delayStrategy: immediate}}
      - {name: fixed, match: {providers: [fixed]}, policy: {delayStrategy: fixed, baseDelayMs: 8000}}
      - {name: linear, match: {providers: [linear]}, policy: {delayStrategy: linear}}
      - {name: step, match: {providers: [step]}, policy: {delayStrategy: linear, delayMultiplier: 1000}}
      - {name: triple, match: {providers: [triple]}, policy: {delayStrategy: exponential, delayMultiplier: 3}}
      - {name: zero, match: {providers: [zero]}, policy: {baseDelayMs: 0}}
      - {name: list, match: {providers: [list]}, policy: {delaysMs: [5, 700, 90000]}}
      - {name: greedy, match: {providers: [greedy]}, policy: {maxDelayMs: 999999, delaysMs: [999999]}}
      - {name: exact, match: {providers: [exact]}, policy: {retryAfter: exact, spreadPerWaiterMs: 1000}}
      - {name: ignore, match: {providers: [ignore]}, policy: {retryAfter: ignore, delayStrategy: fixed}}
      - {name: backoff, match: {providers: [backoff]}, policy: {longRetryAfter: backoff, delayStrategy: fixed}}
      - {name: elapsed, match: {providers: [elapsed]}, policy: {maxElapsedMs: 1000, delayStrategy: fixed, spreadPerWaiterMs: 1000}}
      - {name: crowd, match: {providers: [crowd]}, policy: {delayStrategy: fixed, spreadPerWaiterMs: 300, maxSpreadMs: 9000}}
crowded: &crowded {status: 429, waiting: 10, recentAttempts: 40, recentFailures: 20}
cases:
  - {id: default-jitter, request: {status: 500, attempt: 3}, want: {delayMs: [400, 1200], reason: backoff, maxRetries: unlimited}}
  - {id: jitter-at-the-cap, request: {status: 500, attempt: 4294967295}, want: {delayMs: [30000, 60000]}}
  - {id: immediate, request: {status: 500, provider: immediate, attempt: 9}, want: {action: retry, delayMs: 0}}
  - {id: fixed, request: {status: 500, provider: fixed, attempt: 9}, want: {delayMs: 8000}}
  - {id: linear, request: {status: 500, provider: linear, attempt: 3}, want: {delayMs: 600}}
  - {id: linear-step, request: {status: 500, provider: step, attempt: 3}, want: {delayMs: 3000}}
  - {id: linear-never-overflows, request: {status: 500, provider: step, attempt: 4294967295}, want: {delayMs: 60000}}
  - {id: exponential, request: {status: 500, provider: triple, attempt: 4}, want: {delayMs: 5400}}
  - {id: zero-times-infinity, request: {status: 500, provider: zero, attempt: 4000}, want: {action: retry, delayMs: 0}}
  - {id: schedule-has-no-jitter, request: {status: 500, provider: list, attempt: 2}, want: {delayMs: 700}}
  - {id: schedule-repeats-capped, request: {status: 500, provider: list, attempt: 9}, want: {delayMs: 60000}}
  - {id: base-is-a-ceiling, request: {status: 500, provider: greedy}, want: {delayMs: 60000}}

  - {id: first-retry-is-the-hint, request: {status: 429, provider: fixed, retryAfter: "0.25"}, want: {delayMs: 250, reason: server_hint}}
  - {id: later-backoff-is-longer, request: {status: 429, provider: fixed, retryAfter: "1", attempt: 2}, want: {delayMs: 8000, reason: backoff, hintMs: 1000}}
  - {id: later-hint-is-longer, request: {status: 429, provider: fixed, retryAfter: "9", attempt: 2}, want: {delayMs: 9000, reason: server_hint}}
  - {id: hint-at-the-cap, request: {status: 429, retryAfter: "60"}, want: {delayMs: 60000}}
  - {id: hint-past-the-cap, request: {status: 429, retryAfter: 60001ms}, want: {reason: hint_too_long, advice: retry_later, message: maxDelayMs is 60000 in base}}
  - {id: hint-in-the-wrong-unit, request: {status: 429, retryAfter: "8515"}, want: {reason: hint_too_long, message: send 8515ms}}
  - {id: hint-saturates, request: {status: 503, retryAfter: "99999999999"}, want: {reason: hint_too_long, hintMs: 4294967295}}
  - {id: exact, request: {<<: *crowded, provider: exact, retryAfter: "1", attempt: 9}, want: {delayMs: 1000, reason: server_hint}}
  - {id: ignore, request: {status: 429, provider: ignore, retryAfter: "900"}, want: {delayMs: 200, reason: backoff, hintMs: 900000}}
  - {id: long-hint-backoff, request: {status: 429, provider: backoff, retryAfter: "900"}, want: {delayMs: 200, reason: backoff}}

  - {id: spread-by-waiters, request: {<<: *crowded, provider: crowd}, want: {delayMs: [1200, 3200]}}
  - {id: spread-after-hint, request: {<<: *crowded, provider: crowd, retryAfter: "5"}, want: {delayMs: [6000, 8000], reason: server_hint}}
  - {id: spread-has-a-cap, request: {<<: *crowded, provider: crowd, waiting: 4294967295}, want: {delayMs: [3200, 9200]}}
  - {id: spread-within-max-delay, request: {<<: *crowded, provider: crowd, retryAfter: "59.7"}, want: {delayMs: [59800, 60000]}}
  - {id: spread-within-max-elapsed, request: {<<: *crowded, provider: elapsed, elapsedMs: 500}, want: {action: retry, delayMs: [300, 500]}}
  - {id: stray-failure, request: {<<: *crowded, provider: crowd, recentFailures: 6}, want: {delayMs: 200}}
  - {id: nobody-waits, request: {<<: *crowded, provider: crowd, waiting: 0}, want: {delayMs: 200}}
  - {id: spread-is-off-by-default, request: {<<: *crowded, provider: fixed}, want: {delayMs: 8000}}

  - {id: elapsed-just-fits, request: {status: 500, provider: elapsed, elapsedMs: 800}, want: {delayMs: 200}}
  - {id: elapsed-passes, request: {status: 500, provider: elapsed, elapsedMs: 801}, want: {reason: deadline, message: maxElapsedMs}}
  - {id: remaining-just-fits, request: {status: 500, provider: fixed, remainingMs: 9000}, want: {delayMs: 8000}}
  - {id: cut-to-half, request: {status: 500, provider: fixed, remainingMs: 8998}, want: {delayMs: 4499, reason: backoff}}
  - {id: cut-stops-at-hint, request: {status: 429, provider: fixed, attempt: 2, retryAfter: "5", remainingMs: 7000}, want: {delayMs: 5000, reason: server_hint}}
  - {id: hint-does-not-fit, request: {status: 429, retryAfter: "5", remainingMs: 5999}, want: {reason: deadline, message: remaining_ms}}
  - {id: half-leaves-too-little, request: {status: 500, provider: fixed, remainingMs: 1900}, want: {reason: deadline}}
  - {id: no-time-at-all, request: {status: 500, provider: immediate, remainingMs: 0}, want: {reason: deadline}}
