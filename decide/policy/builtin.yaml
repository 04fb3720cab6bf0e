# The built-in policy. docs/tuning.md gives the measurements behind it.
#
# Each schedule has one quick retry, because a stray failure heals at once, and
# then long waits, because a second failure in a row means a limit or an outage,
# and more quick retries would only feed it.
retry:
  # The defaults of any group, including those of a file that has no base.
  base:
    maxRetries: 8
    baseDelayMs: 1000
    maxDelayMs: 120000 # the longest wait, and the longest hint that is obeyed

  contextMatch: any

  errorPolicies:
    # Most limits count by the minute, and a crowd may need several minutes to get
    # through. Even the shortest draws add up to nearly three. A quota is transient
    # only if it names the time at which it ends.
    - name: builtin-rate-limit
      match: {classes: [rate_limit, quota], transient: true}
      policy:
        maxRetries: 8
        delaysMs: [1000, 20000, 40000, 60000, 80000]
        jitterRatio: 0.6
        # When its provider is saturated, a client's calls queue: each one that
        # already waits adds to the next one's wait. Under a minute in all, so
        # that the next window is not left unused.
        spreadPerWaiterMs: 1500
        maxSpreadMs: 45000

    # Each attempt may be long, and billed.
    - name: builtin-timeout
      match: {classes: [timeout], transient: true}
      policy:
        maxRetries: 2
        delaysMs: [1000, 5000]
        jitterRatio: 0.6

    # A dropped connection or an empty answer says little about the provider's
    # load, so these start quickly, yet outlast a network change.
    - name: builtin-connection
      match: {classes: [transport, empty_response], transient: true}
      policy:
        maxRetries: 5
        delaysMs: [500, 2000, 8000, 20000, 40000]
        jitterRatio: 0.6

    # Server errors and overloads. Some never heal and do not say so, and only
    # maxRetries stops those.
    - name: builtin-server
      match: {transient: true}
      policy:
        maxRetries: 5
        delaysMs: [1000, 15000, 25000, 35000, 60000]
        jitterRatio: 0.6
        # A failing provider serves nobody, so even a small crowd backs well off; but
        # an outage can end at any moment, so the longest wait is shorter.
        spreadPerWaiterMs: 3000
        maxSpreadMs: 38000
