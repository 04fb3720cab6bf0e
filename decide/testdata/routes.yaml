# When a call moves to another route, and to which.
routes:
  - &main {name: main, provider: one, account: a, model: small, contextTokens: 8000}
  - &spare-key {name: spare-key, provider: one, account: b, model: small, contextTokens: 8000}
  - &spare-model {name: spare-model, provider: one, account: a, model: other, contextTokens: 4000}
  - &elsewhere {name: elsewhere, provider: two, account: c, model: big, contextTokens: 200000}
  - &all {routes: [*main, *spare-key, *spare-model, *elsewhere]}
  - &two {routes: [*main, *elsewhere]}
failures:
  - &no-credit {status: 402}
  - &limit {status: 429}
  - &outage {status: 503}
  - &no-model {status: 404, body: {error: {code: model_not_found}}}
  - &too-long {status: 400, body: {error: {code: context_length_exceeded}}}
  - &invalid {status: 400, body: {error: {code: unknown_parameter, message: "Unknown parameter: 'x'"}}}
  - &blocked {status: 400, body: {error: {code: content_filter}}}
own: &own
  retry:
    base: {maxRetries: 9, baseDelayMs: 1000, maxDelayMs: 60000, delayStrategy: exponential, maxElapsedMs: 600000}
    errorPolicies:
      - {name: stay, match: {models: [stay], transient: true}, policy: {failover: never}}
      - {name: eager, match: {models: [eager], transient: true}, policy: {failoverAfterRetries: 0}}
      - name: loyal
        match: {models: [loyal], transient: true}
        policy: {maxRetries: 3, failoverAfterRetries: unlimited, failoverAfterWaitMs: 60000}
      - {name: stop, match: {models: [stop]}, policy: {action: fail}}
      - {name: no-retry, match: {models: [no-retry]}, policy: {maxRetries: 0}}
      - {name: shop, match: {models: [shop]}, policy: {action: fail, failover: always}}
      - {name: few, policy: {maxRetries: 1}}
      - {name: halt, policy: {action: fail}}
      - {name: keen, policy: {action: retry, maxRetries: 9}}
      - {name: roam, policy: {failover: auto}}
    contextPolicies: {few: few, halt: halt, keen: keen, roam: roam}
