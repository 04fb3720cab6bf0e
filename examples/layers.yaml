# All three layers in a policy that stands alone. docs/policy.md is the reference.
retry:
  # Layer 1: defaults for every group, and ceilings on retries and on each wait.
  base:
    maxRetries: 8
    baseDelayMs: 1000
    maxDelayMs: 60000

  # Layer 2: the first group that matches.
  errorPolicies:
    - name: model-load
      match: {responsePath: $.detail.code, valueIn: [MODEL_LOAD_FAILED]}
      policy: {maxRetries: 3, delayStrategy: fixed, baseDelayMs: 15000}
    - name: no-channel
      match: {providers: ["*.relay.example"], errorRegex: 无可用渠道}
      policy: {action: fail}
    - name: gateway-timeout
      match: {statusCodes: [504]}
      policy: {maxRetries: 1}
    - name: server
      match: {statusCodes: [5xx]}
      policy: {maxRetries: 4}

    # With no match, these are reached only by layer 3.
    - name: urgent
      policy: {maxRetries: 3, delayStrategy: linear, baseDelayMs: 500, jitterRatio: 0.3}
    - name: streaming-retry
      policy: {resumeFromLastToken: true}

  # Layer 3: the request's context lays a group over layer 2's.
  contextPolicies:
    priority: {high: urgent}
    isStreaming: streaming-retry

metrics:
  labels: {service: ai-gateway}
