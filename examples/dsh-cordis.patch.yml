# A DeepSeek Harness patch file is a policy as it stands. Only retryPolicy and the plugin's retry are read.
- id: llm-pi-ai
  config:
    providers:
      sensenova:
        apiKeyEnv: SENSENOVA_API_KEY
        api: openai-completions
        baseURL: https://llm.example.com/v1
        models: [{id: deepseek-v4-flash}]
        retryPolicy:
          mode: normal
          maxRetries: 8
          backoff: {initialDelayMs: 1000, maxDelayMs: 60000, jitterRatio: 0.2}

- id: retry-decider
  config:
    retry:
      errorPolicies:
        - name: flash-tokens-per-minute
          match: {providers: [sensenova], models: [deepseek-v4-flash], errorRegex: "tpm exhausted"}
          policy: {maxRetries: 10, delaysMs: [15000, 30000, 60000], jitterRatio: 0.2}
