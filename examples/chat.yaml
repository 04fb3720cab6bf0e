# A person is watching: retry quickly, and give up while they still care.
retry:
  base:
    maxRetries: 3
    baseDelayMs: 400
    maxDelayMs: 8000 # a longer wait that the provider names fails at once; show it from hint_ms
    maxElapsedMs: 15000
    # Shed load and do not add to it while most calls fail.
    budgetRatio: 0.5
    budgetMinAttempts: 20
  errorPolicies:
    # The person has waited for one timeout already.
    - name: timeout
      match: {classes: [timeout], transient: true}
      policy: {maxRetries: 1}
    # For an interface that can clear a half-written answer and start again.
    - name: restartable
      policy: {restartStream: true}
  contextPolicies:
    canRestart: restartable
  contextMatch: any
