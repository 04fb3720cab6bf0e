# iFlytek Spark. The source gives no statuses.
name: iflytek
aliases: [spark, xunfei, xfyun]
sources:
  - https://github.com/iFLYTEK-OP/websdk-java-demo, the Spark error lists
  - https://www.xfyun.cn/doc/spark
hosts: ["*.xf-yun.com"]
envelopes:
  - {field: header.sid}
  - {field: sid}
  - {field: error.code, equals: ["10007", "10013", "10014", "10019", "10907", "11200", "11201", "11202", "11203"]}
codeFields: [header.code, code, error.code]
codes:
  "10000": {kind: server-error, ambiguous: true, means: the WebSocket upgrade failed}
  "10001": {kind: server-error, ambiguous: true, means: the caller's message could not be read}
  "10002": {kind: server-error, ambiguous: true, means: a message could not be sent to the caller}
  "10003": {kind: malformed-request, means: the message is malformed}
  "10004": {kind: malformed-request, means: the data does not fit the schema}
  "10005": {kind: malformed-request, means: a parameter's value is wrong}
  "10006": {kind: short-window-limit, means: the user is already connected elsewhere}
  "10007": {kind: short-window-limit, means: the user's last question is still being answered}
  "10008": {kind: overloaded, means: no capacity just now}
  "10009": {kind: upstream-lost, means: the engine could not be reached}
  "10010": {kind: upstream-lost, ambiguous: true, means: receiving from the engine failed}
  "10011": {kind: upstream-lost, means: sending to the engine failed}
  "10012": {kind: server-error, ambiguous: true, means: "a fault in the engine, or its refusal of the request"}
  "10013": {kind: content-filter, means: moderation blocked the input}
  "10014": {kind: content-filter, means: moderation blocked the output}
  "10015": {kind: account-blocked, means: the application is barred}
  "10016": {kind: denied, ambiguous: true, means: "a missing grant, spent tokens or too many calls at once"}
  "10017": {kind: server-error, means: the history could not be cleared}
  "10019": {kind: content-filter, means: the conversation may be sensitive}
  "10021": {kind: content-filter, means: moderation blocked the input}
  "10022": {kind: content-filter, means: moderation blocked the image}
  "10110": {kind: overloaded, means: the service is busy}
  "10163": {kind: malformed-request, means: the engine refused the parameters}
  "10222": {kind: upstream-lost, means: a network fault at the engine}
  "10223": {kind: overloaded, means: no engine node was found}
  "10907": {kind: context-length, means: the history and question have too many tokens}
  "11200": {kind: denied, means: "the application lacks the grant, or has used it up"}
  "11201": {kind: daily-cap, means: the day's requests are used up}
  "11202": {kind: short-window-limit, means: the requests for a second}
  "11203": {kind: short-window-limit, means: too many calls at once}
examples:
  - status: 200
    body: '{"header":{"code":11201,"message":"No more.","sid":"a1"}}'
    kind: daily-cap
