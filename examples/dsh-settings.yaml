# DeepSeek Harness settings are a policy as they stand. Only retryPolicy is read.
llm-pi-ai:
  providers:
    sensenova:
      apiKeyEnv: SENSENOVA_API_KEY
      api: openai-completions
      baseURL: https://llm.example.com/v1
      retryPolicy:
        mode: normal
        maxRetries: 8
        backoff: {initialDelayMs: 1000, maxDelayMs: 60000, jitterRatio: 0.2}
