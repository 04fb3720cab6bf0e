# Amazon SageMaker endpoints. A ModelError wraps the container's own status and body.
name: sagemaker
aliases: [aws-sagemaker, sagemaker_chat]
sources:
  - botocore 1.45.11, data/sagemaker-runtime
  - error bodies quoted in public bug reports
hosts: ["runtime.sagemaker.*.amazonaws.com", "runtime-fips.sagemaker.*.amazonaws.com"]
envelopes:
  - {field: OriginalStatusCode}
  - {field: ErrorCode, codes: true}
  - {header: x-amzn-errortype}
codeFields: [ErrorCode, "header:x-amzn-errortype", __type]
codes:
  CLIENT_ERROR_FROM_MODEL:
    kind: invalid-request
    status: 424
    ambiguous: true
    means: the container answered with a 4xx
  INTERNAL_FAILURE_FROM_MODEL:
    kind: server-error
    status: 424
    ambiguous: true
    means: the container answered with a 5xx
  ModelError: {kind: server-error, status: 424, ambiguous: true, means: the container answered with an error}
  ModelNotReadyException: {kind: model-loading, status: 429, means: the endpoint is still starting or loading the model}
  InternalFailure: {kind: server-error, status: 500, means: a fault at the provider}
  ServiceUnavailable: {kind: overloaded, status: 503, means: the service cannot take the call just now}
  InternalDependencyException: {kind: server-error, status: 530, means: a service that SageMaker uses had a fault}
  InternalStreamFailure: {kind: server-error, means: the stream failed at the provider}
  ModelStreamError: {kind: server-error, ambiguous: true, means: the container's stream failed}
  ModelInvocationTimeExceeded: {kind: timeout, means: the container did not finish in time}
  StreamBroken: {kind: upstream-lost, means: the connection to the container was cut}
examples:
  - status: 200
    body: '{"ErrorCode":"ModelInvocationTimeExceeded","Message":"Stopped."}'
    kind: timeout
