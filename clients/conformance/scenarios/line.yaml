# The line. A call that is given up still closes it, which lets a scenario close a line and leave no call running.
- name: a new call waits out a named wait, and is not sent only to be refused
  steps:
    - &closeBriefly
      name: refused
      call: &lined {context: {lined: "true"}}
      replies: [{status: 500}, {status: 429, headers: {retry-after: "3"}}]
      expect:
        asked: [{line: {}}, {line: {}}]
        answers: [{closeLine: null}, {closeLine: {holdMs: '~^\d{4}$'}}]
        decision: {reason: REASON_RETRIES_EXHAUSTED}
    - notBefore: {call: refused, afterMs: 3000}
      expect: {attempts: 1, status: 200, asked: [], retries: []}

- name: a scout that is not refused lets the others follow before it has its answer
  steps:
    - *closeBriefly
    - {name: scout, replies: [{fault: pause}], when: {attempts: 1}, then: continue}
    - expect: {attempts: 1, status: 200}
    - {resume: scout, then: release, expect: {attempts: 1, status: 200}}

- name: a scout that is refused closes the line again
  steps:
    - *closeBriefly
    - name: scout
      call: *lined
      replies: [{status: 429, headers: {retry-after: "2"}}, {}]
      when: {answers: [{closeLine: {}}], retries: [{}]}
      then: continue
    - notBefore: {call: scout, afterMs: 2000}
      expect: {attempts: 1, status: 200}
    - resume: scout
      expect: {attempts: 2, status: 200, asked: [{attempt: 1, line: {admission: ADMISSION_SCOUT, memory: "~."}}]}

- name: a limit on one model, key or origin holds no other
  builtin: true
  steps:
    - &close
      call: {deadlineMs: 60000}
      replies: [{status: 429, headers: {retry-after: "100"}}]
      expect: {attempts: 1, answers: [{closeLine: {holdMs: '~^\d{5,}$'}}], decision: {reason: REASON_DEADLINE}}
    - call: {body: '{"model":"mock-2"}'}
      expect: &atOnce {attempts: 1, status: 200, held: false}
    - call: {headers: {content-type: application/json, authorization: Bearer hunter2-other}}
      expect: *atOnce
    - {call: {url: "$SECOND$SCRIPT/v1/chat/completions?key=hunter2"}, expect: *atOnce}

- name: a call that is no inference call is not held
  builtin: true
  steps:
    - *close
    - {path: /v1/batches, expect: *atOnce}

- name: a call that cannot wait out the closure is sent at once
  builtin: true
  steps:
    - *close
    - {call: {deadlineMs: 60000}, expect: *atOnce}

- name: cancel while held in the line
  builtin: true
  steps:
    - *close
    - when: {held: true}
      then: cancel
      expect: {attempts: 0, error: "~.", asked: []}

- name: the wrapper's calls share a line if they name a provider
  steps:
    - {<<: *closeBriefly, call: {<<: *lined, via: retry, provider: acme}, expect: {error: "~.", attempts: 2}}
    - call: {via: retry, provider: acme}
      notBefore: {call: refused, afterMs: 3000}
      expect: {attempts: 1, status: 200}

- name: a stray failure, or one that belongs to its request, closes nothing
  builtin: true
  steps:
    - repeat: 3
    - replies: [{status: 500}, {}]
      expect: {attempts: 2, held: false, answers: [{closeLine: null}]}
    - replies: [{status: 400, body: '{"error":{"code":"context_length_exceeded"}}'}]
      repeat: 3
      expect: {attempts: 1, held: false, answers: [{closeLine: null}]}

- name: a policy that does not ask for the line has none
  steps:
    - call: {deadlineMs: 40000}
      replies: [{status: 429, headers: {retry-after: "50"}}]
      expect: {answers: [{closeLine: null}]}
    - expect: *atOnce

- name: the stand-in closes no line
  builtin: true
  config: {timeoutMs: null}
  steps:
    - decider: stop
      call: {deadlineMs: 40000}
      replies: [{status: 429, headers: {retry-after: "50"}}]
      expect: {decision: {reason: REASON_DEADLINE, standIn: true}}
    - expect: *atOnce
