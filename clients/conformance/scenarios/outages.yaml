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
    - call: {via: decide, requestId: r1, facts: {status: 429, attempt: 1, headers: {retry-after: soon}}}
      expect: {decision: {action: ACTION_RETRY, delayMs: 886, standIn: true}}

- name: the stand-in refuses what is not safe
  config: *quick
  steps:
    - decider: stop
      replies: [{error: auth}]
      expect: {attempts: 1, status: 401, decision: {reason: REASON_NOT_RETRYABLE, standIn: true}}
    - call: {nonIdempotent: true}
      replies: [{status: 500}]
      expect: {attempts: 1, decision: {reason: REASON_UNSAFE_REPLAY}}
    - call: {nonIdempotent: true}
      replies: [{error: rate_limit}]
      expect: {attempts: 1, decision: {reason: REASON_UNSAFE_REPLAY}}
    - call: {via: decide, facts: {status: 503, attempt: 1, outputStarted: true}}
      expect: {decision: {reason: REASON_UNSAFE_REPLAY}}
    - call: {circuitOpen: true}
      replies: [{status: 500}]
      expect: {attempts: 1, decision: {reason: REASON_CIRCUIT_OPEN}}
    - call: {deadlineMs: 30000}
      replies: [{status: 429, headers: {retry-after: "45"}}]
      expect: {attempts: 1, status: 429, decision: {reason: REASON_DEADLINE}}

- name: a hung decider is given up on, and used again when it wakes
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

- name: the process exits while a report hangs
  env: []
  steps:
    - replies: [{error: rate_limit}, {fault: pause}]
      when: {attempts: 2}
      then: hang
      expect: {status: 200, reports: []}
