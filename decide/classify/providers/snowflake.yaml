# Snowflake Cortex. It documents statuses and messages, and no codes.
name: snowflake
aliases: [cortex, snowflake-cortex]
sources:
  - https://docs.snowflake.com/en/user-guide/snowflake-cortex/cortex-rest-api
hosts: ["*.snowflakecomputing.com"]
