# OpenAI: Chat Completions, Responses, and the Codex backend.
name: openai
aliases: [codex, openai-codex]
sources:
  - openai 3.77.0, types/responses/response_error.py
  - openai 3.77.0, types/responses/response.py
  - openai 3.77.0, types/beta/session_turn_error.py
  - https://developers.openai.com/api/docs/guides/error-codes
  - error bodies quoted in public bug reports and client code
hosts: [api.openai.com, "*.api.openai.com", chatgpt.com]
envelopes:
  - {field: response.error.code}
  - {field: incomplete_details.reason}
  - {field: response.incomplete_details.reason}
  - {field: error.resets_in_seconds}
codeFields: [error.code, response.error.code, error.type, code]
codes:
  connection_failed: {kind: upstream-lost, means: the model service could not be reached}
  request_timeout: {kind: timeout, means: the model service did not answer in time}
  vector_store_timeout: {kind: timeout, means: a vector store search ran out of time}
  server_overloaded: {kind: overloaded, means: no capacity just now}
  server_is_overloaded: {kind: overloaded, means: no capacity just now}
  flex_unavailable: {kind: overloaded, means: flex processing has no capacity just now}
  slow_down: {kind: rate-limit, means: traffic grew too quickly}
  credit_balance_exhausted: {kind: no-balance, means: the prepaid credit is gone}
  billing_not_active: {kind: no-credit, means: billing is not set up}
  billing_hard_limit_reached: {kind: no-credit, means: the hard spending limit was reached}
  api_key_spend_limit_exceeded: {kind: no-credit, means: the key's spending limit was reached}
  project_spend_limit_exceeded: {kind: no-credit, means: the project's spending limit was reached}
  organization_spend_limit_exceeded: {kind: no-credit, means: the organization's spending limit was reached}
  organization_usage_limit_exceeded: {kind: usage-cap, means: the usage limit that OpenAI assigns was reached}
  session_budget_exceeded: {kind: usage-cap, means: the session's budget is spent}
  usage_limit_exceeded: {kind: usage-cap, means: a plan or billing limit was reached}
  usage_limit_reached: {kind: usage-cap, means: the ChatGPT plan's allowance is spent}
  usage_not_included: {kind: plan-excludes, means: the ChatGPT plan does not cover this call}
  audio_input_unavailable: {kind: denied, means: the organization may not send audio}
  invalid_api_key: {kind: bad-key, means: the key is wrong}
  model_not_found: {kind: no-such-model, means: "no such model, or no access to it"}
  resource_not_found: {kind: missing, means: no such model or resource}
  context_length_exceeded: {kind: context-length, means: the input is longer than the context}
  executor_version_incompatible: {kind: invalid-request, means: the executor needs an upgrade}
  data_residency_mismatch: {kind: invalid-request, means: the request conflicts with the project's data region}
  bio_policy: {kind: content-filter, means: blocked under the biology policy}
  cyber_policy: {kind: content-filter, means: blocked under the security policy}
  misalignment_policy_violation: {kind: content-filter, means: a safety system stopped the model's actions}
  image_content_policy_violation: {kind: content-filter, means: an image breaks the content policy}
  invalid_image: {kind: malformed-request, means: an image is unusable}
  invalid_image_format: {kind: malformed-request, means: an image has the wrong format}
  invalid_base64_image: {kind: malformed-request, means: an image is not valid base64}
  invalid_image_mode: {kind: malformed-request, means: an image has an unsupported color mode}
  image_too_large: {kind: too-large, means: an image has too many pixels}
  image_file_too_large: {kind: too-large, means: an image has too many bytes}
  image_too_small: {kind: malformed-request, means: an image has too few pixels}
  image_parse_error: {kind: malformed-request, means: an image could not be decoded}
  unsupported_image_media_type: {kind: malformed-request, means: an image has an unsupported media type}
  empty_image_file: {kind: malformed-request, means: an image file has no content}
  failed_to_download_image: {kind: malformed-request, means: an image could not be fetched}
  image_file_not_found: {kind: malformed-request, means: an image's file id is unknown}
finishReasons:
  content_filter: {kind: content-filter, means: a filter stopped the output}
  length: {kind: no-room-for-output, means: the output limit was reached}
  max_output_tokens: {kind: no-room-for-output, means: the output limit was reached}
  max_messages: {kind: no-room-for-output, means: the limit on messages was reached}
  reasoning_deadline_exceeded: {kind: timeout, means: the model ran out of time to reason}
examples:
  - status: 200
    body: '{"type":"response.failed","response":{"error":{"code":"bio_policy","message":"Stopped."}}}'
    kind: content-filter
