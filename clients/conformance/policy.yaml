# The scenarios' policy. Its waits are short, so that the suite takes seconds.
retry:
  base: {maxRetries: 3, baseDelayMs: 20, maxDelayMs: 60000}
  errorPolicies:
    - name: fragile
      match: {models: [fragile-*]}
      policy: {maxRetries: 1}
    - name: one-timeout
      match: {models: [slow-*], classes: [timeout]}
      policy: {maxRetries: 1}
    - name: patient
      policy: {delayStrategy: fixed, baseDelayMs: 60000}
    - name: resumable
      policy: {resumeFromLastToken: true}
    - name: lined
      policy: {line: true, maxRetries: 1}
  contextPolicies:
    lined: lined
    patient: patient
    resumable: resumable
