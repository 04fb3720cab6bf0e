# The LiteLLM proxy, which anyone may host.
name: litellm
aliases: [litellm_proxy]
sources:
  - https://docs.litellm.ai/docs/proxy/budget_exceeded_errors
envelopes:
  - {field: error.type, codes: true}
codeFields: [error.type]
codes:
  budget_exceeded: {kind: no-credit, means: "a key's, user's or team's budget is spent"}
examples:
  - status: 422
    body: '{"error":{"type":"budget_exceeded","message":"Ask the operator.","code":"422"}}'
    kind: no-credit
