# Which calls may be sent again after the work may have begun.
- name: an inference call is replayed after a 500
  steps:
    - &replayed
      replies: [{status: 500}, {}]
      expect: {attempts: 2, status: 200, asked: [{nonIdempotent: false}]}
    - {<<: *replayed, path: /v1/embeddings}
    - {<<: *replayed, path: /v1/images/generations}
    - {<<: *replayed, path: /v1/audio/speech}
    - {<<: *replayed, path: /v2/rerank}
    - {<<: *replayed, path: /v1/messages/count_tokens}
    - {<<: *replayed, path: /v1beta/models/gemini-x:generateContent}
    - {<<: *replayed, path: /model/claude/converse}

- name: a creating call is not replayed after a 500 or a dropped connection
  steps:
    - &created
      path: /v1/batches
      replies: [{error: rate_limit}, {status: 500}, {}]
      expect: {attempts: 2, status: 500, asked: [{nonIdempotent: true}, {}], decision: {reason: REASON_UNSAFE_REPLAY}}
    - {<<: *created, path: /v1/files}
    - {<<: *created, path: /v1/fine_tuning/jobs}
    - {<<: *created, path: /v1/videos}
    - {<<: *created, path: /v1/messages/batches}
    - {<<: *created, path: /v1/threads/t/messages}
    - {<<: *created, path: /v1/responses, call: {body: '{"model":"mock-1","background":true}'}}
    - path: /v1/batches
      replies: [{fault: reset}, {}]
      expect: {attempts: 1, error: "~.", decision: {reason: REASON_UNSAFE_REPLAY}}

- name: a creating call that never connected is retried
  steps:
    - call: {url: $REFUSED/v1/batches}
      expect: {error: "~.", asked: [{status: 0}, {}, {}, {}], decision: {reason: REASON_RETRIES_EXHAUSTED}}

- name: a creating call is replayed if it has an idempotency key, or the application allows it
  steps:
    - <<: *replayed
      path: /v1/batches
      call: {headers: {authorization: Bearer hunter2, idempotency-key: k1}}
    - {<<: *replayed, path: /v1/batches, call: {idempotent: true}}
    - {<<: *replayed, path: /v1/files/f, call: {method: DELETE, body: null}}

- name: what a creating call returns is never taken for a failure
  steps:
    - path: /v1/fine_tuning/jobs
      replies: [{body: '{"id":"j","status":"queued","error":{"code":null,"message":null}}'}]
      expect: &untouched {attempts: 1, status: 200, asked: []}
    - path: /v1/vector_stores/s/files
      replies: [{body: '{"id":"f","status":"failed","error":{"code":"server_error"}}'}]
      expect: *untouched
    - {path: /v1/batches, call: {idempotent: true}, replies: [{body: '{"status":"failed"}'}], expect: *untouched}
    - {path: /v1/batches/b/cancel, replies: [{status: 200}], expect: *untouched}
