# What the evidence means. A rule names a kind of failure from kinds.yaml, and the clues that show it.
#
# A provider's code with one meaning decides before any rule. After that, the best rank decides:
#
#   specific   wording that names the cause. The innermost layer of the error wins, and then the earlier rule.
#   general    wording that says little more than a status does. The earlier rule wins.
#   status     the status alone
#   weak       any rule above that rests on a weak phrase, a loose match or a wrapper's class name
#   fallback   there is no evidence
#
# A clue is a group of phrases from wording/, a status (0 is no response), or one of these facts:
#
#   stated 400               the error quotes this status, and the response has another
#   named-wait               the server named a wait; short-wait is up to 2 minutes, wait-of-hours an hour or more
#   requested-over-limit     the error says that this request asked for more than the whole limit
#   limit-of-zero            the error or a header gives the limit as 0
#   provider-quota-is-rate   the provider's file sets quotaIsRate
#   error-in-success         a 2xx holds an error object or an error event
#   plain-success            a 2xx holds output, or no message at all
#   answer-shape, output     the body looks like a model's answer; the model wrote something
#   odd-finish               the answer ended for a reason that no provider's file lists
#   blank-body, error-text   there is no body; the caller sent an error's text
#
# Keys of a rule:
#
#   when             one clue from each entry must be shown. The first entry gives the rule its layer.
#   unless           exceptions. In a specific rule, one counts only in the rule's layer or further in.
#   unlessAnywhere   exceptions that count in any layer
#   doubtedBy        a list under `doubts`. Any of its clues, however weak, makes the failure uncertain,
#                    unless it stands in a wrapper around other wording.
#   uncertain        the failure is always uncertain
#   vague            a code with several meanings, or a weak phrase, names the kind if it agrees on retrying
#   guess            the failure does not count as recognized
#
# Beside each exception and doubt stands an example that it alone decides: a status and a body, or
# else an error's text. The tests check every one.

# When the provider surely did no work, so that even a call with effects may be repeated.
neverBegan:
  when: [0, connecting or untrusted-certificate or bad-address or unusable-key]
  unless:
    request-sent: ECONNREFUSED after a redirect
    answer-shape: 'ECONNREFUSED, having received {"choices":[]}'

doubts:
  # The request is blamed, but something says that the trouble may pass.
  may-pass:
    retry-advice: 400 Please try again later
    short-wait: 400 Wait 5 seconds
    server-fault: 400 Unknown error
    timeout-word: 400 timeout
    timed-out: 400 The deadline expired
    cut: 400 unexpected EOF
    connecting: 400 no such host
    busy: 400 Busy
    temporary: 400 Retry if it is transient
    network-error: 400 fetch failed
    fault-word: 400 The backend said no
    empty-response: 400 The model returned nothing
    crash: 400 Out of memory
    stated 500: '400 {"code":500}'
  # Access is refused, but something says that the trouble may pass.
  may-lift:
    temporary: 401 Temporarily blocked
    timed-out: 401 The lookup timed out
    connecting: 401 connection refused
    cut: 401 connection reset
  # A 403 gives no reason, and may be a firewall's.
  may-be-a-block:
    retry-advice: 403 Please try again later
    temporary: 403 Temporarily blocked
    timed-out: 403 The lookup timed out
    connecting: 403 connection refused
    cut: 403 connection reset
  # Something is not found, but may be there soon.
  may-appear:
    own-fault: 404 Upstream connect error
    temporary: 404 Temporarily gone
  # The answer is empty, and there is more to it.
  unexplained:
    odd-finish: '200 {"choices":[{"finish_reason":"gave_up"}]}'

