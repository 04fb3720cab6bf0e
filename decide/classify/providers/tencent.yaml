# Tencent Hunyuan and LKEAP. Errors come inside a 200. A dotted code that is not listed means what its first part means.
name: tencent
aliases: [hunyuan, lkeap, tencentcloud]
sources:
  - tencentcloud-sdk-python-hunyuan 3.1.180, errorcodes.py
  - tencentcloud-sdk-python-lkeap 3.1.173, errorcodes.py
hosts:
  - "hunyuan*.tencentcloudapi.com"
  - "lkeap*.tencentcloudapi.com"
  - api.hunyuan.cloud.tencent.com
  - api.lkeap.cloud.tencent.com
envelopes:
  - {field: Response.Error.Code}
codeFields: [Response.Error.Code]
codes:
  FailedOperation: {kind: server-error, ambiguous: true, means: the operation failed with no reason given}
  FailedOperation.ConsoleServerError: {kind: server-error, means: a fault in the console service}
  FailedOperation.EngineServerError: {kind: server-error, means: a fault in the engine}
  FailedOperation.InternalError: {kind: server-error, means: an internal fault}
  FailedOperation.UnKnowError: {kind: server-error, means: an unspecified fault}
  FailedOperation.UploadResultFileFailed: {kind: server-error, means: the result could not be stored}
  FailedOperation.EngineRequestTimeout: {kind: timeout, means: the engine did not answer in time}
  FailedOperation.FileParseTimeout: {kind: timeout, means: parsing the document took too long}
  FailedOperation.EngineServerLimitExceeded: {kind: overloaded, means: the engine is at its limit}
  FailedOperation.DownloadError: {kind: malformed-request, means: the logo could not be fetched}
  FailedOperation.ImageDownloadError: {kind: malformed-request, means: the logo could not be fetched}
  FailedOperation.ImageDecodeFailed: {kind: malformed-request, means: the logo could not be decoded}
  FailedOperation.FileParseError: {kind: malformed-request, means: the file could not be parsed}
  FailedOperation.NonsupportParse: {kind: malformed-request, means: this kind of file is unsupported}
  FailedOperation.GenerateImageFailed: {kind: content-filter, means: the image is sensitive}
  FailedOperation.FreeResourcePackExhausted: {kind: no-credit, means: the free package is spent}
  FailedOperation.ResourcePackExhausted: {kind: no-credit, means: the package is spent}
  FailedOperation.ServiceStopArrears: {kind: no-balance, means: the service was stopped over a debt}
  FailedOperation.ServiceNotActivated: {kind: plan-excludes, means: the service is not activated}
  FailedOperation.UnOpenError: {kind: plan-excludes, means: the service is not activated}
  FailedOperation.ServiceStop: {kind: plan-excludes, means: the owner stopped the service}
  FailedOperation.SetPayModeExceed: {kind: long-window-limit, means: the billing mode was changed too often this month}
  FailedOperation.PartnerAccountUnSupport: {kind: denied, means: a partner account cannot use the service}
  FailedOperation.UserUnAuthError: {kind: account-blocked, means: the owner's identity is not verified}
  InternalError: {kind: server-error, means: an internal fault}
  InvalidParameter: {kind: malformed-request, means: "a parameter, file or image is wrong"}
  InvalidParameterValue: {kind: malformed-request, means: a parameter's value is wrong}
  InvalidParameterValue.Model: {kind: no-such-model, means: the model does not exist}
  LimitExceeded: {kind: quota-exceeded, ambiguous: true, means: a quota was passed}
  LimitExceeded.ExceededMaxPagesError: {kind: too-large, means: the file has too many pages}
  LimitExceeded.TooLargeFileError: {kind: too-large, means: the file has too many bytes}
  OperationDenied.ImageIllegalDetected: {kind: content-filter, means: moderation blocked an image}
  OperationDenied.TextIllegalDetected: {kind: content-filter, means: moderation blocked the text}
  RequestLimitExceeded: {kind: short-window-limit, means: calls come too often}
  ResourceNotFound: {kind: missing, means: no such resource}
  ResourceInsufficient.ChargeResourceExhaust: {kind: no-credit, means: the paid resources are spent}
  ResourceUnavailable.InArrears: {kind: no-balance, means: the account is in debt}
  ResourceUnavailable.LowBalance: {kind: no-balance, means: the balance is too low}
  ResourceUnavailable.ResourcePackageRunOut: {kind: no-credit, means: the package is spent}
  ResourceUnavailable.NotExist: {kind: plan-excludes, means: the service may not be activated}
  ResourceUnavailable.StopUsing: {kind: plan-excludes, means: the account's service was stopped}
  ResourcesSoldOut.ChargeStatusException: {kind: plan-excludes, means: the billing state is not in order}
examples:
  - status: 200
    body: '{"Response":{"Error":{"Code":"ResourceUnavailable.InArrears","Message":"No."}}}'
    kind: no-balance
