# Anthropic. Many other providers copy this envelope and fill it loosely, so most types are ambiguous.
name: anthropic
aliases: [claude]
sources:
  - anthropic 2.25.0, types/shared/error_type.py
  - anthropic 2.25.0, types/stop_reason.py and types/beta/beta_stop_reason.py
  - error bodies quoted in public bug reports
hosts: [api.anthropic.com]
envelopes:
  - {field: type, equals: [error, message]}
codeFields: [error.details.error_code, error.type]
codes:
  enforced_spend_limit_reached: {kind: no-credit, status: 429, means: the monthly spending limit was reached}
  billing_error: {kind: asks-for-payment, status: 402, means: the account has a billing problem}
  not_found_error: {kind: missing, status: 404, ambiguous: true, means: no such model or resource}
  conflict_error: {kind: server-error, status: 409, ambiguous: true, means: the resource was changed at the same time}
  memory_precondition_failed_error:
    kind: invalid-request
    means: the memory is not in the state that the request expects
  memory_path_conflict_error: {kind: invalid-request, means: another memory already has this path}
  api_error: {kind: server-error, status: 500, ambiguous: true, means: a fault at the provider}
  timeout_error: {kind: timeout, status: 504, means: the provider ran out of time}
  overloaded_error: {kind: overloaded, status: 529, means: no capacity just now}
finishReasons:
  refusal: {kind: content-filter, means: a safety classifier stopped the output}
  max_tokens: {kind: no-room-for-output, means: the output limit was reached}
  model_context_window_exceeded: {kind: context-length, means: the context filled up}
  schema_enforcement_failed: {kind: bad-sample, means: the output did not fit the schema}
  server_timeout: {kind: timeout, means: the server ran out of time}
examples:
  - status: 200
    body: '{"type":"error","error":{"type":"billing_error","message":"See the console."}}'
    kind: asks-for-payment