specific:
  # The caller's side

  - kind: canceled
    when: [canceled, 0 or 2xx]
    unlessAnywhere:
      timed-out: "Deadline exceeded; caused by CancelledError"
      timeout-word: The operation was aborted due to timeout
      cut: "operation was canceled: connection was not ready"
      error-in-success: '200 {"error":"context canceled"}'
      server-fault: "Backend error: context canceled"
      own-fault: "Upstream unavailable: context canceled"
      throttle: Request aborted by the rate limiter for too many requests
      busy: Request aborted, as the engine is overloaded

  - kind: untrusted-certificate
    when: [untrusted-certificate]

  - kind: unusable-key
    when: [unusable-key, 0]

  - kind: bad-address
    when: [bad-address, 0]

  - kind: check-failed
    when: [check-failed]
    unless:
      403: 403 Unable to verify your membership

  # Limits that a short wait does not clear

  - kind: larger-than-limit
    when: [larger-than-limit or requested-over-limit, tokens]

  - kind: no-allowance
    when: [limit-of-zero, 429 or 403 or throttle or quota-is-rate]

  - kind: budget-in-flight
    when: [budget-in-flight, 402]

  - kind: no-balance
    when: [no-balance]

  - kind: no-credit
    when: [no-credit]
    unless:
      short-window: 429 Low balance allows 5 calls per minute
      not-a-bill: 429 Retry budget exhausted

  - kind: asks-for-payment
    when: [payment-demand]
    unless:
      short-window: 429 Concurrency limit reached. Please top up to raise it
      higher-limits: 429 Slow down. Please top up to get higher limits

  - kind: plan-excludes
    when: [plan-excludes]
    unless:
      short-window: 429 Your plan does not allow more calls per minute
      short-wait: 429 Your plan does not allow more yet. Try again in 20s
      503: 503 停服维护中
      higher-limits: 429 Higher limits are only available on paid plans

  - kind: account-blocked
    when: [account-blocked]
    unless:
      short-window: 429 Account restricted to 5 calls per minute
      long-window: 429 Account restricted to 50 calls per day
      short-wait: 429 Account restricted. Try again in 20s
      temporary: 429 Your account is temporarily restricted
      busy: 429 No available accounts, as each account is disabled
      cut: The user session was terminated

  - kind: fair-use-block
    when: [fair-use-block]
    unless:
      short-wait: 429 Slowed under the fair use policy. Try again in 20s

  - kind: daily-cap
    when: [daily-cap]

  # Other limits. The window and the wait tell a throttle from a quota.

  - kind: short-window-limit
    when: [short-window, 429 or throttle]
    unless:
      wait-of-hours: 429 Limit of 5 per minute. Try again in 24 hours
      413: 413 Rate limit on tokens per minute

  - kind: short-window-refusal
    when: [short-window, limit-reached]
    unless:
      wait-of-hours: 403 Limit of 5 per minute. Try again in 24 hours
      malformed: 400 The value must be at most 30 frames per second, the maximum
      413: 413 Over the limit on tokens per minute

  - kind: limit-frees-soon
    when: [long-window, short-wait, throttle]

  # Waiting does clear it, and a patient policy may choose to.
  - kind: limit-frees-later
    when: [long-window, named-wait, throttle]

  - kind: long-window-limit
    when: [long-window, 429 or 402 or throttle or limit-reached]
    unless:
      malformed: 400 The value must be under the limit of 24 per day
      busy: 429 Overloaded, as at this time each day

  - kind: quota-resets-soon
    when: [quota-resets, short-wait]

  - kind: usage-cap
    when: [usage-cap]
    unless:
      busy: 429 The free tier limit was reached because of high demand
      short-wait: 429 Session limit reached. Try again in 20s

  - kind: quota-resets-later
    when: [quota-resets, named-wait, 0 or 2xx or 429]

  # The request and the credentials. Servers and relays send these as a 500 too.

  - kind: context-length
    when: [context-length]
    unless:
      402: 402 The maximum prompt length on this plan is 8000
      timed-out: 504 The request took too long
      busy: 503 The request queue is too long

  - kind: too-many-tokens
    when: [too-many-tokens]
    unless:
      402: 402 Prompt tokens limit exceeded
      429: 429 Input token limit exceeded
      throttle: Too many tokens, please wait
      504: 504 Try to shorten the prompt
      timed-out: The call timed out. Try to shorten the prompt

  - kind: too-large
    when: [too-large]
    unless:
      busy: 503 At peak load the request exceeds the size allowed
      429: 429 The request exceeds the bytes that remain

  - kind: content-filter
    when: [content-filter]
    unless:
      timed-out: 500 The safety check timed out
      throttle: 429 Too many requests to the content filter
      busy: 500 The content filter is overloaded
      temporary: 503 The content filter is temporarily off

  - kind: bad-key
    when: [bad-key]
    unless:
      short-wait: 429 This API key is blocked. Try again in 20s
      temporary: 429 This API key is temporarily blocked
      throttle: The API key is blocked by a rate limit
      timed-out: "Failed to refresh the token: the call timed out"
      connecting: "Failed to refresh the token: ECONNREFUSED"
      busy: 503 No credentials available

  - kind: region-blocked
    when: [region-blocked]
    unless:
      temporary: 503 Not available in your region at the moment

  - kind: routes-cooling-down
    when: [routes-cooling-down]
    unless:
      wait-of-hours: 429 All keys are cooling down. Try again in 5 hours

  - kind: model-cannot-run
    when: [model-cannot-run]
    unless:
      timed-out: "500 Failed to load the model: timed out"
      temporary: 500 Temporarily unable to load the model
      cut: "500 Failed to load the model: connection reset"

  - kind: model-loading
    when: [model-loading, 0 or 2xx or 400 or 404 or 408 or 409 or 422 or 425 or 429 or 5xx]
    unless:
      malformed: 400 The model input must be one starting with a user turn
      no-such-model: 404 The model for loading was not found

  - kind: no-such-model
    when: [no-such-model]
    unless:
      429: 429 No available channel
      busy: 503 No available channel, as all are overloaded
      temporary: 503 The model is temporarily offline
      crash: 500 invalid_model_output

  - kind: missing-reference
    when: [missing-reference, 404]

  - kind: no-such-model-behind-relay
    when: [no-such-model, saturated]

  # Trouble that passes, whatever the status

  - kind: bad-sample
    when: [bad-sample]

  - kind: overloaded
    when: [busy]
    unless:
      malformed: 400 The value must be under the model capacity

  - kind: quota-as-throttle
    when: [quota-spent or quota-word, quota-is-rate or provider-quota-is-rate]
    unless:
      wait-of-hours: "429 Quota metric reached. Try again in 5 hours"

  - kind: quota-spent
    when: [quota-spent]

  - kind: empty-response
    when: [empty-response, 0 or 2xx or 5xx]
    unless:
      timed-out: No response came before the call timed out
      cut: The stream ended with no content

  - kind: malformed-request
    when: [malformed, 0 or 2xx or 400 or 405 or 406 or 409 or 411 or 412 or 415 or 422 or 424 or 500 or 501 or 502 or 503]
    unless:
      throttle: "Type validation failed: too many requests"
      timed-out: 500 Validation failed, as the call timed out
      cut: "500 Could not parse the request: unexpected EOF"
      connecting: "500 Validation failed: connection refused"
      temporary: 400 Images are temporarily not supported
      crash: "500 CUDA error: invalid value"

  - kind: no-room-for-output
    when: [no-room-for-output, 0 or 2xx]
    unlessAnywhere:
      output: '200 {"output":"hi","message":"reason: length"}'

  - kind: timeout
    when: [timed-out, 0 or 2xx or 5xx or 408 or 499]
    unless: # a limit or an overload needs more patience than a timeout gets
      throttle: Timed out waiting for the rate limiter
      503: 503 The request timed out
      529: 529 The request timed out

  - kind: fetch-timeout
    when: [fetch-timeout, 400 or 422 or 424]

  - kind: cannot-connect
    when: [connecting, 0]

  - kind: connection-lost
    when: [cut, 0 or 2xx]
    unless:
      throttle: "The stream was closed: rate limit"
      invalid-request: "The stream was closed: invalid request"
      no-permission: "The stream was closed: access denied"
      complaint: "The stream was closed: instructions are required"
      denied: "The stream was closed: forbidden"
      quota-exceeded: "The stream was closed: quota exceeded"

