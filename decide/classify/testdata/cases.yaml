# Failures, listed under the rule that must decide them. Every rule needs one.
# `message` stands for the body {"error": {"message": ...}}, with `code` beside it.
# Unless written, hintMs is 0, and neverBegan and uncertain are false.
# The time is 2030-01-01 00:00 UTC.
canceled:
  - {error: 'Post "https://llm.test/timeout": context canceled'}
  - {error: "AbortError: This operation was aborted\n    at Timeout._onTimeout (app.js:1:1)"}
  - {code: ABORTED, message: stream aborted}
untrusted-certificate:
  - {error: "PKIX path building failed", neverBegan: true}
  - {error: "fetch failed: SELF_SIGNED_CERT_IN_CHAIN", neverBegan: true}
  - {status: 500, message: "tls: failed to verify certificate"}
unusable-key:
  - {error: 'net/http: invalid header field value for "Authorization"', neverBegan: true}
bad-address:
  - {error: 'unsupported protocol scheme ""', neverBegan: true}
larger-than-limit:
  - {status: 429, message: Request too large for m on tokens per min}
  - {status: 429, message: "TPM: Limit 8,000, Used 0, Requested ~9,100. Try again in 8s.", hintMs: 8000}
no-allowance:
  - {status: 429, headers: {x-ratelimit-limit-requests: "0"}, scope: model}
  - {status: 429, headers: {RateLimit: "limit=0, remaining=0, reset=30"}, hintMs: 30000}
  - {status: 429, message: "Quota exceeded for metric: requests, limit: 0. Retry in 4s.", hintMs: 4000}
  - {status: 429, message: Over the rate limit of 0 tokens per minute}
budget-in-flight:
  - {status: 402, code: in_flight_budget_exhausted, message: wait for other calls}
  - {status: 402, body: '{"error":{"metadata":{"limit_source":"in_flight_budget"}}}'}
no-balance:
  - {status: 200, body: '{"base_resp":{"status_code":1008,"status_msg":"no"}}', scope: key}
  - {status: 429, headers: {x-should-retry: "true"}, message: Insufficient balance}
  - {status: 429, message: "Insufficient balance. Concurrency: 1"}
asks-for-payment:
  - {status: 403, message: Please top up}
no-credit:
  - {status: 429, message: 账户余额已用尽，请稍后重试, retryAfter: "1", hintMs: 1000}
  - {error: "Error code: 400 - {'error': {'param': None, 'ok': False, 'message': \"You don't have enough credits\"}}"}
  - {status: 429, body: '{"error":{"message":"Your balance is too low to go o'}
  - {status: 500, code: SERVER, message: '500: {"error":{"message":"out of credits"}}'}
plan-excludes:
  - {status: 429, message: Your subscription has expired.}
  - {status: 200, body: '{"Response":{"Error":{"Message":"账号已停服"}}}'}
  - {status: 429, message: This model does not have a free tier}
account-blocked:
  - {status: 429, message: This organization has been disabled.}
  - {status: 429, message: Access was terminated for a violation of the terms}
fair-use-block:
  - {status: 429, message: 不符合公平使用策略，请求频率受限}
daily-cap:
  - status: 429
    body: >-
      [{"error":{"details":[{"violations":[{"quotaId":"CallsPerMinutePerProject"},
      {"quotaId":"CallsPerDayPerProject"}]},{"retryDelay":"9s"}]}}]
    hintMs: 9000
  - {status: 429, message: "Over requests_per_model_per_day. Retry in 9s", hintMs: 9000}
short-window-refusal:
  - {status: 403, message: Concurrency limit of 2 reached}
short-window-limit:
  - {error: "Type validation failed: too many requests per minute"}
  - {status: 403, message: Too many simultaneous calls for this key}
  - {status: 429, code: QUOTA, message: quota exceeded for tokens per minute}
  - {status: 429, message: "Limit 900 tokens per min, Used 800, Requested 200. Try again in 1m0.5s", hintMs: 60500}
  - {status: 429, message: 每分钟最多 10 次，1分30秒后再试, hintMs: 90000}
limit-frees-soon:
  - {status: 429, message: "Rate limit on requests per day. Try again in 8.64s.", hintMs: 8640}
