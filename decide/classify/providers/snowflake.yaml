# Snowflake Cortex. Only its sign-in errors have codes that a source explains.
name: snowflake
aliases: [cortex, snowflake-cortex]
sources:
  - error bodies quoted in public client code
hosts: ["*.snowflakecomputing.com"]
envelopes:
  - {field: code, codes: true}
codeFields: [code]
codes:
  "390144": {kind: bad-key, status: 401, means: the JWT is not valid}
  "390303": {kind: bad-key, status: 401, means: the OAuth token is not valid}
examples:
  - status: 401
    body: '{"code":"390303","message":"No."}'
    kind: bad-key
