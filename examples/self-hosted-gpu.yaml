# One GPU server (vLLM, SGLang, Ollama, llama.cpp). There is no quota to wait out:
# a slot frees in seconds, and an idle GPU is wasted. The built-in policy handles the rest.
retry:
  errorPolicies:
    # Memory may free up when other requests end, but a request that is too large never fits.
    - name: cuda-oom
      match: {errorRegex: '(?i)CUDA.*out of memory'}
      policy: {maxRetries: 2, delayStrategy: linear, baseDelayMs: 5000, jitterRatio: 0.3}
    # Loading the weights after a restart takes minutes, and the port is closed meanwhile.
    - name: starting
      match: {errorRegex: '(?i)loading model|model is (currently )?loading|connection refused|ECONNREFUSED'}
      policy: {maxRetries: 30, delaysMs: [2000, 5000, 10000], jitterRatio: 0.3}
    - name: busy
      match: {classes: [overloaded, rate_limit], transient: true}
      policy:
        maxRetries: 60
        delaysMs: [1000, 2000, 4000, 8000]
        jitterRatio: 0.6
        spreadPerWaiterMs: 200
        maxSpreadMs: 10000
