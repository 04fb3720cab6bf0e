# Alibaba Model Studio (DashScope). A dotted code that is not listed means what its first part means.
name: alibaba
aliases: [dashscope, qwen, bailian, aliyun]
sources:
  - https://www.alibabacloud.com/help/en/model-studio/error-code
  - https://help.aliyun.com/zh/model-studio/error-code
hosts: ["dashscope*.aliyuncs.com", "*.dashscope.aliyuncs.com", "*.maas.aliyuncs.com"]
envelopes:
  - {field: code, codes: true}
  - {field: error.code, codes: true}
quotaIsRate: true
codeFields: [error.code, code]
codes:
  InvalidFile: {kind: malformed-request, status: 400, means: a file does not meet the model's requirements}
  InvalidImage: {kind: malformed-request, status: 400, means: an image does not meet the model's requirements}
  InvalidImageFormat: {kind: malformed-request, status: 400, means: an image has the wrong format}
  InvalidImageResolution: {kind: malformed-request, status: 400, means: an image is too large or too small}
  InvalidInputLength: {kind: malformed-request, status: 400, means: an image's size is out of range}
  InvalidPerson: {kind: malformed-request, status: 400, means: the image does not show exactly one person}
  InvalidGarment: {kind: malformed-request, status: 400, means: the clothing image is missing}
  InvalidSchema: {kind: malformed-request, status: 400, means: the database schema is missing}
  InvalidSchemaFormat: {kind: malformed-request, status: 400, means: the database schema is malformed}
  InvalidURL: {kind: malformed-request, status: 400, means: a URL is wrong or refuses the download}
  InvalidURL.Timeout: {kind: fetch-timeout, status: 400, means: a download timed out}
  Audio: {kind: malformed-request, means: the audio does not meet the model's requirements}
  BadRequest.TooLarge: {kind: too-large, status: 400, means: the file has too many bytes}
  BadRequestException: {kind: malformed-request, status: 400, means: the file's type is unsupported}
  UnsupportedOperation: {kind: invalid-request, status: 400, means: the object does not support the operation}
  FlowNotPublished: {kind: invalid-request, status: 400, means: the flow is not published}
  ClientDisconnect: {kind: canceled, status: 400, means: the caller left before the task ended}
  Arrearage: {kind: no-balance, status: 400, means: a payment is overdue}
  DataInspectionFailed: {kind: content-filter, status: 400, means: moderation blocked the input or the output}
  data_inspection_failed: {kind: content-filter, status: 400, means: moderation blocked the input or the output}
  FaqRuleBlocked: {kind: content-filter, status: 400, means: an FAQ rule blocked the content}
  CustomRoleBlocked: {kind: content-filter, status: 400, means: the account's own rule blocked the content}
  IPInfringementSuspect: {kind: content-filter, status: 400, means: the input may infringe intellectual property}
  InvalidApiKey: {kind: bad-key, status: 401, means: the key is wrong or belongs to another region}
  AccessDenied: {kind: denied, status: 403, means: the account may not make this call}
  AccessDenied.Unpurchased: {kind: plan-excludes, status: 403, means: the service is not activated}
  Model.AccessDenied: {kind: denied, status: 403, means: the workspace may not use this model}
  App.AccessDenied: {kind: denied, status: 403, means: the key may not use this application}
  Workspace.AccessDenied: {kind: denied, status: 403, means: the key may not use this workspace}
  Endpoint.AccessDenied: {kind: no-such-model, status: 403, means: the model was withdrawn}
  AllocationQuota.FreeTierOnly: {kind: no-credit, status: 403, means: the free tier is spent and paid use is off}
  ModelNotFound: {kind: no-such-model, status: 404, means: "no such model, or no access to it"}
  model_not_supported: {kind: no-such-model, status: 404, means: the compatible API does not serve this model}
  WorkSpaceNotFound: {kind: missing, status: 404, means: no such workspace}
  Conflict: {kind: invalid-request, status: 409, ambiguous: true, means: a deployment already has this name}
  Throttling.RateQuota: {kind: short-window-limit, status: 429, means: the requests for a second or a minute}
  LimitRequests: {kind: short-window-limit, status: 429, means: the requests for a second or a minute}
  limit_requests: {kind: short-window-limit, status: 429, means: the requests for a second or a minute}
  Throttling.BurstRate: {kind: rate-limit, status: 429, means: traffic grew too quickly}
  limit_burst_rate: {kind: rate-limit, status: 429, means: traffic grew too quickly}
  Throttling.Concurrency: {kind: short-window-limit, status: 429, means: too many calls at once}
  Throttling.ServiceOverloaded: {kind: overloaded, status: 429, means: no capacity just now}
  Throttling.ResourceExhausted: {kind: overloaded, status: 429, means: no capacity just now}
  CommodityNotPurchased: {kind: plan-excludes, status: 429, means: the workspace has no subscription}
  PrepaidBillOverdue: {kind: no-balance, status: 429, means: the prepaid subscription has run out}
  PostpaidBillOverdue: {kind: no-balance, status: 429, means: the pay-as-you-go bill is overdue}
  BudgetLimitExceeded: {kind: no-credit, status: 429, means: the budget that the owner set is spent}
  InternalError.FileUpload: {kind: server-error, status: 500, means: a file could not be stored}
  InternalError.Upload: {kind: server-error, status: 500, means: the result could not be stored}
  InternalError.Timeout: {kind: timeout, status: 500, means: the task ran out of time}
  InternalError.DataInspection: {kind: check-failed, status: 500, means: moderation is unavailable}
  SystemError: {kind: server-error, status: 500, means: a fault at the provider}
  ModelServiceFailed: {kind: server-error, status: 500, means: the call to the model failed}
  RequestTimeOut: {kind: timeout, status: 500, means: the model did not answer in time}
  ResponseTimeout: {kind: timeout, status: 500, means: the stream ran out of time}
  InvokePluginFailed: {kind: server-error, status: 500, means: a plugin failed}
  AppProcessFailed: {kind: server-error, status: 500, means: the application's flow failed}
  RewriteFailed: {kind: server-error, status: 500, means: the prompt could not be rewritten}
  RetrivalFailed: {kind: server-error, status: 500, means: the document search failed}
  ModelServingError: {kind: overloaded, means: "the service is saturated, sent as a 500 or a 503"}
  ModelUnavailable: {kind: overloaded, status: 503, means: the model is down for a time}
  GatewayTimeout.InputDownload: {kind: fetch-timeout, status: 504, means: a download timed out}
examples:
  - status: 429
    body: '{"code":"PostpaidBillOverdue","message":"See the console.","request_id":"1"}'
    kind: no-balance
