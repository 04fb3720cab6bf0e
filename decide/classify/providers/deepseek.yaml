# DeepSeek. Its error codes say less than its statuses, so only finish reasons are listed.
name: deepseek
sources:
  - https://platform.deepseek.com/api-docs/quick_start/error_codes
  - the Rust crate ds-api 0.10.7, finish_reason.rs
hosts: [api.deepseek.com]
finishReasons:
  length: {kind: no-room-for-output, means: the output limit was reached}
  content_filter: {kind: content-filter, means: a filter stopped the output}
  insufficient_system_resource: {kind: overloaded, means: inference stopped for lack of capacity}
examples:
  - status: 200
    body: '{"choices":[{"message":{"content":""},"finish_reason":"insufficient_system_resource"}]}'
    kind: overloaded
