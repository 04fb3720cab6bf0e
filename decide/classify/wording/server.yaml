# Faults at the provider. words.yaml gives the syntax.

# The check itself broke, so its words say nothing of the account or the request.
check-failed:
  status: 401
  phrases:
    - phrase: >-
        (auth|authentication|authorization|billing|subscription|quota|moderation|filter|safety) [check] (service|
        server|backend) ... (unavailable|down|failed|internal error|timed out)
      matches: The auth service is down
      not: Auth failed
    - phrase: <unable> (reach|connect to) (database|db)
      matches: Can't reach the database
      not: Can't reach you
    - phrase: authentication error ... (connection attempts failed|query engine)
      matches: Authentication Error, the query engine is gone
      not: Authentication Error, no key
    - phrase: >-
        (unable to|failed to|could not) (verify|check|fetch|query) (membership|subscription|balance|quota|credits)
      matches: Unable to verify your membership
      not: Verify your membership
    - phrase: (验证|认证|鉴权|审核|计费) 服务 (异常|不可用|超时)
      matches: 鉴权服务异常
      not: 鉴权失败

model-cannot-run:
  status: 500
  phrases:
    - phrase: requires more ... memory
      matches: The model requires more GPU memory
      not: The model requires more input
    - phrase: (model|request) too large ... (memory|system)
      matches: The model is too large for this system
      not: The request is too large
    - phrase: (unable|failed) to load model|error loading model
      matches: Unable to load the model
      not: Loading the model
    - phrase: (unable|failed) to allocate ... buffer
      matches: Unable to allocate a CUDA buffer
      not: Allocated a buffer
    - phrase: runner process terminated ... (out of memory|not supported)
      matches: "runner process has terminated: out of memory"
      not: runner process has terminated
    - phrase: memory layout not allocated
      matches: The memory layout cannot be allocated
      not: The memory is allocated
    - phrase: model loading ... insufficient system resources
      matches: Model loading stopped for insufficient system resources
      not: Insufficient system resources
    - phrase: (unknown|unsupported) model architecture
      matches: unknown model architecture
      not: Unknown model

# The model wrote something that the server could not use. Another sample may do.
bad-sample:
  status: 400
  phrases:
    - phrase: tool use failed|tool call parsing (failed|error)|json validate failed|output parse failed
      matches: tool_use_failed
      not: Tool use is off
    - phrase: (error|failed|unable) [to] (parsing|parse|call) (tool call|function)
      matches: error parsing tool call
      not: Error parsing the request
    - phrase: (malformed|incomplete) (function|tool) call
      matches: A malformed function call
      not: A malformed request
    - phrase: tool call ... (malformed|invalid) json arguments
      matches: The tool call has invalid JSON arguments
      not: The tool call has arguments
    - phrase: model (produced|generated|returned) (invalid|malformed)|malformed model output
      matches: The model produced invalid content
      not: The model is invalid
    - phrase: no valid (response|tool call) ... generated
      matches: No valid response was generated
      not: No valid key
    - phrase: failed to (generate|validate) json
      matches: Failed to generate JSON
      not: Failed to parse JSON

# The server plainly blames itself, whatever status it sends.
own-fault:
  status: 400
  inClassName: general
  phrases:
    - phrase: (internal [server|service]|upstream service) (error|exception)|server error
      matches: Internal server error
      not: Internal use only
    - phrase: (service|upstream|backend) [temporarily] unavailable
      matches: The service is unavailable
      not: The feature is unavailable
    - phrase: (failed|unable) to get response
      matches: Failed to get a response from the origin
      not: Failed to get the file
    - phrase: upstream [request] (timeout|timed out|unreachable|connect error)
      matches: The upstream is unreachable
      not: The upstream refused it
    - phrase: internal network (failure|error)
      matches: Internal network failure
      not: Internal network
    - phrase: (server|system) encountered [unexpected|internal] error
      matches: The system encountered an unexpected error
      not: The parser encountered an error
    - phrase: (网络|网路) (错误|异常)|内部错误
      matches: 內部錯誤
      not: 参数错误

# The server failed, as far as the words tell.
server-fault:
  phrases:
    - phrase: >-
        (internal|server|service|backend|engine|inference|system|temporary|transient) (error|failure|exception|
        fault)
      matches: Inference failure
      not: Input error
    - phrase: server [encountered|side] (problem|issue)|server (shutdown|shutting down)
      matches: The server had a problem
      not: The request had a problem
    - phrase: status (internal|unavailable)
      matches: "status: UNAVAILABLE"
      not: "status: OK"
    - phrase: (server|model|temporarily|provider|endpoint) unavailable
      matches: The model is unavailable
      not: The feature is unavailable
    - phrase: bad gateway|error injected into sse stream|while retrying upstream
      matches: Bad Gateway
      not: Bad request
    - phrase: (finish|stop) reason (error|abort|aborted|malformed response|network error)
      matches: "finish_reason: error"
      not: "finish_reason: stop"
    - phrase: >-
        (error|problem) [occurred|encountered] (while|during|in) (model serving|processing|running model|generation|
        generating|streaming|inference)
      matches: An error occurred while running the model
      not: An error in the request
    - phrase: (engine|worker|runner) ... (dead|died|crashed|terminated|stopped)
      matches: The worker process died
      not: The worker is alive
    - phrase: model [stream] error exception
      matches: model stream error exception
      not: Model exception
    - phrase: (内部|服务|系统|服务器|伺服器) (异常|错误)|服务不可用
      matches: 伺服器錯誤
      not: 参数错误
    - phrase: (upstream|unexpected|unknown) (error|failure|exception|fault)
      weak: true
      matches: Unknown error
      not: Unknown model
    - phrase: upstream request failed
      weak: true
      matches: Upstream request failed
      not: The request failed
    - phrase: something went wrong|未知错误
      weak: true
      matches: Something went wrong
      not: Something is missing
    - phrase: <unable> process request
      weak: true
      matches: It is unable to process your request
      not: It processed your request

