# Volcengine Ark and BytePlus ModelArk. A dotted code that is not listed means what its first part means.
name: volcengine
aliases: [ark, doubao, byteplus]
sources:
  - https://www.volcengine.com/docs/82379/1299023
hosts: ["ark.*.volces.com", "ark.*.bytepluses.com"]
envelopes:
  - {field: error.type, equals: [BadRequest, Unauthorized, Forbidden, NotFound, TooManyRequests]}
  - {field: error.code, codes: true}
codeFields: [error.code]
codes:
  MissingParameter: {kind: malformed-request, status: 400, means: a required parameter is missing}
  InvalidArgumentError: {kind: malformed-request, status: 400, means: a message's role or image setting is wrong}
  InvalidImageURL: {kind: malformed-request, status: 400, means: an image is empty or cannot be decoded}
  Duplicate.Tags.Key: {kind: malformed-request, status: 400, means: two tags have the same key}
  OutofContextError: {kind: context-length, status: 400, means: the text and images are longer than the context}
  InvalidSubscription: {kind: plan-excludes, status: 400, means: the coding plan is missing or has expired}
  SensitiveContentDetected: {kind: content-filter, status: 400, means: the input is sensitive}
  InputTextSensitiveContentDetected: {kind: content-filter, status: 400, means: the input text is sensitive}
  InputImageSensitiveContentDetected: {kind: content-filter, status: 400, means: an input image is sensitive}
  InputVideoSensitiveContentDetected: {kind: content-filter, status: 400, means: an input video is sensitive}
  InputAudioSensitiveContentDetected: {kind: content-filter, status: 400, means: the input audio is sensitive}
  OutputTextSensitiveContentDetected: {kind: content-filter, status: 400, means: the output text is sensitive}
  OutputImageSensitiveContentDetected: {kind: content-filter, status: 400, means: the output image is sensitive}
  OutputVideoSensitiveContentDetected: {kind: content-filter, status: 400, means: the output video is sensitive}
  OutputAudioSensitiveContentDetected: {kind: content-filter, status: 400, means: the output audio is sensitive}
  InputTextRiskDetection: {kind: content-filter, status: 400, means: the risk check blocked the input text}
  InputImageRiskDetection: {kind: content-filter, status: 400, means: the risk check blocked an input image}
  OutputTextRiskDetection: {kind: content-filter, status: 400, means: the risk check blocked the output text}
  OutputImageRiskDetection: {kind: content-filter, status: 400, means: the risk check blocked the output image}
  ContentSecurityDetectionError: {kind: check-failed, status: 400, means: the risk check itself failed}
  AuthenticationError: {kind: bad-key, status: 401, means: the key is missing or wrong}
  InvalidAccountStatus: {kind: account-blocked, means: the account is not in good order}
  AccessDenied: {kind: denied, status: 403, means: the account may not use this resource}
  AccountOverdueError: {kind: no-balance, status: 403, means: the balance is below zero}
  OperationDenied: {kind: denied, status: 403, ambiguous: true, means: the operation is not allowed}
  OperationDenied.InvalidState:
    kind: passing-fault
    status: 403
    ambiguous: true
    means: the cached context or file is still being processed
  OperationDenied.ServiceNotOpen: {kind: denied, status: 403, means: the model service is not activated}
  OperationDenied.ServiceOverdue: {kind: no-balance, status: 403, means: a bill is overdue}
  OperationDenied.FileQuotaExceeded: {kind: usage-cap, status: 403, means: the file storage is full}
  InvalidEndpointOrModel: {kind: no-such-model, status: 404, means: "no such model or endpoint, or no access to it"}
  ModelNotOpen: {kind: no-such-model, status: 404, means: the account has not activated this model}
  UnsupportedModel: {kind: no-such-model, status: 404, means: the coding plan does not serve this model}
  NotFound: {kind: missing, status: 404, ambiguous: true, means: no such resource}
  RateLimitExceeded.EndpointRPMExceeded:
    kind: short-window-limit
    status: 429
    means: the endpoint's requests for a minute
  RateLimitExceeded.EndpointTPMExceeded:
    kind: short-window-limit
    status: 429
    means: the endpoint's tokens for a minute
  ModelAccountRpmRateLimitExceeded: {kind: short-window-limit, status: 429, means: the model's requests for a minute}
  ModelAccountTpmRateLimitExceeded: {kind: short-window-limit, status: 429, means: the model's tokens for a minute}
  ModelAccountIpmRateLimitExceeded: {kind: short-window-limit, status: 429, means: the model's images for a minute}
  APIAccountRpmRateLimitExceeded: {kind: short-window-limit, status: 429, means: the API's requests for a minute}
  AccountRateLimitExceeded: {kind: short-window-limit, status: 429, means: the account's calls come too often}
  InflightBatchsizeExceeded: {kind: short-window-limit, status: 429, means: too many calls at once}
  RequestBurstTooFast: {kind: rate-limit, status: 429, means: traffic grew too quickly}
  ServerOverloaded: {kind: overloaded, status: 429, means: no capacity just now}
  QuotaExceeded:
    kind: rate-limit
    status: 429
    ambiguous: true
    means: a full task queue, a spent free trial or a spent usage window
  AccountQuotaExceeded: {kind: long-window-limit, status: 429, means: the plan's usage window is spent}
  SetLimitExceeded: {kind: usage-cap, status: 429, means: the limit that the owner set was reached}
  InternalServiceError: {kind: server-error, status: 500, means: a fault at the provider}
examples:
  - status: 400
    body: '{"error":{"code":"ContentSecurityDetectionError","message":"No.","type":"BadRequest"}}'
    kind: check-failed
