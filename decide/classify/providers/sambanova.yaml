name: sambanova
sources:
  - https://docs.sambanova.ai/docs/en/api-reference/using-the-api/api-error-codes
hosts: [api.sambanova.ai]
