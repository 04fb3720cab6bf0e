# The mix that the benchmarks send: failures in the shapes that providers use, with
# the headers and counters that the clients add. inputs_test.go checks their answers.
call: &call {requestId: 6f1c2d0e-8a47-4b5e-9c31-2f7d90ab34e6, elapsedMs: 412, waiting: 3, recentAttempts: 48, recentFailures: 4}
json: &json {content-type: application/json, date: "Tue, 05 Jan 2027 09:30:00 GMT", server: cloudflare}
cases:
  - id: token-limit-with-headers
    request:
      <<: *call
      status: 429
      provider: api.openai.com
      model: gpt-4.1
      retryAfter: "7"
      headers:
        <<: *json
        retry-after-ms: "6120"
        x-ratelimit-limit-tokens: "450000"
        x-ratelimit-remaining-requests: "4991"
        x-ratelimit-remaining-tokens: "1210"
        x-ratelimit-reset-tokens: 59.838s
      body:
        error:
          message: "Rate limit reached for gpt-4.1 in organization org-0000 on tokens per min (TPM): Limit 450000, Used 448790, Requested 47110. Please try again in 6.12s. Visit the account page to learn more."
          type: tokens
          param: null
          code: rate_limit_exceeded
    want: {action: retry, delayMs: 6120}
  - id: terse-token-limit
    request:
      <<: *call
      status: 429
      attempt: 2
      provider: sensenova
      model: deepseek-v4-flash
      headers: {content-type: application/json}
      body: {message: inference tpm exhausted, type: invalid_request_error, code: "429001"}
    want: {action: retry, failureClass: rate_limit}
  - id: overloaded
    request:
      <<: *call
      status: 529
      provider: api.anthropic.com
      model: claude-sonnet-4-5
      context: {priority: high}
      headers: {<<: *json, x-should-retry: "true"}
      body: {type: error, error: {type: overloaded_error, message: Overloaded}, request_id: req_0000000000000000000000}
    want: {action: retry, failureClass: overloaded}
  - id: wait-in-the-body
    request:
      <<: *call
      status: 429
      provider: generativelanguage.googleapis.com
      model: gemini-2.5-flash
      headers: *json
      body:
        error:
          code: 429
          message: You exceeded your current quota, please check your plan and billing details.
          status: RESOURCE_EXHAUSTED
          details:
            - "@type": type.googleapis.com/google.rpc.QuotaFailure
              violations: [{quotaId: GenerateRequestsPerMinutePerProjectPerModel, quotaValue: "1000"}]
            - {"@type": type.googleapis.com/google.rpc.RetryInfo, retryDelay: 14s}
    want: {action: retry, delayMs: 14000}
  - id: empty-account
    request:
      <<: *call
      status: 429
      provider: open.bigmodel.cn
      model: glm-4.6
      headers: *json
      body: {error: {code: "1113", message: 账户余额不足，请充值后再调用。}}
    want: {action: fail, failureClass: quota}
  - id: prompt-too-long
    request:
      <<: *call
      status: 400
      provider: gpu.internal
      model: Qwen/Qwen3-32B
      headers: {content-type: application/json, server: uvicorn}
      body: {object: error, message: "This model's maximum context length is 32768 tokens, but the request has 40211.", type: BadRequestError, code: 400}
    want: {action: fail, failureClass: context_length}
  - id: gateway-page
    request:
      <<: *call
      status: 502
      provider: relay.example.com
      model: gpt-4.1
      headers: {content-type: text/html, server: nginx}
      body: "<html>\r\n<head><title>502 Bad Gateway</title></head>\r\n<body>\r\n<center><h1>502 Bad Gateway</h1></center>\r\n<hr><center>nginx</center>\r\n</body>\r\n</html>\r\n"
    want: {action: retry}
  - id: connection-reset
    request:
      <<: *call
      provider: api.deepseek.com
      model: deepseek-chat
      remainingMs: 590000
      error: "openai.APIConnectionError: Connection error.\ncaused by httpx.ReadError: [Errno 104] Connection reset by peer"
    want: {action: retry, failureClass: transport}
