# A model of gemini-cli's schedule, for `decider simulate` to compare with: nine retries,
# from 5 s doubling to 30 s. The real one also lengthens a short first hint, and jitters
# hints, so it does better than this model where the provider names a wait.
retry:
  base: {maxRetries: 9, baseDelayMs: 5000, maxDelayMs: 300000, delaysMs: [5000, 10000, 20000, 30000], jitterRatio: 0.3}