limit-frees-later:
  - status: 429
    message: "Rate limit on tokens per day. Try again in 1 hour and 2 minutes."
    hintMs: 3720000
    transient: true
  - status: 429
    message: rate limited
    headers: {anthropic-ratelimit-unified-5h-status: rejected, anthropic-ratelimit-unified-5h-reset: "1893459600"}
    hintMs: 3600000
long-window-limit:
  - status: 429
    message: "Weekly allowance reached. It will reset at 2030-01-01 09:00:00"
    hintMs: 3600000
    transient: false
  - {status: 429, code: team_monthly_rate_limited, message: sorry}
quota-resets-soon:
  - {status: 429, message: Your quota will reset after 3s., hintMs: 3000}
  - {status: 403, message: "Quota will be replenished in 00:00:41.", hintMs: 41000}
usage-cap:
  - status: 429
    body: '{"error":{"type":"usage_limit_reached","resets_at":1893456900,"resets_in_seconds":800}}'
    hintMs: 800000
  - {status: 429, message: The account reached its configured inference limit}
  - {status: 429, message: Membership quota exceeded}
  - {status: 429, message: "Limit hit, resets later"}
  - {status: 429, message: All keys have exhausted their quota}
limit-for-hours:
  - {status: 403, message: "Out of call volume quota, replenished in 1.02:00:00", hintMs: 93600000}
  - {status: 429, message: Token rate limit. Retry after 86400 seconds., hintMs: 86400000, transient: true}
context-length:
  - {status: 500, message: 9000 tokens do not fit in the context window}
  - {status: 400, message: 输入内容过长}
  - {status: 400, code: CONTEXT_WINDOW_EXCEEDED, message: no}
  - {status: 429, code: context_length_exceeded, message: 负载已饱和，请稍后再试}
too-many-tokens:
  - {status: 400, message: too many tokens}
too-large:
  - {status: 500, message: request body too large}
content-filter:
  - {code: CONTENT_REFUSED, message: No.}
  - {status: 200, body: '{"error":{"message":"Judged unsafe"}}', uncertain: true, transient: false}
  - {status: 200, body: '{"promptFeedback":{"blockReason":"OTHER"}}'}
  - {status: 200, body: '{"candidates":[{"finishReason":"SAFETY"}]}'}
  - {status: 500, code: sensitive_words_detected, message: no}
bad-key:
  - {code: ACCOUNT_SIGN_IN_REQUIRED, message: No.}
  - {status: 200, body: '{"error_code":14,"error_msg":"No."}', scope: key}
  - {error: "APIConnectionError: Incorrect API key. Please try again later."}
  - {status: 400, message: The API key has expired}
  - {status: 500, message: Reauthentication needed}
  - {status: 500, message: "No Authorization header was sent"}
region-blocked:
  - {status: 400, message: Your location is not supported}
  - {status: 403, message: Service unavailable in your region}
routes-cooling-down:
  - {status: 429, message: "No deployments available. Try again in 5 seconds", hintMs: 5000}
model-loading:
  - {status: 503, body: '{"error":"Model m is loading","estimated_time":20.0001}', hintMs: 20001}
no-such-model:
  - status: 500
    message: >-
      Failed to route the request for user bob in team red of organization acme, project demo, workspace main,
      account 7 (plan pro, tier 2, message role user, input text prompt with tool and image): the model gpt-x
      was not found
    scope: model
  - {status: 503, message: 模型 m 无可用渠道}
  - {code: NO_ADAPTER, message: nothing serves it}
  - {status: 503, message: 该分组不支持您请求的模型}
model-cannot-run:
  - {status: 500, message: the model requires more GPU memory than is free, transient: false}
  - {status: 400, message: Model loading stopped for insufficient system resources, transient: false}
bad-sample:
  - {status: 400, body: '{"error":{"code":"tool_use_failed","failed_generation":"insufficient balance"}}'}
