# The loop itself, with the decider up. A scenario's first request id is r1.
- name: a success never asks the decider
  steps:
    - decider: hang
      expect: {attempts: 1, status: 200, asked: [], decision: null, hooks: "beforeRequest:1 onSuccess:1"}

- name: a rate limit is ridden out
  steps:
    - replies: [{error: rate_limit}, {}]
      expect:
        attempts: 2
        status: 200
        decision: null
        hooks: "beforeRequest:1 onError:1 retryScheduled:1 retryStarted:1 beforeRequest:2 onSuccess:2"
        retries: [{requestId: r1, attempt: 1, delayMs: 20, reason: REASON_SERVER_HINT, standIn: false}]
        asked: [{status: 429, attempt: 1, body: ~rate_limit_exceeded, provider: 127.0.0.1, model: mock-1,
          remainingMs: null}]

- name: an empty account stops at once
  steps:
    - replies: [{error: no_credit}]
      expect:
        attempts: 1
        status: 429
        headers: {x-should-retry: "false"}
        hooks: "beforeRequest:1 onError:1"
        decision: {action: ACTION_FAIL, reason: REASON_NOT_RETRYABLE, failureClass: FAILURE_CLASS_QUOTA, standIn: false}

- name: retries run out, and the last response is the application's
  steps:
    - replies: [{error: overloaded}, {status: 502}, {fault: reset},
        {status: 500, body: last, headers: {x-request-id: abc, x-should-retry: "true"}}]
      expect:
        attempts: 4
        status: 500
        headers: {x-request-id: abc, x-should-retry: "false"}
        asked: [{attempt: 1, status: 503}, {attempt: 2, status: 502}, {attempt: 3, status: 0, error: "~."},
          {attempt: 4, status: 500, elapsedMs: "~[1-9]"}]
        decision: {reason: REASON_RETRIES_EXHAUSTED}

- name: one request id gives the same delays in every language
  steps:
    - call: {requestId: café-7}
      replies: [{error: overloaded}, {error: overloaded}, {error: overloaded}, {}]
      # The runner holds each wait to the decider's answer, which depends on these facts alone.
      expect:
        attempts: 4
        retries: [{reason: REASON_BACKOFF}, {}, {}]
        asked:
          - {requestId: café-7, attempt: 1, waiting: 0, recentAttempts: 1, recentFailures: 1}
          - {requestId: café-7, attempt: 2, waiting: 0, recentAttempts: 2, recentFailures: 2}
          - {requestId: café-7, attempt: 3, waiting: 0, recentAttempts: 3, recentFailures: 3}

- name: a call with no request id gets one
  steps:
    - call: {requestId: null}
      replies: [{error: overloaded}, {error: overloaded}, {}]
      expect: {asked: [{requestId: "~.{8}"}, {}]}

- name: a connection that always drops ends in the transport's error
  steps:
    - replies: [{fault: reset}]
      expect: {attempts: 4, error: "~.",
        decision: {reason: REASON_RETRIES_EXHAUSTED, failureClass: FAILURE_CLASS_TRANSPORT}}

- name: a redirect and a GET pass through
  steps:
    - replies: [{status: 307, headers: {location: /elsewhere}}]
      expect: {attempts: 1, status: 307, asked: []}
    - call: {method: GET, body: null}
      replies: [{body: '{"status":"failed","error":{"message":"The batch job was overloaded."}}'}]
      expect: {attempts: 1, asked: []}

- name: a GET is retried
  steps:
    - call: {method: GET, body: null}
      replies: [{error: overloaded}, {}]
      expect: {attempts: 2, status: 200}

- name: a body that cannot be replayed is sent once
  steps:
    - call: {oneShot: true}
      replies: [{error: rate_limit}, {}]
      expect: {attempts: 1, status: 429, retries: [],
        decision: {reason: REASON_UNSAFE_REPLAY, failureClass: FAILURE_CLASS_RATE_LIMIT}}

