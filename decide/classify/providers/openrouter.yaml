# OpenRouter. The upstream provider's own error is in error.metadata.raw.
name: openrouter
sources:
  - openrouter 1.3.277, components/apierrortype.py
  - https://openrouter.ai/docs/api/reference/errors-and-debugging
hosts: [openrouter.ai, "*.openrouter.ai"]
envelopes:
  - {field: error.metadata.error_type}
  - {field: error.metadata.provider_name}
  - {field: error.metadata.reason, codes: true}
codeFields: [error.metadata.reason, error.metadata.error_type]
codes:
  in_flight_budget_exhausted: {kind: budget-in-flight, status: 402, means: calls under way hold all of the credit}
  context_length_exceeded: {kind: context-length, means: the input is longer than the context}
  string_too_long: {kind: context-length, means: one string is longer than allowed}
  token_limit_exceeded: {kind: too-many-tokens, means: the request passes a limit on tokens}
  max_tokens_exceeded: {kind: no-room-for-output, means: the output limit was reached}
  authentication: {kind: bad-key, means: the key was refused}
  permission_denied: {kind: denied, means: the key may not make this call}
  provider_overloaded: {kind: overloaded, means: the upstream provider has no capacity}
  invalid_prompt: {kind: invalid-request, means: a message is wrong}
  not_found: {kind: missing, means: no such model or resource}
  precondition_failed: {kind: invalid-request, means: a condition of the request does not hold}
  payload_too_large: {kind: too-large, means: the body has too many bytes}
  unprocessable: {kind: invalid-request, means: the request parses but cannot be served}
  content_policy_violation: {kind: content-filter, means: a filter blocked the content}
  refusal: {kind: content-filter, means: the model declined to answer}
  invalid_image: {kind: malformed-request, means: an image is unusable}
  image_too_large: {kind: too-large, means: an image is too large}
  image_too_small: {kind: malformed-request, means: an image has too few pixels}
  unsupported_image_format: {kind: malformed-request, means: an image has an unsupported format}
  image_not_found: {kind: malformed-request, means: an image does not exist}
  image_download_failed: {kind: malformed-request, means: an image could not be fetched}
  server: {kind: server-error, ambiguous: true, means: a fault at OpenRouter}
  timeout: {kind: timeout, means: the upstream provider did not answer in time}
  unmapped: {kind: server-error, ambiguous: true, means: an upstream error that OpenRouter does not know}
examples:
  - status: 200
    body: '{"error":{"message":"Upstream said no.","metadata":{"error_type":"payload_too_large"}}}'
    kind: too-large
