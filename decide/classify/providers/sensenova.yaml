# SenseNova. One throttle comes under many codes, so the message often says more.
name: sensenova
aliases: [sensetime]
sources:
  - https://github.com/CorvinYu/sensenova-429-analysis
  - https://github.com/jacek4yang/sensenova-proxy, docs/sensenova-compatibility.md
hosts: ["*.sensenova.cn", "*.sensenova.ai"]
envelopes:
  - {field: error.code, codes: true}
quotaIsRate: true
codeFields: [error.code]
codes:
  "8": {kind: rate-limit, status: 429, ambiguous: true, means: "the requests for a minute, or a spent plan"}
  "16": {kind: bad-key, status: 401, means: the credentials are missing or wrong}
  "429001": {kind: short-window-limit, status: 429, means: the tokens for a minute}
  "429003": {kind: short-window-limit, status: 429, means: the tokens or requests for a minute}
examples:
  - status: 429
    body: '{"error":{"message":"Not now.","type":"invalid_request_error","code":"429001"}}'
    kind: short-window-limit
