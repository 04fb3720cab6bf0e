# Failures that come as a 200, and answers that only resemble them.
- name: a failing finish reason is retried
  steps:
    - replies:
        - body: '{"choices":[{"message":{"content":""},"finish_reason":"insufficient_system_resource"}]}'
        - body: '{"choices":[{"message":{"content":"Hel"},"finish_reason":"error"}]}'
        - {}
      expect: {attempts: 3, status: 200, asked: [{status: 200, body: ~insufficient_system_resource}, {}]}
    - replies: [{stream: [open, failedFinish]}, {stream: [open, text, close]}]
      expect: {attempts: 2, status: 200, asked: [{status: 200, body: '~^\{.*network_error.*\}$'}]}

- name: a failing finish reason after output is an error, and the final event is withheld
  steps:
    - replies: [{stream: [open, text, failedFinish]}]
      expect: &raised {attempts: 1, error: "~.", body: '~(?s)Hello.*network_error[^D]*$', retries: []}
    - {replies: [{stream: [open, text, pause, failedFinish]}], when: {output: true}, then: release, expect: *raised}
    - path: /v2/chat
      replies: [{stream: [open, text, failedFinish]}]
      expect: {attempts: 1, error: "~.", body: ~Hello}

- name: a filtered answer, and one cut at its token limit, pass untouched
  steps:
    - replies: [{body: '{"choices":[{"message":{"content":""},"finish_reason":"content_filter"}]}'}]
      expect: &untouched {attempts: 1, status: 200, asked: []}
    - replies: [{body: '{"choices":[{"message":{"content":"Hel"},"finish_reason":"length"}]}'}]
      expect: *untouched
    - replies: [{stream: [open, "data: {\"choices\":[{\"delta\":{},\"finish_reason\":\"content_filter\"}]}\n\n"]}]
      expect: *untouched

- name: a blank 200 is retried
  steps:
    - replies: [{body: "  \n"}, {status: 200}, {stream: []}, {}]
      expect: {attempts: 4, status: 200, asked: [{status: 200, body: ""}, {status: 200}, {status: 200}]}
    - replies: [{status: 200}]
      expect: {attempts: 4, status: 502, body: "", decision: {failureClass: FAILURE_CLASS_EMPTY_RESPONSE}}

- name: a transcript of silence is an answer
  steps:
    - path: /v1/audio/transcriptions
      replies: [{body: "\n", headers: {content-type: text/plain}}]
      expect: *untouched

- name: an answer that breaks off is retried, however long it is
  steps:
    - replies: [{stream: ['{"choices":[{"text":"', reset], headers: {content-type: application/json}}, {}]
      expect: {attempts: 2, status: 200}
    - replies: [{body: '{"choices":[{"text":"', size: 200000}, {}]
      expect: {attempts: 2, status: 200, asked: [{status: 200, error: ~unexpected EOF}]}

- name: an error inside a 200 that is given up becomes a 502 with the same body
  steps:
    - replies: [{error: no_credit, status: 200, headers: {x-request-id: abc}}]
      expect: &givenUp
        attempts: 1
        status: 502
        headers: {x-should-retry: "false", x-request-id: abc}
        decision: {action: ACTION_FAIL, failureClass: FAILURE_CLASS_QUOTA}
    - {replies: [{error: no_credit, status: 200, gzip: true, headers: {x-request-id: abc}}], expect: *givenUp}

- name: a whole stream of each dialect passes untouched
  steps:
    - &whole
      path: &gemini /v1beta/models/gemini-x:streamGenerateContent
      replies: [{stream: [open, text, pause, close]}]
      when: {output: true}
      then: release
      expect: *untouched
    - {<<: *whole, path: &bedrock /model/claude/converse-stream}
    - {<<: *whole, path: &ollama /api/chat}
    - {<<: *whole, path: &cohere /v2/chat}

- name: a cut is noticed in each dialect
  steps:
    - &cut
      path: *gemini
      replies: [{stream: [open]}, {stream: [open, text]}]
      expect: {attempts: 2, error: "~.", body: ~Hello, asked: [{error: ~unexpected EOF}]}
    - {<<: *cut, path: *bedrock}
    - {<<: *cut, path: *ollama}
    - {<<: *cut, path: *cohere}

- name: an error before output is retried in each dialect
  steps:
    - &early
      path: *gemini
      replies: [{stream: [open, error]}, {stream: [open, text, close]}]
      expect: {attempts: 2, status: 200, asked: [{status: 200}]}
    - {<<: *early, path: *ollama}
    - {<<: *early, path: *cohere}
    - <<: *early
      path: *bedrock
      expect:
        attempts: 2
        asked: [{status: 200, body: '~^\{"throttlingException":\{"message":"Too many'}]
        answers: [{failureClass: FAILURE_CLASS_RATE_LIMIT}]
