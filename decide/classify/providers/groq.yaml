name: groq
sources:
  - https://console.groq.com/docs/errors
  - https://console.groq.com/docs/flex-processing
  - groq 1.7.0, _client.py
  - error bodies quoted in public bug reports
hosts: [api.groq.com]
envelopes:
  - {field: error.failed_generation}
  - {field: error.code, codes: true}
codeFields: [error.code]
codes:
  capacity_exceeded: {kind: overloaded, status: 498, means: the flex tier has no capacity just now}
  tool_use_failed: {kind: bad-sample, status: 400, means: the model wrote a tool call that could not be used}
  json_validate_failed: {kind: bad-sample, status: 400, means: the model wrote JSON that does not validate}
  output_parse_failed: {kind: bad-sample, status: 400, means: the model's output could not be parsed}
examples:
  - status: 400
    body: '{"error":{"message":"Adjust the prompt.","code":"tool_use_failed","failed_generation":"<f"}}'
    kind: bad-sample
