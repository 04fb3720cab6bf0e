# Cloudflare Workers AI and AI Gateway.
name: workers-ai
aliases: [cloudflare-workers-ai, cloudflare-ai-gateway]
sources:
  - https://developers.cloudflare.com/workers-ai/platform/errors/
  - error bodies quoted in public bug reports
hosts: [api.cloudflare.com, gateway.ai.cloudflare.com]
envelopes:
  - {field: errors.code, codes: true}
  - {field: error.code, codes: true}
codeFields: [errors.code, error.code]
codes:
  "2005": {kind: upstream-lost, status: 400, means: the gateway got no answer from the provider}
  "3003": {kind: malformed-request, status: 400, means: the headers or the body are missing}
  "3006": {kind: too-large, status: 413, means: the request has too many bytes}
  "3007": {kind: timeout, status: 408, means: the request timed out}
  "3008": {kind: timeout, status: 408, means: the request was broken off}
  "3023": {kind: account-blocked, status: 403, means: the account is blocked}
  "3036": {kind: daily-cap, status: 429, means: the day's free allowance is spent}
  "3039": {kind: malformed-request, status: 400, means: the fine-tune lacks required files}
  "3040": {kind: overloaded, status: 429, means: no data center has capacity}
  "3041": {kind: denied, status: 403, means: the model is private}
  "3042": {kind: no-such-model, status: 404, means: the model's name is not valid}
  "5004": {kind: malformed-request, status: 400, means: the base64 input has the wrong type}
  "5005": {kind: malformed-request, status: 405, means: the model does not support LoRA}
  "5007": {kind: no-such-model, status: 400, means: no such model or task}
  "5016": {kind: denied, status: 403, means: the model's terms have not been accepted}
  "5018": {kind: denied, status: 403, means: the model is private}
  "5019": {kind: invalid-request, status: 405, means: the SDK version is no longer served}
  "7003": {kind: missing, status: 404, means: the account id or the path is wrong}
examples:
  - status: 403
    body: '{"success":false,"errors":[{"code":3023,"message":"Unavailable."}]}'
    kind: account-blocked
