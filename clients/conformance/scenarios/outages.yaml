# The stand-in rule, and the way back to the decider.
- name: with the decider down the stand-in retries twice, with the same delays in every language
  config: &quick {timeoutMs: null}
  steps:
    - decider: stop
      call: {requestId: café-7}
      replies: [{fault: reset}, {status: 408}, {error: overloaded}]
      expect:
        attempts: 3
        status: 503
        retries: [{delayMs: 881, standIn: true, reason: REASON_BACKOFF}, {delayMs: 1774, standIn: true}]
        decision: {action: ACTION_FAIL, reason: REASON_RETRIES_EXHAUSTED, standIn: true}

- name: the stand-in keeps to Retry-After
  config: *quick
  steps:
    - decider: stop
      replies: [{status: 429, headers: {retry-after: "1"}}, {}]
      expect: {status: 200, retries: [{delayMs: 1000, reason: REASON_SERVER_HINT, standIn: true}]}
    - replies: [{status: 429, headers: {retry-after: "61"}}]
      expect: {attempts: 1, decision: {reason: REASON_HINT_TOO_LONG}}

- name: the stand-in retries what a bare SDK does
  config: *quick
  steps:
    - decider: stop
      replies:
        - {status: 409, headers: {retry-after: "0.05"}}
        - {status: 400, headers: {x-should-retry: "true", retry-after-ms: "30"}}
        - {}
      expect: {attempts: 3, status: 200, retries: [{delayMs: 50}, {delayMs: 30}]}
    - replies: [{status: 503, headers: {x-should-retry: "false"}}]
      expect: {attempts: 1, decision: {reason: REASON_NOT_RETRYABLE}}

- name: the stand-in retries a creating call that never connected
  config: *quick
  steps:
    - decider: stop
      call: {url: $REFUSED/v1/batches}
      expect: {error: "~.", retries: [{}, {}], decision: {reason: REASON_RETRIES_EXHAUSTED, standIn: true}}

- name: the stand-in answers a bare question
  config: *quick
  steps:
    - decider: stop
      call: {via: decide, requestId: r1, facts: {status: 429, attempt: 1, headers: {retry-after: soon}}}
      expect: {decision: {action: ACTION_RETRY, delayMs: 886, standIn: true, history: start}}
    - call: {via: decide, facts: {status: 503, attempt: 1, outputStarted: true}}
      expect: {decision: {reason: REASON_UNSAFE_REPLAY}}
    - call: {via: decide, facts: {status: 503, attempt: 3}}
      expect: {decision: {reason: REASON_RETRIES_EXHAUSTED}}

- name: the stand-in respects an open breaker
  config: *quick
  steps:
    - decider: stop
      call: {circuitOpen: true}
      replies: [{status: 500}]
      expect: {attempts: 1, decision: {reason: REASON_CIRCUIT_OPEN}}

- name: the stand-in refuses what is not safe
  config: *quick
  steps:
    - decider: stop
      replies: [{error: auth}]
      expect: {attempts: 1, status: 401, decision: {reason: REASON_NOT_RETRYABLE, standIn: true}}
    - path: /v1/batches
      replies: [{error: rate_limit}, {status: 500}]
      expect: {attempts: 2, decision: {reason: REASON_UNSAFE_REPLAY}}
    - call: {deadlineMs: 30000}
      replies: [{status: 429, headers: {retry-after: "45"}}]
      expect: {attempts: 1, status: 429, decision: {reason: REASON_DEADLINE}}

- name: a hung decider is given up on, and used again when it wakes
  needs: [timeout]
  config: *quick
  steps:
    - decider: hang
      replies: [{error: overloaded}, {}]
      expect: {status: 200, retries: [{delayMs: 886, standIn: true}], pending: 0}
    - &back
      decider: start
      eventually: true
      replies: [{error: auth}]
      expect: {decision: {failureClass: FAILURE_CLASS_AUTH, standIn: false}}

- name: a decider that restarts is used again
  serve: [[]]
  config: *quick
  steps:
    - {<<: *back, decider: ""}
    - {decider: stop, replies: [{error: auth}], expect: {decision: {standIn: true}}, repeat: 2}
    - *back

- name: a stand-in's retry is not reported
  config: *quick
  steps:
    - {decider: stop, call: {requestId: same}, replies: [{error: overloaded}, {}], expect: {attempts: 2}}
    - *back
    - call: {requestId: same}
      replies: [{error: rate_limit}, {}]
      eventually: true
      expect: {reports: [{status: 429}]}

- name: a call in mid-series outlasts the stand-in's usual two retries
  config: {timeoutMs: 5000}
  steps:
    - name: call
      replies: [{error: rate_limit}, {error: rate_limit}, {status: 502, fault: pause}, {status: 502}, {status: 502}, {}]
      when: {attempts: 3}
      then: continue
    - decider: stop
      resume: call
      then: release
      expect:
        attempts: 6
        status: 200
        retries: [{standIn: false}, {standIn: false}, {standIn: true}, {standIn: true}, {standIn: true}]

- name: the decider learns that the stand-in has retried a call
  config: {timeoutMs: 5000}
  steps:
    - decider: stop
      name: call
      replies: [{error: rate_limit}, {error: overloaded, fault: pause}, {}]
      when: {attempts: 2}
      then: continue
    - *back
    - resume: call
      then: release
      expect: {attempts: 3, status: 200, asked: [{attempt: 2, history: start}]}

- name: the process exits while a report hangs
  env: []
  steps:
    - replies: [{error: rate_limit}, {fault: pause}]
      when: {attempts: 2}
      then: hang
      expect: {status: 200, reports: []}