overloaded:
  - {status: 503, message: The model m is overloaded, scope: model}
  - {status: 529, message: Overloaded, scope: provider}
  - {status: 400, message: 伺服器忙碌中，請稍後再試}
  - status: 502
    body: '{"error":{"message":"Insufficient balance?","metadata":{"raw":"{\"error\":\"Overloaded\"}"}}}'
  - {status: 200, body: "data: {\"delta\":{\"text\":\"no credit\"}}\n\nevent: error\ndata: servers are busy\n\n"}
  - status: 200
    body: 'data: {"type":"response.failed","response":{"status":"failed","error":{"code":"server_is_overloaded"}}}'
  - {status: 200, body: "{\"response\":\"hi\"}\n{\"error\":\"server busy\"}\n"}
  - {code: AUTH, message: Overloaded}
  - {status: 429, message: "High demand: the request exceeds the size allowed at peak"}
  - {status: 503, message: "Busy: maximum pending requests exceeded"}
  - {status: 200, body: '{"choices":[{"finish_reason":"insufficient_system_resource"}]}'}
  - {status: 503, message: No credentials available}
quota-as-throttle:
  - {status: 429, message: usage allocated quota exceeded}
  - {status: 429, provider: dashscope.aliyuncs.com, code: insufficient_quota, message: quota}
  - status: 429
    body: >-
      {"error":{"message":"{\"error\":{\"message\":\"quota. Retry in 3.5s\",
      \"status\":\"RESOURCE_EXHAUSTED\",\"details\":[{\"retryDelay\":\"3s\"}]}}"}}
    hintMs: 3500
quota-spent:
  - {status: 429, code: insufficient_quota, message: "See https://llm.test/rate-limits"}
rate-limit:
  - {status: 402, message: "Rate limited. Retry in 10s", hintMs: 10000}
  - {status: 403, message: "Over the limit. Retry in 10s", hintMs: 10000}
  - {status: 200, message: Please wait 20 seconds, hintMs: 20000}
  - {status: 429, message: 请求过于频繁，请在 30 秒后重试, hintMs: 30000}
  - {status: 429, message: Rate limited. Buy more credits to raise your usage limit.}
  - {status: 429, message: "Account restricted for too many requests. Try again in 20s", hintMs: 20000}
  - {status: 400, headers: {X-Amzn-ErrorType: "ThrottlingException:http://internal.test/"}}
  - {code: RATE_LIMIT, message: wait}
  - {error: "Too many tokens, wait a little"}
  - {status: 200, body: '{"throttlingException":{"message":"The request rate is too high"}}'}
  - {status: 400, code: INVALID_ARGUMENT, message: The fetcher was throttled}
quota-exceeded:
  - {status: 403, message: Quota exceeded}
malformed-request:
  - {status: 400, provider: api.z.ai, code: "1213", message: No., scope: request}
  - {status: 422, body: '{"detail":[{"msg":"Field required","input":{"message":"overloaded, try again in 5s"}}]}'}
  - {status: 400, message: "1 validation error [input_value='insufficient balance']"}
  - {status: 500, message: field input is required}
  - {status: 500, message: "Unknown filter at row 3, column 9"}
  - {status: 500, message: Prefill is incompatible with thinking}
  - {status: 400, message: "<400> InternalError.Algo: no"}
  - {status: 500, message: A tool result came without its call}
timeout:
  - {error: "dial tcp 192.0.2.1:443: i/o timeout", neverBegan: true}
  - {error: "request canceled (Client.Timeout exceeded while awaiting headers)"}
  - {code: TIMEOUT, message: The operation was aborted}
  - {code: TIMEOUT, message: stream idle timeout after 300000ms}
fetch-timeout:
  - {status: 400, message: Timeout while downloading the picture}
cannot-connect:
  - {error: "connect ECONNREFUSED 127.0.0.1:443", neverBegan: true}
  - {error: "read ECONNRESET, then ECONNREFUSED"}
connection-lost:
  - {error: websocket closed with status code 1008, scope: provider}
  - {error: "Invalid API key? Possible causes: many; caused by ECONNRESET"}
  - {error: "error sending request: operation was canceled: connection was not ready"}
  - {error: connection reset after 30s}
  - {status: 200, error: "stream ended before its final event: unexpected EOF"}
  - {error: "[WinError 10054] Eine Verbindung wurde getrennt"}
  - {error: "Response payload is not completed: <TransferEncodingError: 400, message='short'>"}
  - {error: The call ended without any chunks}
empty-response:
  - {error: model returned a completed response with no content}
