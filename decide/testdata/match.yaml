# A group's conditions, the order of groups, and what a broad match leaves out.
policy:
  retry:
    base: {maxRetries: 4, baseDelayMs: 100, maxDelayMs: 9000}
    errorPolicies:
      - {name: phrase, match: {errorRegex: 'gpu \d+ fell|显存|a/b "c"|🔥'}}
      - {name: code, match: {responsePath: "$.faults[*]['fault code']", valueIn: [7001, E_WARM, true]}}
      - {name: second, match: {responsePath: "$[1].x"}}
      - {name: both, match: {statusCodes: [409], errorRegex: locked}}
      - {name: stop, match: {providers: [acme], statusCodes: [502]}, policy: {action: fail}}
      - {name: none, match: {providers: [acme], statusCodes: [507]}, policy: {maxRetries: 0}}
      - {name: insist, match: {providers: [stubborn]}, policy: {action: retry}}
      - {name: insist-429, match: {providers: [payer], statusCodes: [429]}, policy: {action: retry}}
      - {name: model, match: {providers: ["*.Acme.io", ac*e], models: ["*-mini*"]}}
      - {name: auth, match: {providers: [rotating], classes: [auth]}}
      - {name: permanent, match: {providers: [odd], transient: false}}
      - {name: range, match: {statusCodes: ["500-502", 404, 429]}}
      - {name: hundred, match: {statusCodes: [5xx]}}
empty: &empty {error: {code: insufficient_quota, message: "You exceeded your current quota, please check your plan and billing details."}}
cases:
  - {id: regex-in-body, request: {status: 400, body: "gpu 3 fell off"}, want: {action: retry, group: phrase}}
  - {id: regex-in-error, request: {error: "gpu 3 fell off"}, want: {action: retry, group: phrase}}
  - {id: regex-unicode-escapes, request: {status: 400, body: '{"m":"\u663e\u5b58"}'}, want: {group: phrase}}
  - {id: regex-surrogate-pair, request: {status: 400, body: '{"m":"\ud83d\udd25"}'}, want: {group: phrase}}
  - {id: regex-short-escapes, request: {status: 400, body: '{"m":"a\/b \"c\""}'}, want: {group: phrase}}
  - {id: regex-skips-echo, request: {status: 422, body: {detail: [{msg: bad, input: {text: "gpu 3 fell"}}]}}, want: {action: fail, group: base}}
  - {id: regex-skips-cut-echo, request: {status: 422, body: '{"messages": [{"content": "gpu 3 fell'}, want: {group: base}}
  - {id: regex-reads-past-echo, request: {status: 422, body: {input: "]}", msg: gpu 3 fell}}, want: {group: phrase}}
  - {id: path-number, request: {status: 400, body: {faults: [{a: 1}, {fault code: 7001}]}}, want: {group: code}}
  - {id: path-number-as-string, request: {status: 400, body: {faults: [{fault code: "7001"}]}}, want: {group: code}}
  - {id: path-boolean, request: {status: 400, body: {faults: [{fault code: true}]}}, want: {group: code}}
  - {id: path-other-value, request: {status: 400, body: {faults: [{fault code: 70011}]}}, want: {group: base}}
  - {id: path-in-event, request: {status: 200, body: "event: error\ndata: {\"faults\":[{\"fault code\":\"E_WARM\"}]}\n\n"}, want: {group: code}}
  - {id: path-in-cut-json, request: {status: 400, body: '{"faults":[{"fault code":"E_WARM","more":"ab'}, want: {group: code}}
  - {id: path-present, request: {status: 400, body: '[0, {"x": false}]'}, want: {group: second}}
  - {id: path-null, request: {status: 400, body: '[0, {"x": null}]'}, want: {group: base}}
  - {id: path-index-is-not-a-key, request: {status: 400, body: '{"1": {"x": 1}}'}, want: {group: base}}
  - {id: all-conditions, request: {status: 409, body: locked}, want: {action: retry, group: both}}
  - {id: one-condition, request: {status: 400, body: locked}, want: {action: fail, group: base}}
  - {id: action-fail, request: {status: 502, provider: acme}, want: {reason: not_retryable, group: stop, message: action is fail in group stop}}
  - {id: zero-retries, request: {status: 507, provider: acme}, want: {reason: not_retryable, group: none, maxRetries: 0, message: maxRetries is 0}}
  - {id: globs-ignore-case, request: {status: 503, provider: EU.acme.io, model: org/GPT-mini/2}, want: {group: model}}
  - {id: glob-in-the-middle, request: {status: 503, provider: ace, model: -mini}, want: {group: model}}
  - {id: glob-is-anchored, request: {status: 503, provider: eu.acme.io.example, model: x-mini}, want: {group: hundred}}
  - {id: names-take-transient-only, request: {status: 401, provider: ace, model: x-mini}, want: {action: fail, group: base}}
  - {id: action-lifts-narrowing, request: {status: 401, provider: stubborn}, want: {action: retry, group: insist}}
  - {id: class-overrides-classifier, request: {status: 401, provider: rotating}, want: {action: retry, group: auth}}
  - {id: transient-false, request: {status: 400, provider: odd}, want: {action: retry, group: permanent}}
  - {id: status-range, request: {status: 502}, want: {group: range}}
  - {id: status-hundred, request: {status: 599}, want: {group: hundred}}
  - {id: listed-404-is-retried, request: {status: 404, body: {error: {code: model_not_found}}}, want: {action: retry, group: range}}
  - {id: listed-501-is-retried, request: {status: 501}, want: {action: retry, group: range}}
  - {id: status-passes-empty-account, request: {status: 429, body: *empty}, want: {reason: not_retryable, group: base, advice: add_credit}}
  - {id: hint-does-not-fill-an-account, request: {status: 429, body: *empty, retryAfter: "7200"}, want: {reason: not_retryable, hintMs: 7200000}}
  - {id: action-takes-empty-account, request: {status: 429, body: *empty, provider: payer}, want: {action: retry, group: insist-429}}
  - {id: no-response-has-no-status, request: {error: connection reset by peer}, want: {action: retry, group: base}}
  - {id: cancel-beats-any-group, request: {error: context canceled, provider: stubborn}, want: {reason: not_retryable, failureClass: canceled}}
