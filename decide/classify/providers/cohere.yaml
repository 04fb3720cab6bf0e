# Cohere. Its errors carry a message and no code.
name: cohere
aliases: [cohere_chat]
sources:
  - cohere 7.4.0, types/finish_reason.py and types/chat_finish_reason.py
hosts: [api.cohere.com, api.cohere.ai]
finishReasons:
  MAX_TOKENS: {kind: no-room-for-output, means: the output limit was reached}
  ERROR: {kind: server-error, ambiguous: true, means: inference failed}
  ERROR_TOXIC: {kind: content-filter, means: a filter stopped the output}
  ERROR_LIMIT: {kind: context-length, means: the context filled up}
  TIMEOUT: {kind: timeout, means: inference ran out of time}
  USER_CANCEL: {kind: canceled, means: the caller stopped the output}
examples:
  - status: 200
    body: '{"text":"","finish_reason":"ERROR_TOXIC"}'
    kind: content-filter
