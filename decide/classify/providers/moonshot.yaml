# Moonshot's platform and Kimi Code. The type is the only code.
name: moonshot
aliases: [kimi, moonshotai, kimi-coding]
sources:
  - https://platform.kimi.com/docs/api/errors
  - https://www.kimi.com/code/docs/en/kimi-code/error-reference.html
  - error bodies quoted in public bug reports
hosts: [api.moonshot.ai, api.moonshot.cn, api.kimi.com, api.kimi.ai]
envelopes:
  - {field: error.type, codes: true}
codeFields: [error.type]
codes:
  content_filter: {kind: content-filter, status: 400, means: moderation blocked the input or the output}
  invalid_authentication_error: {kind: bad-key, status: 401, means: the key is wrong}
  permission_denied_error: {kind: denied, status: 403, means: the account may not use this API}
  access_terminated_error:
    kind: usage-cap
    status: 403
    ambiguous: true
    means: a plan's allowance is spent, or the client or account is barred
  resource_not_found_error: {kind: no-such-model, status: 404, means: "no such model, or no access to it"}
  engine_overloaded_error: {kind: overloaded, status: 429, means: no capacity just now}
  exceeded_current_quota_error: {kind: no-balance, status: 429, means: the balance is too low}
  unexpected_output: {kind: server-error, status: 500, means: a fault at the provider}
examples:
  - status: 429
    body: '{"error":{"type":"exceeded_current_quota_error","message":"Check the account."}}'
    kind: no-balance
