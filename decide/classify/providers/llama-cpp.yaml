# The llama.cpp server, which anyone may host.
name: llama-cpp
aliases: [llamacpp, llama.cpp]
sources:
  - error bodies quoted in public bug reports
envelopes:
  - {field: error.type, codes: true}
codeFields: [error.type]
codes:
  exceed_context_size_error: {kind: context-length, means: "the prompt is longer than the context, whatever the status"}
  unavailable_error:
    kind: model-loading
    status: 503
    ambiguous: true
    means: the model is still loading, or no slot is free
examples:
  - status: 500
    body: '{"error":{"code":500,"message":"No.","type":"exceed_context_size_error"}}'
    kind: context-length