passing-fault:
  - {status: 400, message: "Not ready, try again in a few minutes"}
  - {status: 400, message: Failed to get a response from the origin}
invalid-request:
  - {error: "Your request failed. Please try again. Reason: 400 Bad Request"}
  - {error: "NonTransientAiException: 400 - Bad Request"}
  - {status: 400, code: upstream_error, message: Invalid argument}
  - {status: 400, code: invalid_request_error, message: Please try again later, uncertain: true}
  - {status: 200, body: 'data: {"error":{"type":"invalid_request_error","message":"no"}}'}
denied:
  - {status: 403, message: You do not have access to this model, scope: model}
  - {status: 400, message: Access denied}
browser-challenge:
  - {status: 403, body: "<html><script>var overloaded</script><title>Just a moment...</title></html>"}
server-error:
  - {status: 500, code: server_error, message: context canceled}
  - {status: 200, body: '{"error":{"type":"api_error","message":"Internal server error"}}'}
  - {status: 500, message: "Internal error. No credits were charged."}
  - {status: 500, code: server_error, message: "CUDA error: invalid argument"}
  - {status: 500, code: server_error, message: "Failed to parse input at pos 9: invalid api key"}
  - {error: The provider returned an error, uncertain: true}
  - {status: 500, code: invalid_model_output, message: Try again later}
  - {error: An error was encountered while running the model}
  - {status: 500, code: server_error, message: The request exceeded the maximum time}
  - {status: 502, message: Bad gateway. This typically indicates an overloaded origin}
upstream-lost:
  - {status: 503, body: "reset reason: connection termination"}
network-error:
  - {error: "APIConnectionError: Connection error."}
  - {error: BadStatusLine}
missing:
  - {status: 404, body: '{"detail":"Not Found"}'}
error-in-success:
  - {status: 200, body: '{"choices":[{"error":{"message":"oops"}}]}', recognized: false, uncertain: true}
no-room-for-output:
  - {error: "The stream was disconnected: incomplete response, reason: max_output_tokens"}
  - {status: 200, body: '{"choices":[{"message":{"content":"","reasoning_content":"hm"},"finish_reason":"length"}]}'}
empty-answer:
  - {status: 200, body: '{"choices":null}'}
  - {status: 200}
  - {status: 200, body: '{"choices":[{"message":{"role":"assistant","content":null},"finish_reason":"stop"}]}'}
  - {status: 200, body: '{"status":"completed","error":null,"output":[],"text":{"verbosity":"low"}}'}
  - {status: 200, body: '{"usageMetadata":{"promptTokenCount":5}}'}
  - {status: 200, body: ": keep-alive\n\n: keep-alive\n\ndata: [DONE]\n\n"}
check-failed:
  - {status: 402, message: Could not verify your subscription}
  - {status: 500, message: 鉴权服务异常}
  - {status: 401, message: "Authentication Error, can't reach database server"}
quota-resets-later:
  - {status: 429, message: The quota will reset after 25m, hintMs: 1500000, transient: true}
relayed-refusal:
  - {status: 503, error: "ServiceUnavailableError: MidStreamFallbackError: BadRequestError: no"}
  - {status: 500, message: 'Error from provider(p,m: 400): {"message":"no"}'}
  - {status: 424, body: '{"OriginalStatusCode":400,"Message":"InternalServerException"}'}
  - {status: 500, message: "upstream gave status code 400"}
  - {status: 502, message: "Provider error 400: no"}
  - {status: 500, message: "InternalServerError: the model gave status 400"}
  - {status: 502, message: "Stream closed: 400 Bad Request"}
relayed-denial:
  - {status: 500, message: This key is not allowed to use the model}
  - {status: 500, message: 'ProviderException - {"http_code":"401"}'}
no-such-model-behind-relay:
  - {status: 429, code: model_not_found, message: 负载已饱和，请稍后再试}
fault-as-denial:
  - {status: 403, code: server_error, message: the origin sent no JSON}
  - {status: 403, code: upstream_unavailable, message: Retry later}
refusal-as-fault:
  - {status: 500, code: invalid_request_error, message: no}
