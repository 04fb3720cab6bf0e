# Routes, under the built-in policy. A step's replies go to its attempts in order, whichever route they take.
- name: a stray failure stays on the first route
  builtin: true
  config: &routes
    routes:
      - {name: main, url: $FIRST, contextTokens: 8000}
      - {name: spare-key, url: $FIRST, key: hunter2-spare, contextTokens: 8000}
      - {name: other, url: $SECOND, key: hunter2-other, model: big, contextTokens: 200000}
  steps:
    - replies: [{status: 500}, {}]
      expect:
        status: 200
        route: main
        headers: {x-decider-route: main}
        sent: [&main {origin: first, query: key=hunter2, headers: {authorization: Bearer hunter2}}, *main]
        asked:
          - route: main
            routes:
              - {name: main, model: mock-1, account: a0, contextTokens: 8000}
              - {name: spare-key, model: mock-1, account: a1}
              - {name: other, model: big, account: a2, contextTokens: 200000}

- name: an empty account moves to the spare key, and is then left alone
  builtin: true
  config: *routes
  steps:
    - &emptyAccount
      replies: [{error: no_credit}, {}]
      expect:
        status: 200
        route: spare-key
        retries: [{reason: REASON_FAILOVER}]
        sent: [*main, &spare {origin: first, headers: {authorization: Bearer hunter2-spare}}]
    - {repeat: 2, expect: {route: spare-key, sent: [*spare], asked: []}}

- name: a long wait moves at once, and the first route is used again after it
  builtin: true
  config: *routes
  steps:
    - name: refused
      replies: [{status: 429, headers: {retry-after: "6"}, body: '{"error":{"code":"rate_limit_exceeded"}}'}, {}]
      expect: {route: spare-key, sent: [*main, *spare]}
    - eventually: true
      notBefore: {call: refused, afterMs: 6000}
      expect: {route: main, sent: [*main]}

- name: an outage skips the spare key
  builtin: true
  config: *routes
  steps:
    - replies: [{error: overloaded}, {error: overloaded}, {}]
      expect:
        route: other
        sent: [*main, *main, &other {origin: second, headers: {authorization: Bearer hunter2-other}}]

- name: the next route gets its own key and model, none of the caller's credentials, and nothing else changes
  builtin: true
  config: *routes
  steps:
    - call:
        url: $FIRST$SCRIPT/v1/chat/completions?api-version=1&token=hunter2
        headers: {authorization: Bearer hunter2, cookie: a=hunter2, openai-organization: o, openai-project: p,
          x-trace: t}
        body: '{ "seed": 9223372036854775807, "user": {"model":"é <b>"},  "model" : "mock-1", "n": 1.0 }'
      replies: [&noModel {status: 404, body: '{"error":{"message":"No such model","code":"model_not_found"}}'}, {}]
      expect:
        sent:
          - {origin: first, headers: {cookie: a=hunter2, openai-organization: o}}
          - origin: second
            path: '~^/second/s/\d+/v1/chat/completions$'
            query: api-version=1
            body: '{ "seed": 9223372036854775807, "user": {"model":"é <b>"},  "model" : "big", "n": 1.0 }'
            headers:
              authorization: Bearer hunter2-other
              cookie: null
              openai-organization: null
              openai-project: null
              x-trace: t

- name: the key goes in the dialect's header, and the model in its URL
  builtin: true
  config: *routes
  steps:
    - call:
        url: $FIRST$SCRIPT/v1beta/models/gemini-x:generateContent
        headers: {x-goog-api-key: hunter2}
        body: '{"contents":[]}'
      replies: [*noModel, {}]
      expect:
        sent:
          - {origin: first}
          - path: ~/v1beta/models/big:generateContent$
            body: '{"contents":[]}'
            headers: {x-goog-api-key: hunter2-other, authorization: null}

- name: a spare key drops the caller's organization
  builtin: true
  config: *routes
  steps:
    - call: {headers: {authorization: Bearer hunter2, openai-organization: o}}
      replies: [{error: no_credit}, {}]
      expect:
        sent:
          - *main
          - {query: '~^(key=hunter2-spare)?$',
              headers: {authorization: Bearer hunter2-spare, openai-organization: null}}

- name: a route on another origin with no key gets none
  builtin: true
  config: {routes: [{name: main, url: $FIRST}, {name: local, url: $SECOND, model: small}]}
  steps:
    - replies: [{error: no_credit}, {}]
      expect: {route: local, sent: [*main, {origin: second, query: "", headers: {authorization: null}}]}

- name: a long prompt moves to the larger context, and closes no route
  builtin: true
  config: *routes
  steps:
    - replies: [{status: 400, body: '{"error":{"code":"context_length_exceeded"}}'}, {}]
      expect: {route: other, sent: [*main, *other]}
    - expect: {route: main, sent: [*main]}