general:
  # It comes after quota-spent, since a named wait never makes an empty account worth retrying.
  - kind: limit-for-hours
    when: [throttle or limit-reached, wait-of-hours, 0 or 2xx or 402 or 403 or 429]

  - kind: rate-limit
    when: [throttle or saturated]
    unless:
      402: 402 Pay to lift the rate limit

  - kind: rate-limit
    when: [throttle, short-wait]

  - kind: asks-for-payment
    when: [asks-for-payment]
    unless:
      short-wait: 429 Try again in 5s, or buy credits
      503: 503 Billing error
      higher-limits: 429 Buy credits for faster access

  - kind: asks-for-payment
    when: [money-word, 429]
    unless:
      short-wait: 429 Paid users go first. Try again in 5s
      higher-limits: 429 Subscribe for faster access
      temporary: 429 Only paid users are served right now

  - kind: quota-exceeded
    when: [quota-exceeded]
    unless:
      429: 429 Quota exceeded
      5xx: 503 Quota exceeded
      short-wait: 403 Quota exceeded. Try again in 5s

  - kind: relayed-refusal
    when: [bad-request-error or stated 400 or stated 422, 424 or 500 or 502 or 503]
    unless:
      temporary: 502 The upstream gave status 400, and is temporarily degraded

  - kind: passing-fault
    when: [temporary or own-fault, 400 or 409 or 422 or 424]

  # The error says what is wrong with the request, so stock advice beside it casts no doubt.
  - kind: invalid-request
    when: [complaint, 400 or 422]
    unless:
      connecting: "400 Unable to fetch the image: connection refused"
      timed-out: "400 The image is invalid: the deadline expired"

  - kind: invalid-request
    when: [already-exists, 409]

  - kind: invalid-request
    when: [invalid-request or bad-request-error, 0 or 2xx or 400 or 405 or 415]
    doubtedBy: may-pass

  - kind: refusal-as-fault
    when: [invalid-request, 500]
    unless:
      server-fault: "500 Inference failure: invalid argument"
      own-fault: "500 Upstream unreachable: invalid argument"
      crash: "500 CUDA error: invalid argument"
      temporary: 500 Temporarily a bad request
      cut: "500 Bad request: connection reset"

  - kind: refusal-as-fault
    when: [complaint, 500 or 502]
    unless:
      crash: "500 Failed to parse the response: the content is invalid"
      temporary: 500 The input is temporarily not accepted
      cut: "500 The input is invalid: unexpected EOF"
      connecting: "500 Unable to fetch the image: connection refused"

  - kind: misconfigured
    when: [misconfigured, 0 or 500]

  - kind: relayed-denial
    when: [no-permission or stated 401 or stated 403, 424 or 500 or 502 or 503]
    unless:
      temporary: 500 Authentication error at the moment
      connecting: "500 dial tcp: permission denied"

  - kind: denied
    when: [no-permission, 429]
    unless:
      temporary: 429 Access denied at the moment
      short-wait: 429 Access denied. Try again in 20s
      limit-reached: 429 Access denied, as the limit was reached

  - kind: relayed-denial
    when: [denied, 500 or 502]
    unless:
      temporary: 502 Forbidden at the moment
      network-error: "500 The cache connection failed: authentication required"

  - kind: asks-for-payment
    when: [stated 402, 400 or 424 or 500 or 502 or 503]

  - kind: missing
    when: [stated 404, 424 or 500 or 502 or 503]

  - kind: too-large
    when: [stated 413, 424 or 500 or 502 or 503]

  - kind: denied
    when: [no-permission or denied, 0 or 2xx or 400 or 401 or 403]
    doubtedBy: may-lift

  - kind: fault-as-denial
    when: [own-fault, 401 or 403]

  - kind: browser-challenge
    when: [browser-challenge, 403 or 2xx]

  - kind: overloaded
    when: [unavailable-error]

  - kind: server-error
    when: [own-fault or server-fault or temporary or crash or retry-advice or relay-prefix, 0 or 2xx or 500 or 502]

  - kind: upstream-lost
    when: [cut or connecting, 5xx]

  - kind: network-error
    when: [network-error or network-word, 0 or 2xx]

  - kind: application-bug
    when: [application-bug, 0 or 2xx]
    unless:
      error-in-success: '200 {"error":"KeyError"}'

  - kind: timeout
    when: [timeout-word, 0 or 2xx or 5xx or 408 or 499]
    unless:
      503: 503 timeout
      529: 529 timeout

  - kind: missing
    when: [missing, 404]
    doubtedBy: may-appear

  - kind: missing
    when: [missing, 0 or 2xx]
    doubtedBy: may-pass

  - kind: invalid-request
    when: [complaint, 0 or 2xx]
    doubtedBy: may-pass

  # Nothing names the trouble, but the server names a wait for it.
  - kind: rate-limit
    when: [limit-reached, short-wait, 0 or 400 or 403]

  - kind: rate-limit
    when: [error-in-success, short-wait, 2xx]

