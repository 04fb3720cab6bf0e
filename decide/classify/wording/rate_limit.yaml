# Limits that free room soon. words.yaml gives the syntax.

# A limit counts over a minute or less, or counts calls under way.
short-window:
  status: 403
  phrases:
    - phrase: (per|by|each|every|one|1) (minute|min|second|sec)
      matches: Limit of 5 per minute
      not: Limit of 5 per day
    - phrase: >-
        per (1s|10s|60s|1m)|(per|every|in|within) <number> seconds limit|(per|every|requests in|requests within)
        <number> (seconds|minutes)
      matches: Limit of 5 every 10 seconds
      not: Limit of 5 every 10 days
    - phrase: (request|token|call|query|req) (minute|min|second|sec)
      matches: Limit of 5 calls/min
      not: Limit of 5 calls/day
    - phrase: limit <number> (min|minute)|minute (limit|quota|rate)
      matches: "Limit: 3 / min"
      not: "Limit: 3"
    - phrase: tpm|rpm|qps|qpm|rps|tps|itpm|otpm|ipm
      matches: TPM exhausted
      not: TPD exhausted
    - phrase: concurrency|concurrent|simultaneous|parallel requests|in flight|inflight|burst|rate quota
      matches: Concurrency limit reached
      not: Currency limit reached
    - phrase: 并发|并行请求|每分钟|每秒|分钟内|频率|速率
      matches: 已達並發上限
      not: 已达上限

# A rate limit, whose window is not named.
throttle:
  inClassName: general
  phrases:
    - phrase: (rate|request rate|frequency) (limit|limited|limiter|limiting|exceeded|increased)
      matches: You are rate limited
      not: Rate this answer
    - phrase: >-
        ratelimit|ratelimited|ratelimiting|throttle|throttled|throttling|slow down|too (frequent|frequently|quickly|
        fast)|rate too high
      matches: Slow down
      not: Shut down
    - phrase: >-
        too many [api|concurrent|simultaneous|parallel|active|open|queued|in progress] (requests|calls|connections|
        pending)
      matches: Too many API requests
      not: Too many images
    - phrase: too many tokens [please] wait
      matches: Too many tokens, please wait
      not: Too many tokens
    - phrase: resource exhausted
      matches: RESOURCE_EXHAUSTED
      not: Resource missing
    - phrase: request limit (<over>|exhausted)
      matches: REQUEST_LIMIT_EXCEEDED
      not: Request size exceeded
    - phrase: 限流|限速|请求 (过多|太多|超限)|次数过多|流控|频繁|过快|太快|(频率|速率) (限制|超限|过高)
      matches: 請求過於頻繁
      not: 请求成功
    - phrase: (reduce|lower|control) [request|call] (frequency|rate)|high frequency
      matches: Please reduce the frequency
      not: Please reduce the size
    - phrase: (previous|another) request [still] (processed|processing|in progress|running)
      matches: Another request is still running
      not: Another model is running

# Relays write this over any error of a provider, but keep its code.
saturated:
  phrases:
    - phrase: saturated|负载饱和
      matches: 上游負載已飽和
      not: 负载正常

# Some limit was reached. Other clues say which.
limit-reached:
  status: 403
  phrases:
    - phrase: >-
        limit|limited to|quota|exceed|exceeded|exceeding|exhausted|reached|too many|too high|maximum|max|cooling down
      matches: Maximum of 5 per minute
      not: Only 5 per minute
    - phrase: 上限|超过|超出|超限|限制|限额|过高|最多
      matches: 每分鐘最多 5 次
      not: 每分钟 5 次

# A limit counts tokens.
tokens:
  status: 429
  phrases:
    - phrase: token|tpm|itpm|otpm|tpd
      matches: "TPM: Limit 10, Requested 20"
      not: "RPM: Limit 10, Requested 20"

larger-than-limit:
  status: 429
  phrases:
    - phrase: request too large for
      matches: Request too large for m on tokens per min
      not: Request too large

quota-word:
  status: 400
  phrases:
    - phrase: quota
      matches: "The quota is low. Resource exhausted"
      not: Resource exhausted

# Google and Alibaba word a throttle as OpenAI words an empty account. These tell them apart.
quota-is-rate:
  status: 429
  phrases:
    - phrase: resource exhausted
      matches: "RESOURCE_EXHAUSTED: check your plan and billing"
      not: Check your plan and billing
    - phrase: quota (metric|failure|exceeded for metric)|service quota
      matches: "Insufficient quota: QuotaFailure"
      not: Quota exceeded
    - phrase: information on error head to
      matches: Out of quota. For information on this error, head to x
      not: For information, read the docs
    - phrase: for details see token limit
      matches: "Out of quota. For details, see: #token-limit"
      not: For details, see the docs
    - phrase: throttling allocation quota|usage allocated quota|allocated quota exceeded please increase
      matches: usage allocated quota exceeded
      not: Free allocated quota exceeded

quota-resets:
  status: 429
  phrases:
    - phrase: (quota|limit|capacity) [will] (reset|replenished|refresh|refreshed)
      matches: Your quota will reset after 3s
      not: Your quota is gone
    - phrase: usage limit
      matches: Usage limit. Try again in 3s
      not: Rate limit

budget-in-flight:
  status: 402
  phrases:
    - phrase: (in flight|inflight) (budget|requests|spend)
      matches: Wait for your in-flight requests
      not: Wait for your credit

# All of a relay's routes are cooling down, which is not the same as having none.
routes-cooling-down:
  status: 500
  phrases:
    - phrase: no [healthy] deployments available
      matches: No deployments available
      not: No such deployment
    - phrase: cooling down|(model|in) cooldown
      matches: All keys are cooling down
      not: The server is down
