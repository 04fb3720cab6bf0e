# A model of the OpenAI SDKs' default schedule, for `decider simulate` to compare with:
# two retries, after 0.5 s and 1 s less up to a quarter, or after exactly the named wait.
retry:
  base: {maxRetries: 2, baseDelayMs: 438, maxDelayMs: 120000, jitterRatio: 0.143, retryAfter: exact}
