# What the client tells the decider.
- name: the per-call options are sent
  steps:
    - call: {provider: acme, model: fragile-1, context: {resumable: "true"}}
      replies: [{error: overloaded}]
      expect: {attempts: 2, asked: [{provider: acme, model: fragile-1, context: {resumable: "true"}}, {}]}

- name: the model's name is read from the URL
  steps:
    - path: /v1beta/models/gemini-x:generateContent
      call: {body: "{}"}
      replies: [{error: auth}]
      expect: {asked: [{model: gemini-x}]}
    - path: /openai/deployments/blue/chat/completions
      call: {body: "{}"}
      replies: [{error: auth}]
      expect: {asked: [{model: blue}]}
    - path: /model/anthropic.claude-v2%3A1/invoke
      call: {body: "{}"}
      replies: [{error: auth}]
      expect: {asked: [{model: "anthropic.claude-v2:1"}]}
    - path: /model/anthropic.claude-v2:1/invoke
      call: {body: "{}"}
      replies: [{error: auth}]
      expect: {asked: [{model: "anthropic.claude-v2:1"}]}
    - path: /v1/models/llama3:8b/generate
      call: {body: "{}"}
      replies: [{error: auth}]
      expect: {asked: [{model: "llama3:8b"}]}

- name: the model's name is read from a body that has no content type
  steps:
    - call: {headers: {authorization: Bearer hunter2}}
      replies: [{error: auth}]
      expect: {asked: [{model: mock-1}]}

- name: only the allowed headers are sent
  steps:
    - replies:
        - error: auth
          headers:
            Set-Cookie: hunter2
            OpenAI-Organization: hunter2
            X-RateLimit-Reset-Tokens: 6s
            Anthropic-RateLimit-Tokens-Remaining: "0"
            X-Amzn-ErrorType: Denied
      expect:
        asked:
          - headers:
              x-ratelimit-reset-tokens: 6s
              anthropic-ratelimit-tokens-remaining: "0"
              x-amzn-errortype: Denied
              date: ~GMT
              content-length: null

- name: a URL's query and credentials are cut from the error's text
  steps:
    - call: {via: decide,
        facts: {attempt: 1, error: 'Post "https://me:hunter2@example.com/v1?key=hunter2": connection refused'}}
      expect: {asked: [{error: "~example.com/v1.*connection refused"}]}

- name: a bearer token and a path's query are cut from the error's text
  steps:
    - call: {via: decide, facts: {attempt: 1, error: "sent Bearer sk-hunter2 to /v1/chat?key=hunter2 and timed out"}}
      expect: {asked: [{error: "~/v1/chat and timed out"}]}

- name: a bare decision counts its own failure, and does not keep it
  steps:
    - call: {provider: a}
    - call: {via: decide, provider: a, facts: {status: 503, attempt: 1}}
      repeat: 1
      expect: {asked: [{recentAttempts: 2, recentFailures: 1}]}

- name: the counters are kept for each provider
  steps:
    - call: {provider: a}
      repeat: 1
    - call: {provider: a}
      replies: [{error: auth}]
      expect: {asked: [{recentAttempts: 3, recentFailures: 1, waiting: 0}]}
    - call: {provider: b}
      replies: [{error: auth}]
      expect: {asked: [{recentAttempts: 1, recentFailures: 1}]}

- name: a call that waits is counted by the others
  steps:
    - name: waiting
      call: {provider: a, context: {patient: "true"}}
      replies: [{error: overloaded}]
      when: {retries: [{}]}
      then: continue
    - call: {provider: a}
      replies: [{error: auth}]
      eventually: true # The hook runs just before the wait begins.
      expect: {asked: [{waiting: 1}]}
    - call: {provider: b}
      replies: [{error: auth}]
      expect: {asked: [{waiting: 0}]}
    - {resume: waiting, then: cancel, expect: {attempts: 1, error: "~."}}

- name: a gzipped body
  steps:
    - replies: [{error: no_credit, gzip: true}]
      expect: {attempts: 1, asked: [{body: ~insufficient_quota}]}
    - replies: [{body: '{"error":{"message":"Overloaded","code":503}}', gzip: true}, {gzip: true}]
      expect: {attempts: 2}

- name: a body that is not UTF-8
  steps:
    - replies: [{status: 502, bodyBase64: //4gY2Fm6SBCYWQgR2F0ZXdheSDD}]
      expect: {attempts: 4, asked: [{body: ~Bad Gateway}, {}, {}, {}], decision: {standIn: false}}

- name: a body of 10 MB
  steps:
    - replies: [{error: overloaded, size: 10000000}, {error: no_credit, size: 10000000}]
      expect: {attempts: 2, asked: [{body: ~overloaded}, {body: ~insufficient_quota}], decision: {standIn: false}}
    - replies: [{size: 10000000}]
      expect: {attempts: 1, asked: []}

- name: a 200 with the shape of an error is asked about
  steps:
    - replies: [{body: '{"error":{"message":"Overloaded","code":503}}'}, {}]
      expect: {attempts: 2, asked: [{status: 200}]}
    - replies: [{body: '{"id":"1","object":"chat.completion","choices":[]}'}, {}]
      expect: {attempts: 2, answers: [{failureClass: FAILURE_CLASS_EMPTY_RESPONSE}]}
    - replies: [{body: '{"error":{"message":"Insufficient credits","code":402}}'}]
      expect: {attempts: 1, status: 502, decision: {action: ACTION_FAIL}}
    - {replies: [{body: '{"type":"error"}'}, {}], expect: &asked {asked: [{status: 200}]}}
    - {replies: [{body: '{"object":"error"}'}, {}], expect: *asked}
    - {replies: [{body: '{"status":"failed"}'}, {}], expect: *asked}
    - {replies: [{body: '{"error_code":18}'}, {}], expect: *asked}
    - {replies: [{body: '{"base_resp":{"status_code":1002}}'}, {}], expect: *asked}
    - {replies: [{body: '{"Response":{"Error":{"Code":"RequestLimitExceeded"}}}'}, {}], expect: *asked}
    - {replies: [{body: ' [{"error":{"code":429}}]'}, {}], expect: *asked}

- name: a 200 that only looks like an error is not
  steps:
    - {replies: [{body: '{"error":null,"status":"completed","output":[{"type":"error"}]}'}],
        expect: &unasked {asked: [], decision: null}}
    - {replies: [{body: '{"error":"","error_code":0,"base_resp":{"status_code":0}}'}], expect: *unasked}
    - {replies: [{body: '{"error":{},"data":[]}'}], expect: *unasked}
    - {replies: [{body: '{"choices":[{"message":{"content":"{\"error\":\"overloaded\"}"}}]}'}], expect: *unasked}
    - {replies: [{body: '{"choices":null,"output":{"text":"Hello"}}'}], expect: *unasked}
    - {replies: [{body: '{"choices":null,"reply":"Hello"}'}], expect: *unasked}
    - {replies: [{body: '{"choices":[],"message":{"content":"Hello"}}'}], expect: *unasked}
    - {replies: [{body: '{"error":{"code":null,"message":null}}'}], expect: *unasked}
    - {replies: [{body: '{"error":{"code":0,"message":""},"choices":[{"text":"Hello"}]}'}], expect: *unasked}
    - {replies: [{body: '{"error":"overloaded"}', headers: {content-type: audio/pcm}}], expect: *unasked}
    - {replies: [{status: 204}], expect: *unasked}