cases:
  # The built-in policy, by the failure's scope.
  - id: key-for-good
    request: {<<: [*all, *no-credit], line: {}}
    want: {reason: failover, route: spare-key, delayMs: 0, fallbackRoutes: [elsewhere], otherRoutes: [spare-model]}
  - id: key-with-a-long-wait
    request: {<<: [*all, *limit], retryAfter: "5.001", line: {}}
    want: {reason: failover, route: spare-key, delayMs: 0, divertMs: 5001, otherRoutes: []}
  - id: key-with-a-short-wait
    request: {<<: [*all, *limit], retryAfter: "5"}
    want: {reason: server_hint, route: main, delayMs: 5000}
  - id: key-with-a-wait-above-the-ceiling
    request: {<<: [*all, *limit], retryAfter: "900", line: {}}
    want: {reason: failover, route: spare-key, divertMs: 900000}
  - id: model-for-good
    request: {<<: [*all, *no-model], line: {}}
    want: {reason: failover, route: spare-model, otherRoutes: [spare-key]}
  - id: transient-has-one-quick-retry
    request: {<<: [*all, *outage], line: {}}
    series:
      - want: {reason: backoff, route: main, fallbackRoutes: [elsewhere], closeLine: false}
      - want: {reason: failover, route: elsewhere, delayMs: 0, otherRoutes: [spare-key, spare-model]}
  - id: too-long-needs-a-larger-context
    request: {<<: [*all, *too-long], line: {}}
    series:
      - want: {reason: failover, route: elsewhere, fallbackRoutes: [], closeLine: false}
      - want: {action: fail, advice: shrink_request}
  - {id: invalid-never-moves, request: {<<: [*all, *invalid], line: {}}, want: {action: fail, closeLine: false}}
  - {id: blocked-never-moves, request: {<<: [*all, *blocked], line: {}}, want: {action: fail, closeLine: false}}
  - {id: canceled-never-moves, request: {<<: *all, error: context canceled}, want: {action: fail}}
  - id: a-refused-key-moves
    request: {<<: *all, status: 401}
    want: {reason: failover, route: spare-key}
  - id: a-callers-refused-key-never-moves
    request: {status: 401, routes: [{<<: *main, callersKey: true}, *spare-key], line: {}}
    want: {action: fail, closeLine: false}
  - id: a-callers-refused-key-never-moves-whatever-the-policy
    policy: *own
    request: {status: 401, model: shop, routes: [{name: main, callersKey: true}, *elsewhere]}
    want: {action: fail}
  - id: with-nothing-outside-the-scope-the-call-stays
    request: {<<: *outage, routes: [*main, *spare-key]}
    series: [{times: 4, want: {reason: backoff, route: main}}]

  # Closed routes.
  - id: the-route-that-opens-first
    request: {<<: *no-credit, routes: [*main, {<<: *spare-key, closedMs: 9000}, {<<: *elsewhere, closedMs: 4000}]}
    want: {route: elsewhere}
  - id: a-cool-down-fails-no-call
    request: {<<: *no-credit, remainingMs: 2000, routes: [*main, {<<: *elsewhere, closedMs: 60000}]}
    want: {route: elsewhere, delayMs: 0}
  - id: a-hold-is-waited-out
    request: {<<: *no-credit, routes: [*main, {<<: *elsewhere, closedMs: 7000, holdMs: 7000}]}
    want: {route: elsewhere, delayMs: 7000}
  - id: this-route-opens-first
    request: {<<: *limit, retryAfter: "10", routes: [*main, {<<: *elsewhere, closedMs: 20000}]}
    want: {route: main, delayMs: 10000}
  - id: going-back-keeps-the-named-wait
    request: *two
    series:
      - {request: {<<: *limit, retryAfter: "20"}, want: {route: elsewhere}}
      - {request: {<<: *limit, retryAfter: "50"}, want: {route: main, delayMs: 20000}}
  - id: each-route-counts-its-own-failures
    policy: *own
    request: {<<: *outage, routes: [{name: main, provider: one}, {name: other, provider: two}]}
    series:
      - want: {route: main, delayMs: 1000}
      - want: {route: other, delayMs: 0}
      - want: {route: other, delayMs: 1000}
      - want: {route: main, delayMs: 2000}

  # A call is never worse off for having a spare.
  - id: the-spare-has-a-bad-key
    request: *two
    series:
      - {request: {<<: *limit, retryAfter: "20"}}
      - {request: {status: 401}, want: {route: main, delayMs: 20000, keepError: false}}
      - {request: {<<: *limit, retryAfter: "20"}, want: {route: main, fallbackRoutes: []}}
  - id: the-spare-model-refuses-a-parameter
    request: *two
    series:
      - {request: *outage, times: 2}
      - {request: *invalid, want: {reason: failover, route: main}}
  - id: the-spare-key-lacks-the-model
    request: {routes: [*main, *spare-key]}
    series:
      - {request: {<<: *limit, retryAfter: "20"}, want: {route: spare-key}}
      - {request: *no-model, want: {route: main, delayMs: 20000}}
  - id: the-spare-model-is-too-small
    request: {routes: [{name: main, provider: one}, {name: tiny, provider: two}]}
    series:
      - {request: *outage, times: 2}
      - {request: *too-long, want: {route: main}}
      - {request: *too-long, want: {action: fail}}
  - id: a-first-route-that-is-known-to-be-smaller-is-not-tried
    request: *two
    series:
      - {request: *outage, times: 2}
      - {request: *too-long, want: {action: fail}}
  - id: content-that-a-spare-blocks-goes-no-further
    request: *two
    series:
      - {request: *outage, times: 2}
      - {request: *blocked, want: {action: fail, keepError: true}}

  # The error that the application gets.
  - id: the-most-useful-error-is-kept
    request: *two
    series:
      - {request: *no-credit, want: {keepError: true}}
      - request: {status: 401}
        want:
          action: fail
          keepError: false
          failureClass: quota
          advice: add_credit
          message: 'routes: "main" quota (402), "elsewhere" auth (401)'
  - id: an-answer-beats-no-response
    request: *two
    series:
      - {request: {error: "dial tcp 192.0.2.1:443: connect: connection refused"}, times: 2, want: {keepError: true}}
      - {request: *outage, want: {keepError: true}}

  # The guards hold across routes.
  - {id: output-has-started, request: {<<: [*all, *no-credit], outputStarted: true}, want: {action: fail}}
  - id: the-work-may-have-begun
    request: {<<: [*all, *outage], retryAfter: "30", nonIdempotent: true}
    want: {reason: unsafe_replay}
  - {id: the-work-never-began, request: {<<: [*all, *no-credit], nonIdempotent: true}, want: {reason: failover}}
  - {id: the-breaker-is-open, request: {<<: [*all, *no-credit], circuitOpen: true}, want: {action: fail}}
  - {id: no-time-for-an-attempt, request: {<<: [*all, *no-credit], remainingMs: 999}, want: {action: fail}}
  - id: a-wait-past-the-deadline-moves
    request: {<<: [*all, *limit], retryAfter: "4", remainingMs: 3000}
    want: {reason: failover}
  - {id: max-elapsed, policy: *own, request: {<<: [*all, *no-credit], elapsedMs: 600001}, want: {action: fail}}
  - id: the-total
    policy: *own
    request: {<<: [*all, *no-credit], context: {few: "true"}}
    series:
      - want: {reason: failover, maxRetries: 1}
      - want: {action: fail}

  # The settings. These routes name no model, so that the request's own selects the group.
  - id: never
    policy: *own
    request: &plain {<<: *outage, model: stay, routes: [{name: main, provider: one}, {name: other, provider: two}]}
    series: [{times: 4, want: {route: main, fallbackRoutes: []}}]
  - {id: after-no-retries, policy: *own, request: {<<: *plain, model: eager}, want: {route: other}}
  - id: only-when-the-retries-are-used-up
    policy: *own
    request: {<<: *plain, model: loyal, retryAfter: "30"}
    series:
      - {times: 3, want: {route: main}}
      - want: {route: other}
  - {id: action-fail-ends-the-call, policy: *own, request: {<<: *plain, model: stop}, want: {action: fail}}
  - {id: no-retries-may-still-move, policy: *own, request: {<<: *plain, model: no-retry}, want: {route: other}}
  - id: always-moves-blocked-content
    policy: *own
    request: {<<: [*blocked, *plain], model: shop}
    want: {route: other}
  - id: a-context-cannot-lift-a-fail
    policy: *own
    request: {<<: *plain, model: stop, context: {keen: "true"}}
    want: {action: fail, message: action is fail in group stop}
  - id: a-context-cannot-lift-zero-retries
    policy: *own
    request: {<<: *outage, model: no-retry, context: {keen: "true"}, routes: [{name: main}, {name: twin}]}
    want: {action: fail, message: maxRetries is 0 in group no-retry}
  - id: a-context-that-says-to-fail-ends-the-call
    policy: *own
    request: {<<: *plain, model: shop, context: {halt: "true"}}
    want: {action: fail}
  - id: a-context-may-allow-a-move
    policy: *own
    request: {<<: *plain, model: stop, context: {roam: "true"}}
    want: {route: other}
