# MiniMax. Its own API reports errors inside a 200, where a code of 0 is success.
name: minimax
aliases: [minimaxi]
sources:
  - https://platform.minimax.io/docs/api-reference/errorcode
hosts: [api.minimax.io, api.minimax.chat, "*.minimaxi.com", "*.minimaxi.chat"]
envelopes:
  - {field: base_resp.status_code}
codeFields: [base_resp.status_code]
codes:
  "1000": {kind: server-error, ambiguous: true, means: an unspecified fault}
  "1001": {kind: timeout, means: the request timed out}
  "1002": {kind: rate-limit, means: a rate limit was reached}
  "1004": {kind: bad-key, means: the key is wrong or belongs to another group}
  "1008": {kind: no-balance, means: the balance is too low}
  "1024": {kind: server-error, means: an internal fault}
  "1026": {kind: content-filter, means: the input is sensitive}
  "1027": {kind: content-filter, means: the output is sensitive}
  "1033": {kind: server-error, means: a system or database fault}
  "1039": {kind: rate-limit, ambiguous: true, means: a limit on tokens was reached}
  "1041": {kind: short-window-limit, means: too many connections}
  "1042": {kind: malformed-request, means: the input has too many invisible characters}
  "1043": {kind: invalid-request, means: the audio does not match its transcript}
  "1044": {kind: invalid-request, means: the cloning sample does not match its text}
  "2013": {kind: malformed-request, ambiguous: true, means: "a parameter is wrong, or the input is too long"}
  "2037": {kind: invalid-request, means: the voice sample is too short or too long}
  "2039": {kind: invalid-request, means: the voice id is taken}
  "2042": {kind: denied, means: the voice belongs to another account}
  "2045": {kind: rate-limit, means: traffic grew too quickly}
  "2048": {kind: invalid-request, means: the prompt audio is too long}
  "2049": {kind: bad-key, means: the key is wrong}
  "2056": {kind: long-window-limit, means: the 5-hour allowance is spent}
  "20132": {kind: invalid-request, means: the sample or the voice id is wrong}
examples:
  - status: 200
    body: '{"base_resp":{"status_code":1008,"status_msg":"See the console."}}'
    kind: no-balance
