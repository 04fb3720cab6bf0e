# DeepSeek Harness is no provider, but labels each failure with a code of its own. It guesses many
# of them from a few words, so all are ambiguous. A code such as HTTP_502 is read as a status.
name: deepseek-harness
sources:
  - the failures that the plugin in clients/dsh receives
callerCodes: true
envelopes:
  - {field: error.code, codes: true}
codeFields: [error.code]
codes:
  ABORTED: {kind: canceled, ambiguous: true, means: the caller stopped the call}
  AUTH: {kind: bad-key, ambiguous: true, means: the credentials were refused}
  INVALID_CREDENTIAL: {kind: bad-key, ambiguous: true, means: the stored key is unusable}
  MISSING_CREDENTIAL: {kind: bad-key, ambiguous: true, means: no key is stored}
  QUOTA: {kind: quota-spent, ambiguous: true, means: the error speaks of a quota or a balance}
  RATE_LIMIT: {kind: rate-limit, ambiguous: true, means: a rate limit was reached}
  CONTEXT_WINDOW_EXCEEDED: {kind: context-length, ambiguous: true, means: the input is longer than the context}
  INVALID_REQUEST: {kind: malformed-request, ambiguous: true, means: the request is wrong}
  UNSUPPORTED_CONTENT: {kind: malformed-request, ambiguous: true, means: the model cannot take this content}
  UNSUPPORTED_OPTION: {kind: malformed-request, ambiguous: true, means: the model does not have this option}
  UNSUPPORTED_REASONING_EFFORT: {kind: malformed-request, ambiguous: true, means: the model lacks this effort}
  NO_ADAPTER: {kind: no-such-model, ambiguous: true, means: no adapter serves the provider}
  UNKNOWN_MODEL: {kind: no-such-model, ambiguous: true, means: the adapter does not know the model}
  EMPTY_RESPONSE: {kind: empty-response, ambiguous: true, means: the model returned nothing}
  TRANSPORT: {kind: connection-lost, ambiguous: true, means: the network failed}
  STREAM_CLOSED: {kind: connection-lost, ambiguous: true, means: the stream ended too soon}
  SERVER: {kind: server-error, ambiguous: true, means: a fault at the provider}
