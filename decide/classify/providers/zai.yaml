# Z.ai and Zhipu's BigModel. Most account problems come as a 429.
name: zai
aliases: [zhipu, zhipuai, bigmodel, z-ai, glm]
sources:
  - https://docs.z.ai/api-reference/api-code
  - https://docs.bigmodel.cn/cn/faq/api-code
  - https://docs.z.ai/api-reference/llm/chat-completion
hosts: [api.z.ai, open.bigmodel.cn]
envelopes:
  - {field: error.code, codes: true}
codeFields: [error.code]
codes:
  "1000": {kind: bad-key, status: 401, means: authentication failed}
  "1001": {kind: bad-key, status: 401, means: the request has no credentials}
  "1002": {kind: bad-key, status: 401, means: the token is wrong}
  "1003": {kind: bad-key, status: 401, means: the token has expired}
  "1004": {kind: bad-key, status: 401, means: the token was refused}
  "1005": {kind: denied, status: 401, means: a second factor is needed}
  "1100": {kind: check-failed, ambiguous: true, means: the account could not be read or written}
  "1110": {kind: account-blocked, status: 429, means: the account is inactive}
  "1111": {kind: account-blocked, status: 429, means: the account does not exist}
  "1112": {kind: account-blocked, status: 429, means: the account is locked}
  "1113": {kind: no-balance, status: 429, means: no balance and no resource package}
  "1120": {kind: check-failed, status: 429, means: the account cannot be reached just now}
  "1121": {kind: account-blocked, status: 429, means: the account is locked for irregular use}
  "1200": {kind: server-error, status: 500, ambiguous: true, means: the call failed with no reason given}
  "1210": {kind: malformed-request, status: 400, means: a parameter is wrong}
  "1211": {kind: no-such-model, status: 400, means: the model does not exist}
  "1212": {kind: malformed-request, status: 400, means: the model cannot be called in this way}
  "1213": {kind: malformed-request, status: 400, means: a required field is missing}
  "1214": {kind: malformed-request, status: 400, means: a field is wrong}
  "1215": {kind: malformed-request, status: 400, means: two fields exclude each other}
  "1220": {kind: denied, status: 403, means: the account may not use this API}
  "1221": {kind: missing, status: 400, means: the API was withdrawn}
  "1222": {kind: missing, status: 400, means: the API does not exist}
  "1230": {kind: server-error, status: 500, means: the call failed part way}
  "1231": {kind: invalid-request, status: 400, means: a request with this id already exists}
  "1234": {kind: server-error, status: 500, means: a network fault at the provider; also seen as a 400}
  "1261": {kind: context-length, status: 400, means: the prompt is too long}
  "1300": {kind: content-filter, status: 400, means: a policy blocked the call}
  "1301": {kind: content-filter, status: 400, means: the input or output may be unsafe}
  "1302": {kind: short-window-limit, status: 429, means: too many calls at once}
  "1303": {kind: short-window-limit, status: 429, means: calls come too often}
  "1304": {kind: daily-cap, status: 429, means: the day's calls are used up}
  "1305": {kind: overloaded, status: 429, means: the service is overloaded or throttled}
  "1308": {kind: long-window-limit, status: 429, means: a usage window is spent until it resets}
  "1309": {kind: plan-excludes, status: 429, means: the coding plan has expired}
  "1310": {kind: long-window-limit, status: 429, means: the week's or month's allowance is spent}
  "1311": {kind: plan-excludes, status: 429, means: the plan does not include this model}
  "1312": {kind: overloaded, status: 429, means: the model has too much traffic}
  "1313": {kind: fair-use-block, status: 429, means: the account is restricted under the fair-use policy}
  "1314": {kind: plan-excludes, status: 429, means: the enterprise plan has expired}
  "1315": {kind: plan-excludes, status: 429, means: the key belongs to another product}
  "1316": {kind: long-window-limit, status: 429, means: "the 5-hour allowance is spent, with no balance for more"}
  "1317": {kind: long-window-limit, status: 429, means: "the 7-day allowance is spent, with no balance for more"}
  "1318": {kind: long-window-limit, status: 429, means: the 5-hour allowance and the member's budget are spent}
  "1319": {kind: long-window-limit, status: 429, means: the 7-day allowance and the member's budget are spent}
  "1320": {kind: long-window-limit, status: 429, means: the 5-hour allowance and the company's budget are spent}
  "1321": {kind: long-window-limit, status: 429, means: the 7-day allowance and the company's budget are spent}
finishReasons:
  sensitive: {kind: content-filter, means: moderation stopped the output}
  network_error: {kind: server-error, means: inference failed}
  model_context_window_exceeded: {kind: context-length, means: the context filled up}
examples:
  - status: 429
    body: '{"error":{"code":"1311","message":"Not for this account."}}'
    kind: plan-excludes
