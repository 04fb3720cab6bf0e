# Oracle Cloud's Generative AI service, which uses the codes common to all OCI services.
name: oci
aliases: [oracle, oci-genai]
sources:
  - https://docs.oracle.com/iaas/Content/API/References/apierrors.htm, as Oracle's own Go clients list it
hosts: ["inference.generativeai.*.oci.oraclecloud.com"]
codeFields: [code]
codes:
  CannotParseRequest: {kind: malformed-request, status: 400, means: the request is malformed}
  MissingParameter: {kind: malformed-request, status: 400, means: a required parameter is missing}
  LimitExceeded: {kind: usage-cap, status: 400, means: the tenancy's service limit would be passed}
  QuotaExceeded: {kind: usage-cap, status: 400, means: the compartment's quota would be passed}
  RelatedResourceNotAuthorizedOrNotFound:
    kind: missing
    status: 400
    means: a resource in the body is unknown or out of reach
  NotAuthenticated: {kind: bad-key, status: 401, means: the signature is missing or wrong}
  SignUpRequired: {kind: plan-excludes, status: 402, means: the tenancy has not signed up for the service}
  NotAuthorized: {kind: denied, status: 403, means: the caller lacks permission}
  NotFound: {kind: missing, status: 404, means: no such operation}
  NotAuthorizedOrNotFound: {kind: no-such-model, status: 404, means: the resource is unknown or out of reach}
  MethodNotAllowed: {kind: malformed-request, status: 405, means: the HTTP method is wrong}
  IncorrectState: {kind: server-error, status: 409, means: the resource is not ready for the operation yet}
  InvalidatedRetryToken: {kind: invalid-request, status: 409, means: the retry token can no longer be used}
  NotAuthorizedOrResourceAlreadyExists:
    kind: denied
    status: 409
    means: no permission, or the resource already exists
  NoEtagMatch: {kind: invalid-request, status: 412, means: the resource has changed}
  TooManyRequests: {kind: rate-limit, status: 429, means: calls come too often}
  InternalServerError: {kind: server-error, status: 500, means: a fault at the provider}
  MethodNotImplemented: {kind: invalid-request, status: 501, means: the service does not have this method}
  ServiceUnavailable: {kind: overloaded, status: 503, means: the service cannot take the call just now}
