# Azure OpenAI and Azure AI Foundry. They also send OpenAI's codes.
name: azure
aliases: [azure-openai, azure_ai, foundry]
sources:
  - openai 3.77.0, lib/azure.py
  - error bodies quoted in public bug reports
hosts:
  - "*.openai.azure.com"
  - "*.openai.azure.us"
  - "*.services.ai.azure.com"
  - "*.cognitiveservices.azure.com"
  - "*.api.cognitive.microsoft.com"
  - "*.inference.ai.azure.com"
  - "*.models.ai.azure.com"
envelopes:
  - {field: error.innererror.code}
  - {field: error.code, codes: true}
codeFields: [error.innererror.code, error.code]
codes:
  ResponsibleAIPolicyViolation: {kind: content-filter, status: 400, means: the content policy blocked the prompt}
  content_filter: {kind: content-filter, status: 400, means: a content filter blocked the prompt}
  DeploymentNotFound: {kind: no-such-model, status: 404, means: the resource has no such deployment}
examples:
  - status: 400
    body: '{"error":{"message":"Refused.","innererror":{"code":"ResponsibleAIPolicyViolation"}}}'
    kind: content-filter