status:
  - {kind: status-429, when: [429], vague: true}
  - {kind: status-timeout, when: [408 or 504 or 522 or 524]}
  - {kind: status-overloaded, when: [498 or 503 or 529], vague: true}
  - {kind: status-not-implemented, when: [501 or 505]}
  - {kind: status-origin-tls, when: [525 or 526]}
  - {kind: status-server, when: [5xx or 409 or 421 or 424 or 425 or 499], vague: true}
  - {kind: status-402, when: [402], vague: true}
  - {kind: status-auth, when: [403, short-wait], uncertain: true, guess: true}
  - {kind: status-auth, when: [403], vague: true, doubtedBy: may-be-a-block}
  - {kind: status-auth, when: [401 or 407 or 451], vague: true, doubtedBy: may-lift}
  - {kind: status-not-found, when: [404 or 410 or 3xx], doubtedBy: may-appear}
  - {kind: status-413, when: [413]}
  - {kind: status-4xx, when: [422], vague: true}
  - {kind: status-4xx, when: [4xx], vague: true, doubtedBy: may-pass}

fallback:
  - {kind: error-in-success, when: [error-in-success, 2xx], guess: true, uncertain: true}

  - kind: empty-answer
    when: [blank-body or answer-shape, 2xx]
    unless:
      output: '200 {"choices":[{"text":"hi"}]}'
    doubtedBy: unexplained

  - kind: no-response
    when: [blank-body, 0]
    unless:
      error-text: Oops
    guess: true

  # A normal answer is not probed: asking again would only be billed again.
  - kind: unknown
    when: [plain-success]
    guess: true

  - {kind: unknown, uncertain: true}
