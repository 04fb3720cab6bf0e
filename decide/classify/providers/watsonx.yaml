name: watsonx
aliases: [ibm, watsonx_text]
sources:
  - ibm-watsonx-ai 1.9.2, client.py
  - error bodies quoted in public bug reports and client code
hosts: ["*.ml.cloud.ibm.com", "*.wxai.ibm.com", wxai.ibmforusgov.com]
envelopes:
  - {field: errors.code, codes: true}
codeFields: [errors.code]
codes:
  token_quota_reached: {kind: usage-cap, status: 403, means: the plan's tokens for the month are spent}
  rate_limit_reached_requests: {kind: short-window-limit, status: 429, means: calls come too often}
  consumption_limit_reached: {kind: overloaded, status: 429, means: the free tier's shared pool for the model is full}
  model_not_supported: {kind: no-such-model, means: "the model is unknown, withdrawn or outside the plan"}
examples:
  - status: 403
    body: '{"errors":[{"code":"token_quota_reached","message":"Rejected."}],"status_code":403}'
    kind: usage-cap
