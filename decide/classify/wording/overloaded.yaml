# No capacity just now. words.yaml gives the syntax.

busy:
  inClassName: general
  phrases:
    - phrase: >-
        overload|overloaded|(high|heavy|peak) (demand|load|traffic)|high volume|under load|experiencing [very|
        unusually] high|too many users|shared quota|too much (traffic|load|demand)
      matches: The engine is overloaded
      not: The engine is loaded
    - phrase: >-
        (server|service|system|model|engine|backend|provider|upstream|worker|gpu|slot|api|too|temporarily|very) busy
      matches: The server is busy
      not: Busy work
    - phrase: >-
        (no|at|over|insufficient|out of|full|enough|max|maximum|system|server|tier|model|provider|limited|pool|spare)
        capacity
      matches: We are at capacity
      not: A capacity of 5
    - phrase: (insufficient|sufficient|enough) [system|server|compute] resources
      matches: insufficient_system_resource
      not: Insufficient balance
    - phrase: capacity (<spent>|constraint|unavailable|error|issue|temporarily)
      matches: Capacity exceeded
      not: Capacity is 5
    - phrase: >-
        queue (full|exceeded|limit|timeout|too long|wait)|(waiting|waited|timed out) in queue|waiting for [available|
        free] (slot|worker|capacity)
      matches: The queue is full
      not: The queue is empty
    - phrase: (engine|server) limit exceeded|worker ... request limit|maximum pending requests
      matches: EngineLimitExceeded
      not: Limit exceeded
    - phrase: no ... (slot|worker|replica|instance) available|(slot|worker|backend|gpu) (taken|full|in use|occupied)
      matches: No GPU workers available
      not: No models available
    - phrase: no (auth|credential|account) available
      matches: No credentials available
      not: No credentials
    - phrase: >-
        no (available|healthy|free|idle) (slot|worker|replica|instance|upstream|server|backend|capacity|resource)
      matches: no healthy upstream
      not: No available model
    - phrase: reset reason overflow
      matches: "reset reason: overflow"
      not: "reset reason: none"
    - phrase: no (available|valid|usable|healthy|eligible) (account|executor|node|gpu|device|host|machine)
      matches: No available accounts
      not: No available models
    - phrase: >-
        繁忙|忙碌|过载|拥挤|(负载|访问量|请求量|流量|人数) (高|过高|较高|过大|过多|较多|达到上限)|(资源|算力) (不足|紧张)|排队|
        引擎层请求超过限额
      matches: 伺服器忙碌中
      not: 服务正常
    - phrase: busy|capacity
      weak: true
      matches: Busy
      not: Idle

model-loading:
  status: 503
  phrases:
    - phrase: loading model|still loading|waiting for model to load
      matches: Loading model
      not: Loading file
    - phrase: >-
        (model|endpoint|server|service) ... (loading|warming|starting|initializing|not ready|scaling|scaled to zero|
        cold|waking|booting|spinning up|deploying|provisioning)
      matches: Model m is warming up
      not: Model m is loaded
    - phrase: cold start|agent provisioned
      matches: A cold start is under way
      not: A fresh start
    - phrase: 模型 (加载|载入) 中|正在 (加载|载入|启动)
      matches: 模型載入中
      not: 模型加载完成

# LiteLLM raises this around any error in a stream, so a refusal inside it comes first.
unavailable-error:
  inClassName: general
  phrases:
    - phrase: service unavailable (error|exception)
      matches: ServiceUnavailableError
      not: Service error
