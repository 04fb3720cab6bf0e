# A model of DeepSeek Harness's default schedule, for `decider simulate` to compare with.
retry:
  base: {maxRetries: 5, baseDelayMs: 500, maxDelayMs: 10000, jitterRatio: 0.1, retryAfter: exact}
