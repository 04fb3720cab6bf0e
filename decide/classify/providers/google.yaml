# The Gemini API, Vertex AI and Code Assist.
name: google
aliases: [gemini, vertex, vertex_ai, google-vertex, googleapis]
sources:
  - google-genai 3.12.0, types.py (FinishReason and BlockedReason)
  - error bodies quoted in public bug reports
hosts:
  - generativelanguage.googleapis.com
  - aiplatform.googleapis.com
  - "*-aiplatform.googleapis.com"
  - "*.rep.googleapis.com"
  - "*cloudcode-pa.googleapis.com"
envelopes:
  - {field: error.status, equals: [FAILED_PRECONDITION, INVALID_ARGUMENT, RESOURCE_EXHAUSTED, UNAVAILABLE]}
  - {field: error.details.reason, codes: true}
  - {field: candidates.finishReason}
  - {field: promptFeedback.blockReason}
quotaIsRate: true
codeFields: [error.details.reason, promptFeedback.blockReason, error.status]
codes:
  API_KEY_INVALID: {kind: bad-key, status: 400, means: the key is wrong or has expired}
  INSUFFICIENT_G1_CREDITS_BALANCE: {kind: no-balance, status: 429, means: the plan's credits are spent}
  MODEL_CAPACITY_EXHAUSTED: {kind: overloaded, status: 429, means: the model has no capacity just now}
  FAILED_PRECONDITION:
    kind: invalid-request
    status: 400
    ambiguous: true
    means: the region or the billing state rules out the call
  NOT_FOUND: {kind: missing, status: 404, ambiguous: true, means: no such model or file}
  UNAVAILABLE: {kind: overloaded, status: 503, ambiguous: true, means: no capacity just now}
  # Reasons for blocking a prompt. OTHER is a block here, but not as a finish reason.
  BLOCKED_REASON_UNSPECIFIED: {kind: content-filter, means: the prompt was blocked with no reason given}
  SAFETY: {kind: content-filter, means: a safety filter blocked the prompt}
  OTHER: {kind: content-filter, means: the prompt was blocked for another reason}
  BLOCKLIST: {kind: content-filter, means: the prompt holds a listed term}
  PROHIBITED_CONTENT: {kind: content-filter, means: the prompt holds forbidden content}
  IMAGE_SAFETY: {kind: content-filter, means: the prompt is unsafe for making images}
  MODEL_ARMOR: {kind: content-filter, means: Model Armor blocked the prompt}
  JAILBREAK: {kind: content-filter, means: the prompt was taken for a jailbreak}
finishReasons:
  MAX_TOKENS: {kind: no-room-for-output, means: the output limit was reached}
  CONTINUATION: {kind: no-room-for-output, means: "the output limit was reached, and the caller may continue"}
  SAFETY: {kind: content-filter, means: a safety filter stopped the output}
  RECITATION: {kind: content-filter, means: the output may repeat a source}
  LANGUAGE: {kind: content-filter, means: the output is in an unsupported language}
  BLOCKLIST: {kind: content-filter, means: the output holds a listed term}
  PROHIBITED_CONTENT: {kind: content-filter, means: the output may be forbidden}
  SPII: {kind: content-filter, means: the output may hold personal data}
  IMAGE_SAFETY: {kind: content-filter, means: a safety filter stopped the image}
  IMAGE_PROHIBITED_CONTENT: {kind: content-filter, means: the image may be forbidden}
  IMAGE_RECITATION: {kind: content-filter, means: the image may repeat a source}
  ESCALATION: {kind: content-filter, means: an escalation rule filtered the request}
  MODEL_ARMOR: {kind: content-filter, means: Model Armor blocked the output}
  PUP_LIMITED_DISABLED: {kind: account-blocked, means: the account is restricted for prohibited use}
  MISSING_THOUGHT_SIGNATURE: {kind: malformed-request, means: the request lacks a thought signature}
  MALFORMED_FUNCTION_CALL: {kind: bad-sample, means: the model wrote a call that does not parse}
  MALFORMED_RESPONSE: {kind: bad-sample, means: the model's output is malformed}
  UNEXPECTED_TOOL_CALL: {kind: bad-sample, means: the model called a tool that was not offered}
  TOO_MANY_TOOL_CALLS: {kind: bad-sample, means: the model kept calling tools and gave no answer}
  NO_IMAGE: {kind: empty-response, means: the model made no image}
  IMAGE_OTHER: {kind: empty-response, ambiguous: true, means: the image stopped with no reason given}
  OTHER: {kind: empty-response, ambiguous: true, means: the output stopped with no reason given}
examples:
  - status: 200
    body: '{"promptFeedback":{"blockReason":"JAILBREAK"}}'
    kind: content-filter
  - status: 200
    body: '{"candidates":[{"finishReason":"PUP_LIMITED_DISABLED"}]}'
    kind: account-blocked
