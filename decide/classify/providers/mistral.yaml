# Mistral. The body is flat, and its type does not always fit its code.
name: mistral
aliases: [mistralai, codestral]
sources:
  - mistralai 3.14.0, ChatCompletionChoiceFinishReason
  - error bodies quoted in public bug reports
hosts: [api.mistral.ai, codestral.mistral.ai]
envelopes:
  - {field: code, codes: true}
codeFields: [code, type]
codes:
  "1300": {kind: rate-limit, status: 429, ambiguous: true, means: "a limit for a second, a minute or a month"}
  "1500": {kind: no-such-model, status: 400, means: the model's name is unknown}
  "3505": {kind: overloaded, status: 429, means: the service tier has no capacity for this model}
finishReasons:
  model_length: {kind: context-length, means: the context filled up}
  error: {kind: server-error, ambiguous: true, means: inference failed}
examples:
  - status: 429
    body: '{"object":"error","message":"Not now.","type":"invalid_request_error","code":"3505"}'
    kind: overloaded
