# Nobody is watching: finish by morning, however long the provider makes us wait.
retry:
  base:
    maxRetries: 100
    baseDelayMs: 5000
    maxDelayMs: 21600000 # obey a named wait of up to 6 hours
    maxElapsedMs: 28800000 # give a call up after 8 hours
    delaysMs: [5000, 30000, 60000, 120000, 300000]
    jitterRatio: 0.5
    line: true # calls that share a client wait together
    restartStream: true # the job throws partial output away
  errorPolicies:
    # Each attempt may be long, and billed.
    - name: timeout
      match: {classes: [timeout], transient: true}
      policy: {maxRetries: 3}
    # A server error that outlasts half an hour is probably this request's fault.
    - name: server
      match: {classes: [server, empty_response], transient: true}
      policy: {maxRetries: 10}
  contextMatch: any
