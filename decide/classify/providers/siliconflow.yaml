name: siliconflow
aliases: [siliconcloud]
sources:
  - https://docs.siliconflow.cn/api-reference/chat-completions/chat-completions
  - error bodies quoted in public bug reports
hosts: [api.siliconflow.cn, api.siliconflow.com]
envelopes:
  - {field: code, codes: true}
codeFields: [code]
codes:
  "20012": {kind: no-such-model, status: 400, means: the model does not exist}
  "20015":
    kind: malformed-request
    status: 400
    ambiguous: true
    means: a parameter is wrong, or the input is too long
  "30001": {kind: no-balance, status: 402, means: the balance is too low; also seen as a 403}
  "30011": {kind: no-credit, status: 403, means: the model needs a paid balance}
  "30014": {kind: bad-key, status: 401, means: the key is wrong}
  "50505": {kind: overloaded, status: 503, means: the model is overloaded}
  "50508": {kind: overloaded, status: 503, means: the system is busy}
examples:
  - status: 402
    body: '{"code":30001,"message":"See the console.","data":null}'
    kind: no-balance
