# Phrases that say how to read the text beside them. The code knows each group by name.

# A span or a point in time follows.
wait-after:
  status: 429
  phrases:
    - phrase: >-
        (again|retry|retrying possible|available|replenished|reset|refresh|renew|resume|recover) (in|after) [about|
        approximately|around]
      matches: Try again in about 5s
      not: Failed in 5s
    - phrase: (again|retry|reset|available|refresh|renew|access) (at|on)
      matches: It resets at 2030-01-01T00:01:00Z
      not: It failed at 2030-01-01T00:01:00Z
    - phrase: wait [for] [about|approximately|at least|another]
      matches: Wait at least 5 seconds
      not: It took 5 seconds
    - phrase: (retry|reset) (delay|time|starting from)
      matches: "Retry delay: 5s"
      not: "Queue delay: 5s"
    - phrase: until|cooldown|cooling down for
      matches: "Cooldown: 5s"
      not: "Elapsed: 5s"
    - phrase: 请 [在|于]|等待|将在|将于|重置时间|恢复时间
      matches: 請等待 5 秒
      not: 用时 5 秒

# A span stands before the end of the phrase.
wait-before:
  status: 429
  phrases:
    - phrase: (秒|分钟|小时) (后|之后) (重试|再试|再尝试)
      matches: 1分鐘後再試
      not: 1分钟前

# The number is a status that the error states.
status:
  phrases:
    - phrase: >-
        (code|status|http|error|exception|rejected|returned|response|responded with|failed|failed with|http 1 1|
        状态码) <number>
      matches: "Error code: 503"
      not: Port 503
    - phrase: >-
        <number> (bad request|unauthorized|payment required|forbidden|not found|page not found|unprocessable|too many
        requests|internal server error|bad gateway|service unavailable|gateway timeout|(client|server) error|status
        code|invalid argument|failed precondition|permission denied|resource exhausted|unavailable)
      matches: Got [503 Service Unavailable]
      not: Got 503 tokens

# The number is the size of a limit.
limit:
  status: 429
  phrases:
    - phrase: (limit|limit of|quota value|limit value) <number>
      matches: "limit: 0"
      not: "used: 0"

# The number is what this request asked of the limit.
requested:
  status: 429
  phrases:
    - phrase: requested <number>
      matches: "TPM: Limit 10, Requested 20"
      not: "TPM: Limit 10, Used 20"

# What follows is a layer further in. Except for "caused by", a colon must come next.
cause:
  phrases:
    - phrase: caused by|cause|reason|details
      matches: Invalid API key, caused by ECONNRESET
      not: Because of it
    - phrase: (upstream|provider|original|last|underlying|inner) (error|message|exception|response)
      matches: "Out of credits? Last error: overloaded"
      not: "First error: overloaded"
    - phrase: 原因|上游 (错误|返回)
      matches: 余额不足？原因：服务繁忙
      not: 结果：服务繁忙
    - phrase: disconnected before completion
      matches: "Stream disconnected before completion: unknown field x"
      not: "Stream disconnected: unknown field x"

# The rest of the clause says what the trouble is not, and is not read. An article or a word of cause must come next.
denial:
  status: 400
  phrases:
    - phrase: not
      matches: This is not a rate limit
      not: Do not exceed the rate limit

# The rest of the sentence is a guess, a checklist or a sales pitch, so its words are weak.
aside:
  status: 500
  phrases:
    - phrase: (may|might|could|can) (due to|caused by|because|mean|indicate|happen)
      matches: This may be due to an invalid API key
      not: This is due to an invalid API key
    - phrase: make sure|please ensure|(check|verify) (if|whether)
      matches: Make sure that the prompt is not too long
      not: The prompt is too long
    - phrase: if [problem|issue|error] (persist|continue|keep|temporary)
      matches: If this persists, look for an invalid API key
      not: An invalid API key persists
    - phrase: upgrade (to|for|plan|account|tier|subscription)|to unlock|for higher
      status: 429
      matches: Slow down. Upgrade to Pro for 900 calls per day
      not: The upgrade allows 900 calls per day
    - phrase: 可能 (是|由于|因为)|请 (确认|确保)|升级 (会员|套餐|账户|到|至)
      matches: 请确认密钥过期没有
      not: 密钥过期

# After a sales pitch, the sentence goes on to say when the limit ends.
aside-end:
  status: 429
  phrases:
    - phrase: or (wait|try again|retry|come back)
      matches: Upgrade to Pro or try again tomorrow
      not: Upgrade to Pro or Max for more each day

# What follows is the request, the model's output or a guess, and is not read.
quotation:
  status: 500
  phrases:
    - phrase: >-
        input value|invalid type string|unknown variant|received model group|original request|tool call raw|malformed
        sse payload
      matches: "Oops: input_value='no credits'"
      not: "Oops: no credits"
    - phrase: parse input at pos
      matches: "Failed to parse input at pos 9: invalid api key"
      not: Failed to parse input
    - phrase: typically indicates|likely cause|possible (cause|reason)|common causes
      matches: This typically indicates an overloaded origin
      not: The origin is overloaded
    - phrase: (transfer encoding|content length) error
      status: 0
      matches: "TransferEncodingError: 400"
      not: "Error: 400"

# The trouble is with one model, so another may work. See modelIfNamed in kinds.yaml.
about-model:
  phrases:
    - phrase: >-
        model ... (overloaded|busy|unavailable|capacity|high demand|not (allowed|available|authorized|enabled|
        permitted))
      matches: The model m is overloaded
      not: The server is overloaded
    - phrase: (for|on|to|access|use|invoke) [requested|specified|selected] model
      matches: No capacity for this model
      not: No capacity for you
    - phrase: model access
      matches: Model access is denied
      not: Access is denied
    - phrase: 模型 ... (繁忙|过载|访问量|负载)|(访问|使用|存取) [此] 模型
      matches: 該模型目前繁忙
      not: 系统繁忙