- name: a bad request and blocked content go nowhere
  builtin: true
  config: *routes
  steps:
    - replies: [{status: 400, body: '{"error":{"message":"Unknown parameter: x","code":"unknown_parameter"}}'}, {}]
      expect: {status: 400, sent: [*main]}
    - replies: [{status: 400, body: '{"error":{"message":"Blocked by the filter","code":"content_filter"}}'}, {}]
      expect: {status: 400, sent: [*main]}

- name: an application's refused key moves to its spare key
  needs: [ownKeyFailover]
  builtin: true
  config: *routes
  steps:
    - {<<: *emptyAccount, replies: [{error: auth}, {}]}

- name: a junk key borrows no other
  lacks: [ownKeyFailover]
  builtin: true
  config: *routes
  steps:
    - replies: [{error: auth}, {}]
      expect: {status: 401, sent: [*main]}

- name: silence moves on
  builtin: true
  config: {<<: *routes, stallTimeoutMs: 3000}
  steps:
    - replies: [{fault: pause}, {stream: [open, pause]}, {stream: [open, text, close]}]
      expect: {status: 200, route: other, sent: [*main, *main, *other]}

- name: whole streams hide a cut
  builtin: true
  config: {<<: *routes, wholeStreams: true}
  steps:
    - replies: [{stream: [open, text]}, {stream: [open, text, error]}, {stream: [open, text, close]}]
      expect: {status: 200, route: other, sent: [*main, *main, *other],
        asked: [&unseen {outputStarted: false}, *unseen]}

- name: a call that is no inference call uses only the first route
  builtin: true
  config: *routes
  steps:
    - *emptyAccount
    - path: /v1/batches
      replies: [{error: no_credit}, {}]
      expect: {status: 429, sent: [*main], asked: [{routes: []}]}

- name: a call that is unsafe to replay does not move
  builtin: true
  config: *routes
  steps:
    - call: {nonIdempotent: true}
      replies: [{status: 500}, {}]
      expect: {status: 500, sent: [*main], decision: {reason: REASON_UNSAFE_REPLAY}}

- name: an embedding never changes model
  builtin: true
  config: *routes
  steps:
    - path: /v1/embeddings
      replies: [{error: no_credit}, {error: no_credit}, {}]
      expect: {status: 429, sent: [*main, *spare]}

- name: an embedding keeps its model on the first route too
  builtin: true
  config: {routes: [{name: main, url: $FIRST, model: big}]}
  steps:
    - path: /v1/embeddings
      call: {body: &embedding '{"model":"vectors-1","input":"Hi"}'}
      expect: {status: 200, sent: [{body: *embedding}]}

- name: a call that refers to state goes only to the account that holds it
  builtin: true
  config: *routes
  steps:
    - path: /v1/responses
      call: {body: '{"model":"mock-1","previous_response_id":"resp_0"}'}
      replies: [{error: no_credit}, {}]
      expect: {status: 429, sent: [*main]}
    - call: {body: '{"model":"mock-1","messages":[{"content":[{"type":"file","file":{"file_id":"f"}}]}]}'}
      replies: [{error: no_credit}, {}]
      expect: {status: 429, sent: [*main]}

- name: a response that a spare key made is continued there
  builtin: true
  config: *routes
  steps:
    - {<<: *emptyAccount, path: /v1/responses}
    - path: /v1/responses
      call: {body: '{"model":"mock-1","previous_response_id":"resp_1"}'}
      replies: [{error: no_credit}, {}]
      expect: {status: 429, sent: [*spare]}

- name: a streamed response that a spare key made is continued there
  builtin: true
  config: *routes
  steps:
    - {<<: *emptyAccount, path: /v1/responses, replies: [{error: no_credit}, {stream: [open, text, close]}]}
    - path: /v1/responses
      call: {body: '{"model":"mock-1","previous_response_id":"resp_1"}'}
      expect: {status: 200, sent: [*spare]}

- name: when every route fails, the application gets the most useful error
  builtin: true
  config: *routes
  steps:
    - replies: [{error: no_credit}, {error: auth}, *noModel]
      expect:
        sent: [*main, *spare, *other]
        status: 429
        intact: false
        body: ~insufficient_quota
        decision: {action: ACTION_FAIL}
    # A cool-down steers calls, and never fails one.
    - expect: {attempts: 1, status: 200}

- name: the stand-in stays on its route
  builtin: true
  config: {<<: *routes, timeoutMs: null}
  steps:
    - decider: stop
      replies: [{error: rate_limit}]
      expect: {status: 429, sent: [*main, *main, *main]}
