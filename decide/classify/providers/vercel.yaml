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
  authentication_error: {kind: bad-key, status: 401, means: the key or OIDC token was refused}
  access_policy_denied: {kind: denied, status: 403, means: the team's policy blocks the model or provider}
  customer_verification_required: {kind: asks-for-payment, status: 403, means: the team needs a card on file}
  model_not_found: {kind: no-such-model, status: 404, means: the model does not exist}
  timeout_error: {kind: timeout, status: 408, means: the call timed out}
  failed_dependency:
    kind: server-error
    status: 424
    ambiguous: true
    means: something that the call depends on failed
  response_error: {kind: server-error, status: 502, ambiguous: true, means: the answer could not be parsed}
examples:
  - status: 403
    body: '{"error":{"type":"customer_verification_required","message":"See the dashboard."}}'
    kind: asks-for-payment
