# DeepSeek Harness with its settings raised for rate limits, for `decider simulate` to compare with.
retry:
  base: {maxRetries: 8, baseDelayMs: 1000, maxDelayMs: 60000, jitterRatio: 0.2, retryAfter: exact}