status-429:
  - {status: 429, provider: content-moderation.openai.azure.com, scope: key}
  - {status: 429, headers: {RateLimit: "limit=100, remaining=0, reset=30"}, hintMs: 30000}
  - {status: 429, headers: {x-ratelimit-limit-tokens: "0", retry-after: "5"}, hintMs: 5000}
  - {status: 429, message: Unsafe pace}
  - {status: 429, message: "upstream said Retry-After: 30", hintMs: 30000}
  - {status: 429, message: Retry after 3 attempts failed}
  - {status: 429, message: Your quota will reset after 0s.}
  - {status: 429, retryAfter: "7200", hintMs: 7200000, transient: true, recognized: false}
  - {status: 429, retryAfter: "9", headers: {Retry-After-MS: "8514.2", retry-after: "1"}, hintMs: 8515}
  - {status: 429, retryAfter: "-1", headers: {retry-after-ms: "0", Retry-After: "2"}, hintMs: 2000}
  - {status: 429, headers: {RateLimit: '"day";r=90;t=8000, "api"; r=0; t=55'}, hintMs: 55000}
  - status: 429
    headers:
      x-ratelimit-remaining-tokens: "0"
      x-ratelimit-reset-tokens: "7.66s"
      x-ratelimit-remaining-requests: "5"
      x-ratelimit-reset-requests: "2m"
    hintMs: 7660
  - {status: 429, body: '{"error":{"metadata":{"headers":{"X-RateLimit-Reset":"1893456030000"}}}}', hintMs: 30000}
  - {status: 429, code: QUOTA, message: "id req_011CTpmQuota413", uncertain: true, transient: true}
  - {status: 400, body: '{"error":{"code":429}}', recognized: true}
  - {error: '{"$metadata":{"httpStatusCode":429}}'}
  - {status: 429, message: Input token limit exceeded}
  - {status: 429, message: Retry budget exhausted}
status-timeout: [{status: 504}]
status-overloaded:
  - {status: 503, body: '{"error_code":14,"message":"Service unavailable"}', scope: provider}
  - {status: 503, body: '{"error_code":14,"error_msg":"Service unavailable"}'}
  - status: 503
    retryAfter: "Wed, 21 Oct 2026 07:28:20 GMT"
    headers:
      Date: "Wed, 21 Oct 2026 07:28:00 GMT"
    hintMs: 20000
  - {code: HTTP_503, message: no}
  - {status: 503, message: 停服维护中}
status-not-implemented: [{status: 501, recognized: false}]
status-origin-tls: [{status: 526}]
status-server:
  - {status: 500, body: '{"error":{"code":1213,"message":"Deadlock found"}}', scope: provider}
  - {error: "502 status code (no body)"}
  - {status: 999}
status-402: [{status: 402}]
status-auth:
  - {status: 401}
  - {status: 401, message: Please try again later}
  - {error: "[403]: No."}
status-not-found: [{status: 404}, {status: 404, message: Please try again later}]
status-413: [{status: 413}]
status-4xx:
  - status: 400
    message: No.
    headers: {x-ratelimit-remaining-tokens: "0", x-ratelimit-reset-tokens: "7s"}
    hintMs: 7000
    uncertain: true
  - {status: 400, code: SERVER, message: "512 is odd", uncertain: true}
  - {status: 422, message: Please try again later}
server-verdict:
  - {status: 500, headers: {x-should-retry: "false"}, transient: false, recognized: true}
  - {status: 400, headers: {X-Should-Retry: "true"}, transient: true}
no-response: [{status: 0, recognized: false}]
application-bug:
  - {error: "KeyError: 'x'", transient: false}
  - {error: "KeyError: 'timeout'", provider: llm-proxy.internal}
unknown:
  - {code: MALFORMED_RESPONSE, message: "malformed SSE payload: invalid api key", uncertain: true}
  - {error: The gizmo is sad, uncertain: true, transient: false}
  - {status: 200, body: "Rate limit exceeded means that you should try again in 5s"}
  - {status: 200, body: '{"choices":[{"message":{"content":"overloaded","annotations":[{"title":"Rate limits"}]}}]}'}
  - {code: ODD, message: "original request: invalid api key", uncertain: true}
misconfigured:
  - {status: 500, code: server_error, message: "No module named 'boto3'", transient: false}
missing-reference:
  - {status: 404, message: "Previous response with id 'r1' not found.", scope: request}
