# Baidu Qianfan. Version 1 reports numbers inside a 200, and version 2 reports names in OpenAI's envelope.
name: qianfan
aliases: [baidu, ernie, wenxin]
sources:
  - qianfan 0.4.12.3, consts.py (APIErrorCode and RetryErrCodes)
  - https://cloud.baidu.com/doc/qianfan-api/s/Om9b4yj3w
  - public client code, for 336006, 336007 and 336103
hosts: [qianfan.baidubce.com, "qianfan.*.baidubce.com", aip.baidubce.com]
envelopes:
  - {field: error_msg, status: 200}
  - {field: error.type, equals: [unsafe_request]}
  - {field: error.code, codes: true}
codeFields: [error_code, error.code]
codes:
  "1": {kind: server-error, ambiguous: true, means: an unspecified fault}
  "2": {kind: overloaded, means: the service is unavailable for a time}
  "3": {kind: malformed-request, means: the API has no such method}
  "4": {kind: rate-limit, means: the cluster's request limit was reached}
  "6": {kind: denied, means: the application may not use this API}
  "13": {kind: bad-key, ambiguous: true, means: the service token could not be obtained}
  "14": {kind: bad-key, means: IAM refused the credentials}
  "15": {kind: check-failed, ambiguous: true, means: "the application was not found, which Baidu's SDK retries"}
  "17": {kind: daily-cap, means: the day's requests are used up}
  "18": {kind: short-window-limit, means: the requests for a second}
  "19": {kind: usage-cap, means: the total of requests is used up}
  "100": {kind: bad-key, means: the access token parameter is wrong}
  "110": {kind: bad-key, means: the access token is wrong}
  "111": {kind: bad-key, means: the access token has expired}
  "336000": {kind: server-error, means: a fault at the provider}
  "336001": {kind: malformed-request, means: an argument is wrong}
  "336002": {kind: malformed-request, means: the body is not JSON}
  "336003": {kind: malformed-request, ambiguous: true, means: "a parameter is wrong, or the input is too long"}
  "336004": {kind: denied, means: the account lacks permission}
  "336005": {kind: no-such-model, means: the model's API name does not exist}
  "336006": {kind: malformed-request, means: the request is wrong}
  "336007": {kind: context-length, ambiguous: true, means: "the input was refused, usually for its length"}
  "336100": {kind: overloaded, means: the load is too high}
  "336101": {kind: malformed-request, means: the HTTP method is wrong}
  "336103": {kind: context-length, ambiguous: true, means: "the input was refused, usually for its length"}
  "336104": {kind: malformed-request, means: the system field is wrong}
  "336105": {kind: malformed-request, means: the user setting is wrong}
  "336501": {kind: short-window-limit, means: the requests for a minute}
  "336502": {kind: short-window-limit, means: the tokens for a minute}
  "500000": {kind: server-error, means: a fault in the console API}
  malformed_json: {kind: malformed-request, status: 400, means: the body is not JSON}
  invalid_messages: {kind: malformed-request, status: 400, means: the messages are malformed}
  invalid_plugin_argument: {kind: malformed-request, status: 400, means: a plugin refused its argument}
  invalid_image_generation_prompt: {kind: malformed-request, status: 400, means: the image prompt is wrong}
  invalid_image_generation_refer_image: {kind: malformed-request, status: 400, means: the reference image is wrong}
  characters_too_long: {kind: context-length, status: 400, means: the input has too many characters}
  tokens_too_long: {kind: context-length, status: 400, means: the input has too many tokens}
  image_url_unsafe: {kind: content-filter, status: 400, means: an image is unsafe}
  invalid_model: {kind: no-such-model, means: "the model is missing, unknown or not open to the account"}
  no_parameter_permission: {kind: denied, status: 401, means: the account may not use this parameter}
  invalid_appid: {kind: denied, status: 401, means: the account may not use this application}
  invalid_iam_token: {kind: bad-key, status: 401, means: the token is wrong or has expired}
  system_unsafe: {kind: content-filter, status: 403, means: the system field is unsafe}
  user_setting_unsafe: {kind: content-filter, status: 403, means: the user setting is unsafe}
  functions_unsafe: {kind: content-filter, status: 403, means: a function's text is unsafe}
  account_overdue: {kind: no-balance, status: 403, means: the balance is below zero}
  model_offline: {kind: no-such-model, status: 403, means: the model was withdrawn}
  method_not_supported: {kind: malformed-request, status: 405, means: only POST is accepted}
  rpm_rate_limit_exceeded: {kind: short-window-limit, status: 429, means: the requests for a minute}
  tpm_rate_limit_exceeded: {kind: short-window-limit, status: 429, means: the tokens for a minute}
  input_tpm_rate_limit_exceeded: {kind: short-window-limit, status: 429, means: the input tokens for a minute}
  output_tpm_rate_limit_exceeded: {kind: short-window-limit, status: 429, means: the output tokens for a minute}
  user_rate_limit_exceeded: {kind: short-window-limit, status: 429, means: the application's requests for a second}
  preemptible_rate_limit_exceeded:
    kind: short-window-limit
    status: 429
    means: the preemptible pool's requests for a second
  Offline_batch_reasoning_refused: {kind: rate-limit, status: 429, means: batch traffic is refused for now}
  cluster_rate_limit_exceeded: {kind: short-window-limit, status: 429, means: the cluster's requests for a second}
  cluster_rpm_rate_limit_exceeded: {kind: short-window-limit, status: 429, means: the cluster's requests for a minute}
  cluster_tpm_rate_limit_exceeded: {kind: short-window-limit, status: 429, means: the cluster's tokens for a minute}
  dispatch_internal_error: {kind: server-error, status: 500, means: a fault in the dispatcher}
  image_generation_interal_error: {kind: server-error, status: 500, means: a fault in the image service}
examples:
  - status: 200
    body: '{"error_code":17,"error_msg":"No more."}'
    kind: daily-cap
