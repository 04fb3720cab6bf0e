# Hugging Face's router and endpoints, and Text Generation Inference wherever it is hosted.
name: huggingface
aliases: [hf, tgi]
sources:
  - error bodies quoted in public bug reports
hosts: [router.huggingface.co, api-inference.huggingface.co, "*.endpoints.huggingface.cloud"]
envelopes:
  - {field: error_type, codes: true}
codeFields: [error_type]
codes:
  overloaded: {kind: overloaded, status: 429, means: the queue is full}
  validation:
    kind: malformed-request
    status: 422
    ambiguous: true
    means: a parameter is wrong, or the input is too long
  generation: {kind: server-error, status: 424, ambiguous: true, means: inference failed}
examples:
  - status: 429
    body: '{"error":"Not now.","error_type":"overloaded"}'
    kind: overloaded
