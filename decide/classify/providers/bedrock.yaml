# Amazon Bedrock. In a stream the codes start with a small letter.
name: bedrock
aliases: [amazon-bedrock, aws-bedrock, bedrock_converse]
sources:
  - botocore 1.45.11, data/bedrock-runtime and data/bedrock-agent-runtime
  - anthropic 2.25.0, _cloud_clients/bedrock/_stream_decoder.py
hosts:
  - "bedrock-runtime.*.amazonaws.com"
  - "bedrock-runtime-fips.*.amazonaws.com"
  - "bedrock-agent-runtime.*.amazonaws.com"
  - "bedrock-mantle.*.api.aws"
envelopes:
  - {header: x-amzn-errortype}
  - {field: stopReason}
  - {field: "*Exception", codes: true}
  - {field: error.type, equals: [modelStreamErrorException, throttlingException, validationException]}
  - {field: error.type, codes: true}
codeFields: ["header:x-amzn-errortype", __type, "*Exception", error.type]
codes:
  ConflictException: {kind: invalid-request, status: 400, ambiguous: true, means: the operation conflicts with another}
  ResourceNotFoundException: {kind: no-such-model, status: 404, means: the model or resource does not exist}
  ServiceQuotaExceededException: {kind: rate-limit, status: 400, means: "a service quota, which a later call may pass"}
  ModelNotReadyException: {kind: model-loading, status: 429, means: the model is not ready to serve yet}
  ModelTimeoutException: {kind: timeout, status: 408, means: the model took too long}
  ModelErrorException: {kind: server-error, status: 424, ambiguous: true, means: the model failed on this request}
  ModelStreamErrorException: {kind: server-error, status: 424, ambiguous: true, means: the stream failed part way}
  DependencyFailedException:
    kind: server-error
    status: 424
    ambiguous: true
    means: a service that the agent uses failed
  InternalServerException: {kind: server-error, status: 500, means: a fault at the provider}
  BadGatewayException: {kind: upstream-lost, status: 502, means: a service that the agent uses had a fault}
  ServiceUnavailableException: {kind: overloaded, status: 503, means: the service cannot take the call just now}
finishReasons:
  max_tokens: {kind: no-room-for-output, means: the output limit was reached}
  guardrail_intervened: {kind: content-filter, means: a guardrail stopped the output}
  content_filtered: {kind: content-filter, means: a filter stopped the output}
  malformed_model_output: {kind: bad-sample, means: the model's output is malformed}
  malformed_tool_use: {kind: bad-sample, means: the model wrote a tool call that does not parse}
  model_context_window_exceeded: {kind: context-length, means: the context filled up}
examples:
  - status: 200
    body: '{"modelTimeoutException":{"message":"No."}}'
    kind: timeout
  - status: 200
    body: '{"output":{"message":{"content":[]}},"stopReason":"malformed_model_output"}'
    kind: bad-sample
