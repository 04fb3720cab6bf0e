# Vercel's AI Gateway.
name: vercel
aliases: [vercel_ai_gateway, vercel-ai-gateway]
sources:
  - "@ai-sdk/gateway 3.0.252, src/errors"
  - error bodies quoted in public bug reports and client code
hosts: [ai-gateway.vercel.sh]
envelopes:
  - {field: error.type, equals: [access_policy_denied, customer_verification_required]}
codeFields: [error.type]
codes:
  invalid_request_error: {kind: invalid-request, status: 400, ambiguous: true, means: the request is wrong}
  authentication_error: {kind: bad-key, status: 401, means: the key or OIDC token was refused}
  forbidden: {kind: denied, status: 403, ambiguous: true, means: the team may not make this call}
  access_policy_denied: {kind: denied, status: 403, means: the team's policy blocks the model or provider}
  customer_verification_required: {kind: asks-for-payment, status: 403, means: the team needs a card on file}
  model_not_found: {kind: no-such-model, status: 404, means: the model does not exist}
  timeout_error: {kind: timeout, status: 408, means: the call timed out}
  failed_dependency:
    kind: server-error
    status: 424
    ambiguous: true
    means: something that the call depends on failed
  rate_limit_exceeded: {kind: rate-limit, status: 429, ambiguous: true, means: a rate limit was reached}
  internal_server_error:
    kind: server-error
    status: 500
    ambiguous: true
    means: a fault at the gateway or the provider
  response_error: {kind: server-error, status: 502, ambiguous: true, means: the answer could not be parsed}
examples:
  - status: 403
    body: '{"error":{"type":"customer_verification_required","message":"See the dashboard."}}'
    kind: asks-for-payment
