# Databricks Model Serving.
name: databricks
sources:
  - databricks-sdk 0.180.0, errors/platform.py
  - error bodies quoted in public bug reports
hosts: ["*.cloud.databricks.com", "*.azuredatabricks.net", "*.gcp.databricks.com"]
envelopes:
  - {field: error_code, codes: true}
codeFields: [error_code]
codes:
  INVALID_STATE: {kind: invalid-request, status: 400, ambiguous: true, means: the resource is in the wrong state}
  RESOURCE_DOES_NOT_EXIST: {kind: no-such-model, status: 404, means: the endpoint does not exist}
  ABORTED: {kind: server-error, status: 409, means: another operation got in the way}
  ALREADY_EXISTS: {kind: invalid-request, status: 409, means: the resource already exists}
  RESOURCE_ALREADY_EXISTS: {kind: invalid-request, status: 409, means: the resource already exists}
  UNKNOWN: {kind: server-error, status: 500, ambiguous: true, means: an unspecified fault}
  DATA_LOSS: {kind: server-error, status: 500, ambiguous: true, means: data was lost or corrupted}
examples:
  - status: 409
    body: '{"error_code":"RESOURCE_ALREADY_EXISTS","message":"Taken."}'
    kind: invalid-request
