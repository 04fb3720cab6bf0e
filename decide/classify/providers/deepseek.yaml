# DeepSeek. Its error codes say less than its statuses, so only finish reasons are listed.
name: deepseek
sources:
  - https://api-docs.deepseek.com/api/create-chat-completion
hosts: [api.deepseek.com]
envelopes:
  - {header: x-ds-trace-id}
finishReasons:
  length: {kind: no-room-for-output, means: the output limit was reached}
  content_filter: {kind: content-filter, means: a filter stopped the output}
  insufficient_system_resource: {kind: overloaded, means: inference stopped for lack of capacity}
  aborted: {kind: server-error, means: the provider broke off the output}
examples:
  - status: 200
    body: '{"choices":[{"message":{"content":""},"finish_reason":"insufficient_system_resource"}]}'
    kind: overloaded
