# The runner checks on every call that each question has the history of the answer before it.
- name: each kind of failure has its own retries
  steps:
    - call: {body: '{"model":"slow-1"}'}
      replies: [{error: rate_limit}, {error: rate_limit}, {status: 408}, {}]
      expect:
        attempts: 4
        status: 200
        asked: [{history: ""}, {history: "~."}, {history: "~."}]
        answers: [{group: base}, {group: base}, {group: one-timeout}]

- name: the wrapper carries history
  steps:
    - call: {via: retry}
      replies: [{error: rate_limit}, {error: overloaded}, {}]
      expect: {attempts: 3, asked: [{history: ""}, {history: "~."}]}

- name: a bare decision takes and gives history
  steps:
    - call: {via: decide, facts: {status: 503, attempt: 2, history: start}}
      expect:
        asked: [{history: start, line: null}]
        decision: {action: ACTION_RETRY, history: '~^[\w.~-]+$', message: "~."}

- name: a decision shows its scope and whether it is uncertain
  steps:
    - call: {via: decide, facts: {status: 401, attempt: 1}}
      expect: {decision: {scope: SCOPE_KEY, uncertain: false}}
    - call: {via: decide, facts: {error: something failed, attempt: 1}}
      expect: {decision: {uncertain: true}}