# Relays write this before any error that they pass on, and keep its status.
relay-prefix:
  phrases:
    - phrase: (provider|upstream|model|api) [returned|encountered] error
      weak: true
      matches: Provider returned error
      not: Provider returned 5

# The provider says that the trouble will pass.
temporary:
  status: 400
  phrases:
    - phrase: temporarily|degraded|at moment|right now|(under|undergoing|for|scheduled) maintenance
      matches: The function is degraded
      not: The function is retired
    - phrase: (unavailable|not available|not ready) ... (try again|retry) (later|shortly|soon|in)
      matches: The pool is unavailable, so try again later
      not: The pool is unavailable, so try another
    - phrase: (try again|retry) in few (second|minute|moment)
      matches: Try again in a few minutes
      not: Try again in a few days
    - phrase: >-
        (temporary|transient) [server|network|service|upstream|api|provider] (error|failure|issue|problem|outage|
        glitch)
      matches: A transient glitch
      not: Retry if it is transient or not
    - phrase: 暂时|维护中
      matches: 暫時無法使用
      not: 永久
    - phrase: temporary|(if|think|probably|likely|usually) [it] transient
      weak: true
      matches: Retry if it is transient
      not: It is permanent

# Applications add this to any error, so it counts for little.
retry-advice:
  status: 400
  phrases:
    - phrase: retry (later|shortly|soon|in moment|after short)
      weak: true
      matches: Retry later
      not: Try another
    - phrase: try again (later|shortly|soon|in|after)|please (retry|try again)|try request again|can retry
      weak: true
      matches: Please retry
      not: Retry with a smaller image
    - phrase: wait (before trying|before retrying|moment|and try|and retry)
      weak: true
      matches: Wait before trying again
      not: Wait for approval
    - phrase: 稍后|稍候|请重试
      weak: true
      matches: 請稍後再試
      not: 请检查

# A fault in the server, whose text may also hold the words of a bad request.
crash:
  status: 500
  inClassName: specific
  phrases:
    - phrase: (cuda|hip|nccl) error|out of memory|assertion failed
      matches: "CUDA error: invalid value"
      not: CUDA is on
    - phrase: validation errors for ... (response|chunk)|response validation
      matches: 1 validation error for ChatResponse
      not: 1 validation error for ChatRequest
    - phrase: >-
        (invalid|malformed|unexpected) ... (from (upstream|provider|server|backend|model)|in [stream] chunk)|in
        (upstream|provider) response
      matches: An invalid value came from upstream
      not: An invalid value came from you
    - phrase: (parse|parsing|deserialize|decode|decoding|unmarshal) [upstream|provider] (response|stream|chunk|sse)
      matches: "Failed to parse the response: missing field"
      not: Failed to parse the request
    - phrase: invalid model output
      matches: invalid_model_output
      not: Invalid model
    - phrase: (返回|响应) [数据|内容|结果] (格式错误|无效)
      matches: 上游返回格式錯誤
      not: 请求格式错误
    - phrase: (returned|(upstream|provider|backend) (sent|response)) (invalid|malformed|unexpected|missing|empty)
      matches: Upstream returned an invalid type
      not: The client sent an invalid type

# The server lacks a package, a setting or a feature, and will until its operator acts.
misconfigured:
  status: 500
  phrases:
    - phrase: no module named|module not found error|pip install
      matches: No module named 'boto3'
      not: No module was loaded
    - phrase: (unknown|unsupported) (renderer|parser|tokenizer|quantization|backend)
      matches: unknown renderer
      not: Unknown error
    - phrase: (llm|model) provider not provided|unmapped llm provider
      matches: LLM Provider NOT provided
      not: The provider is slow
    - phrase: not implemented|unimplemented
      matches: not implemented
      not: Implemented
    - phrase: requires ... (to set|to enabled)|(start|restart|run) [it|server] with ... (flag|option)
      matches: It requires --parser to be set
      not: It requires time
    - phrase: (price|pricing|ratio) ... not (set|configured)|(倍率|价格) ... (未配置|未设置)
      matches: The price is not configured
      not: The price is 5

# These lone words speak of the server's side. They only cast doubt on a status that blames the request.
fault-word:
  status: 400
  phrases:
    - phrase: >-
        upstream|backend|database|crashed|restarting|restarted|unloaded|unavailable|aborted|interrupted|outage|
        unexpected error|stream error|in progress|locked
      weak: true
      matches: The worker is restarting
      not: The value is wrong
    - phrase: <unable> (download|fetch|retrieve|reach|process request)
      weak: true
      matches: Unable to download it
      not: Unable to parse it
    - phrase: 上游|数据库|下载失败|重试
      weak: true
      matches: 下載失敗
      not: 下载成功
