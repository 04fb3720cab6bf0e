# The built-in policy. docs/tuning.md gives the measurements behind it.
#
# Each schedule has one quick retry, because a stray failure heals at once, and
# then steady waits, because a second failure in a row means a limit or an outage,
# and more quick retries would only feed it. Calls that share a client wait in its
# line, and one of them at a time tries the provider for all.
retry:
  base:
    maxRetries: 40 # in all; each group below counts only its own failures
    baseDelayMs: 1000
    maxDelayMs: 120000 # the longest wait, and the longest hint that is obeyed

  contextMatch: any

  errorPolicies:
    # When the evidence is weak, one quick retry finds out. The statuses that SDKs
    # retry (408, 409, 429 and 5xx) are left to the groups below.
    - name: builtin-probe
      match: {uncertain: true, statusCodes: [none, 100-407, 410-428, 430-499, 600-999]}
      policy:
        maxRetries: 1
        delaysMs: [1000]
        jitterRatio: 0.6

    # Most limits count by the minute, and a crowd may need several minutes to get
    # through. A quota is transient only if it names the time at which it ends.
    - name: builtin-rate-limit
      match: {classes: [rate_limit, quota], transient: true}
      policy:
        maxRetries: 19
        delaysMs: [1000, 20000, 25000]
        # Where base or a context sets another number of retries, the waits grow
        # instead, so that a few retries still outlast a limit.
        altDelaysMs: [1000, 20000, 40000, 60000, 80000]
        jitterRatio: 0.6
        line: true

    # Each attempt may be long, and billed.
    - name: builtin-timeout
      match: {classes: [timeout], transient: true}
      policy:
        maxRetries: 2
        delaysMs: [1000, 5000]
        jitterRatio: 0.6
        line: true

    # A dropped connection or an empty answer says little about the provider's
    # load, so these start quickly, yet outlast a network change.
    - name: builtin-connection
      match: {classes: [transport, empty_response], transient: true}
      policy:
        maxRetries: 5
        delaysMs: [500, 2000, 8000, 20000, 40000]
        jitterRatio: 0.6
        line: true

    # Server errors and overloads. Some never heal and do not say so, and only
    # maxRetries stops those.
    - name: builtin-server
      match: {transient: true}
      policy:
        maxRetries: 8
        delaysMs: [1000, 15000, 20000]
        altDelaysMs: [1000, 15000, 25000, 35000, 60000]
        jitterRatio: 0.6
        line: true
