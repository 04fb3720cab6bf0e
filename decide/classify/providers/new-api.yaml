# The new-api and one-api relays, which anyone may host. Their own errors default to a 500.
name: new-api
aliases: [one-api, newapi, oneapi]
sources:
  - https://github.com/QuantumNous/new-api, types/error.go and controller/relay.go
envelopes:
  - {field: error.type, equals: [new_api_error, one_api_error, v_api_error, shell_api_error]}
codeFields: [error.code]
codes:
  invalid_request: {kind: malformed-request, means: the relay refused the request}
  bad_request_body: {kind: malformed-request, means: the body could not be parsed}
  read_request_body_failed: {kind: invalid-request, ambiguous: true, means: the body could not be read}
  convert_request_failed: {kind: malformed-request, means: the request has no form in the upstream's dialect}
  count_token_failed:
    kind: invalid-request
    ambiguous: true
    means: the tokens could not be counted, often over an image
  prompt_tokens_too_large: {kind: context-length, means: the prompt has too many tokens}
  sensitive_words_detected: {kind: content-filter, means: the relay's word list blocked the prompt}
  violation_fee: {kind: content-filter, means: "the upstream blocked the content, and the relay charges for that"}
  prompt_blocked: {kind: content-filter, means: the upstream blocked the prompt}
  api_not_implemented: {kind: invalid-request, status: 501, means: the relay does not have this API}
  invalid_api_type: {kind: invalid-request, means: the channel does not serve this API}
  gen_relay_info_failed: {kind: invalid-request, ambiguous: true, means: the relay could not prepare the call}
  json_marshal_failed: {kind: server-error, ambiguous: true, means: the relay could not encode the call}
  model_price_error: {kind: no-such-model, means: the operator has set no price for the model}
  get_channel_failed: {kind: no-such-model, ambiguous: true, means: no channel is left for the model}
  access_denied: {kind: denied, means: the token may not make this call}
  insufficient_user_quota: {kind: no-credit, status: 403, means: the user's credit is spent}
  pre_consume_token_quota_failed: {kind: no-credit, status: 403, means: the token's credit does not cover the call}
  "channel:no_available_key": {kind: server-error, ambiguous: true, means: all of the channel's keys are disabled}
  "channel:invalid_key": {kind: bad-key, means: the channel's key is malformed}
  "channel:param_override_invalid": {kind: invalid-request, means: the channel's parameter override is wrong}
  "channel:header_override_invalid": {kind: invalid-request, means: the channel's header override is wrong}
  "channel:model_mapped_error": {kind: invalid-request, means: the channel's model mapping is wrong}
  "channel:aws_client_error": {kind: server-error, ambiguous: true, means: the channel's AWS client could not be made}
  "channel:response_time_exceeded": {kind: timeout, means: the channel was too slow}
  do_request_failed: {kind: upstream-lost, ambiguous: true, means: the upstream could not be reached}
  read_response_body_failed: {kind: upstream-lost, means: the upstream's answer was cut}
  bad_response: {kind: server-error, ambiguous: true, means: the upstream's answer was unusable}
  bad_response_body: {kind: server-error, means: the upstream's answer could not be parsed}
  empty_response: {kind: empty-response, means: the upstream returned nothing}
  aws_invoke_error: {kind: server-error, ambiguous: true, means: the call to AWS failed}
  query_data_error: {kind: check-failed, means: the relay could not read its database}
  update_data_error: {kind: check-failed, means: the relay could not write to its database}
examples:
  - status: 500
    body: '{"error":{"code":"model_price_error","message":"Ask the operator.","type":"new_api_error"}}'
    kind: no-such-model
