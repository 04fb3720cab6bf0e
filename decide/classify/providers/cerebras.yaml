name: cerebras
sources:
  - cerebras-cloud-sdk 2.0.0, _client.py
  - error bodies quoted in public bug reports
hosts: [api.cerebras.ai]
envelopes:
  - {field: type, equals: [too_many_requests_error, too_many_tokens_error, payment_required_error]}
codeFields: [code]
codes:
  request_quota_exceeded:
    kind: rate-limit
    status: 429
    ambiguous: true
    means: a limit on requests for a minute, an hour or a day
  token_quota_exceeded:
    kind: rate-limit
    status: 429
    ambiguous: true
    means: a limit on tokens for a minute, an hour or a day
  queue_exceeded: {kind: overloaded, status: 429, means: the queue is full}
  payment_required: {kind: asks-for-payment, status: 402, means: the account must pay first}
examples:
  - status: 429
    body: '{"message":"Not now.","type":"too_many_requests_error","code":"queue_exceeded"}'
    kind: overloaded