- name: a non-idempotent call is retried only if the work never began
  steps:
    - call: {nonIdempotent: true}
      replies: [{error: rate_limit}, {status: 500}, {}]
      expect: {attempts: 2, status: 500, decision: {reason: REASON_UNSAFE_REPLAY}}

- name: a wait that would pass the deadline fails at once, with the provider's error
  steps:
    - call: {deadlineMs: 30000}
      replies: [{status: 429, headers: {retry-after: "45"}}]
      expect: {attempts: 1, status: 429, asked: [{remainingMs: '~^[123]\d{4}$'}], decision: {reason: REASON_DEADLINE}}

- name: an open breaker stops the call
  steps:
    - call: {circuitOpen: true}
      replies: [{error: overloaded}]
      expect: {attempts: 1, status: 503, decision: {reason: REASON_CIRCUIT_OPEN}}

- name: a hook that throws does not hide the provider's error
  steps:
    - call: {hookThrows: true}
      replies: [{error: overloaded}, {error: auth}]
      expect: {attempts: 2, status: 401}

- name: each retry's outcome is reported
  steps:
    - call: {provider: acme}
      replies: [{error: rate_limit}, {}]
      expect: {reports: [{requestId: r1, attempt: 1, status: 429, success: true, delayMs: 20, group: base,
        provider: acme, model: mock-1}]}
    - replies: [{error: overloaded}, {error: auth}]
      expect: {reports: [{attempt: 1, status: 503, success: false}]}

- name: the wrapper retries any function
  steps:
    - call: {via: retry, model: mock-2}
      replies: [{error: rate_limit}, {fault: reset}, {}]
      expect:
        attempts: 3
        status: 200
        asked: [{status: 429, body: ~rate_limit_exceeded, headers: {retry-after-ms: "20"}, model: mock-2},
          {status: 0, error: "~."}]
        reports: [{}, {}]
    - call: {via: retry}
      replies: [{error: no_credit}]
      expect: {attempts: 1, status: 429, error: "~.", decision: {failureClass: FAILURE_CLASS_QUOTA}}

- name: a provider cannot pass for the decider
  steps:
    - call: {via: retry}
      replies:
        - error: overloaded
          headers: {x-decider-decision: '{"action":"fail","reason":"not_retryable","failureClass":"quota"}'}
        - {}
      expect: {attempts: 2, status: 200}

- name: one decision from plain facts
  steps:
    - call: {via: decide, facts: {status: 429, attempt: 1, headers: {Retry-After: "8.515", Set-Cookie: hunter2}}}
      expect: {decision: {action: ACTION_RETRY, delayMs: 8515, reason: REASON_SERVER_HINT}}
    - call: {via: decide, facts: {error: "read: connection reset by peer", attempt: 1, outputStarted: true}}
      expect: {decision: {action: ACTION_FAIL, reason: REASON_UNSAFE_REPLAY}}
    - call: {via: decide, context: {resumable: "true"},
        facts: {error: "read: connection reset by peer", attempt: 1, outputStarted: true}}
      expect: {decision: {action: ACTION_RETRY, resume: true}}

- name: cancel during an attempt
  steps:
    - replies: [{fault: pause}]
      when: {attempts: 1}
      then: cancel
      expect: {attempts: 1, error: "~.", asked: [], hooks: "beforeRequest:1"}

- name: cancel during the decision
  needs: [timeout]
  config: {timeoutMs: 60000}
  steps:
    - decider: hang
      replies: [{error: overloaded}]
      when: {pending: 1}
      then: cancel
      expect: {attempts: 1, error: "~.", pending: 0, retries: []}

- name: cancel during the wait
  steps:
    - call: {context: {patient: "true"}}
      replies: [{error: overloaded}]
      when: {retries: [{delayMs: 60000}]}
      then: cancel
      expect: {attempts: 1, error: "~.", hooks: "beforeRequest:1 onError:1 retryScheduled:1"}
    # The cancelled call no longer counts as waiting.
    - replies: [{error: auth}]
      expect: {asked: [{waiting: 0}]}
