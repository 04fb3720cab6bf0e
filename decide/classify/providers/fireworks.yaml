name: fireworks
aliases: [fireworks_ai]
sources:
  - https://docs.fireworks.ai/guides/inference-error-codes
hosts: [api.fireworks.ai]
codeFields: [error.code]
codes:
  PRECONDITION_FAILED:
    kind: account-blocked
    status: 412
    ambiguous: true
    means: the account is suspended, often over billing
