# How a failure is classified. docs/failures.md explains the format, and each rule
# has a case in testdata/cases.yaml.
#
# A phrase is matched by whole words, in any letter case, with any punctuation
# between them, and with or without a final s. Each Chinese character is a word.
#   a|b_c   a, or else b then c        a?    optional        #    a whole number
#   ...     any words of one sentence  $x    the synonyms called x

# Left out of phrases and errors alike: "quota spent" finds "your quota has been spent".
fillers: >-
  a an the this that your you our its their is are was were be been being has have had do does did
  ve re s ’ currently current already now all any 的 您 你 已 经 了 被 该 当

synonyms:
  not: not|t|cannot|no_longer # the t of isn't
  over: exceed|exceeded|exceeding|reached|hit
  spent: exceed|exceeded|exhausted|depleted|reached|used_up|spent|consumed|insufficient|not_enough|run_out|ran_out
  money: balance|credit|fund|point|wallet
  key: api_key|apikey|access_token|auth_token|bearer_token|security_token|subscription_key|credential|access_key|oauth_token
  prompt: prompt|input|message|context|conversation|request|query|text|history
  window: context_length|context_window|context_size|context_limit|model_len|model_length|sequence_length|seq_len
  period: day|week|month|hour
  periodic: daily|weekly|monthly|hourly
  cap: limit|quota|cap|allowance|allocation|usage|budget
  用完: 不足|用尽|耗尽|用完|不够|为零|用光

signs:
  # Cues. The reader takes a wait from after the first and from the end of the second,
  # a number from the end of the next three, and ignores what follows the last.
  wait-cue:
    - again|retry|retrying_possible|available|replenished|reset|refresh|renew|resume|recover in|after about|approximately|around?
    - again|retry|reset|available|refresh|renew|access at|on
    - wait for? about|approximately|at_least|another?
    - retry|reset delay|time|starting_from
    - until|cooldown|cooling_down_for
    - 请|请在|请于|等待|将在|将于|重置时间|恢复时间
  wait-end-cue:
    - 秒|分钟|小时 后|之后 重试|再试|再尝试
  status-cue:
    - 'code|status|http|error|exception|rejected|returned|response|responded_with|failed|http_1_1|状态码 #'
  limit-cue:
    - 'limit|limit_of|quota_value|limit_value #'
  requested-cue:
    - 'requested #'
  quote-cue:
    - input_value|invalid_type_string|unknown_variant|received_model_group|original_request|tool_call_raw|malformed_sse_payload
    - parse input at pos
    - typically_indicates|likely_cause # a gateway's guesses
    - transfer_encoding|content_length error # aiohttp follows these with a 400 that no server sent

  # Besides these, the reader works out some facts:
  #   named-wait, short-wait (up to 2 minutes), wait-of-hours (an hour or more)
  #   requested-over-limit, limit-of-zero   from the cues above
  #   error-in-success   a 2xx with an error object or event in it
  #   blank-body, answer-shape, output (the model wrote something), error-text (the caller sent some)
  requested-over-limit:
    - request too large for
  error-in-success:
    - status failed|error
    - finish reason error

  short-window:
    - per|by|each|every|one|1 minute|min|second|sec
    - per 1s|10s|60s|1m
    - 'per|every # second'
    - request|token|call|query|req minute|min|second|sec
    - 'limit # min|minute'
    - minute limit|quota|rate
    - tpm|rpm|qps|qpm|rps|tps|itpm|otpm|ipm
    - concurrency|concurrent|simultaneous|parallel_request|in_flight|inflight|burst|rate_quota
    - 并发|每分钟|每秒|分钟内|频率|频繁|过快|太快|速率
  long-window:
    - per|by|each|every $period
    - per 86400s|3600s|24h|1d|1h
    - request|token|call|message $period
    - $periodic ... $cap|limited|token|request|credit|spend
    - $cap ... $periodic|today
    - $period|5h|7d $cap|allocated|window|rolling|rate_limit
    - '$cap $over? for # hour|day'
    - $cap $over? for day|week|month|billing_cycle|billing_period|period
    - tpd|rpd|rph|tph|tomorrow|next_month|next_cycle|next_billing|spent_anthropic_rate_unified_5h|spent_anthropic_rate_unified_7d
    - 每日|每天|今日|今天|本日|单日|日限额|日调用|每周|本周|每月|本月|月度|明天|明日|次日|小时内|每小时|小时限制|小时使用|小时限额|小时额度
    - code 1304|1308|1310|1316|1317|1318|1319|1320|1321|2056
  throttle:
    - rate|request_rate|frequency limit|limited|limiting|exceeded
    - ratelimit|ratelimited|throttle|throttled|throttling|slow_down|too_frequent|too_frequently|too_quickly|too_fast|rate_too_high
    - too many ... request|call|connection|pending
    - too many token please? wait
    - resource exhausted
    - 限流|限速|请求过多|次数过多|流控
    - code 1015|1302|1303|336501|336502|429001|429003
    - error code 4|18
    - status code 1002|1039|1041|2045
  # Relays write this over any error of a provider, but keep its code.
  saturated: [负载饱和]
  limit-reached:
    - limit|quota|exceed|exceeded|exhausted|reached|too_many|too_high|maximum|cooling_down
    - 上限|超过|超出|超限|限制|限额|过高|最多
  # Google and Alibaba word a throttle as OpenAI words an empty account.
  quota-means-rate:
    - resource exhausted
    - quota metric|failure
    - quota exceeded for metric
    - information on error head to
    - for detail see token limit
    - throttling allocation quota
    - allocated quota exceeded please increase
    - usage allocated quota
    - provider ... gemini|google|googleapi|vertex|dashscope|aliyunc|alibaba|bailian|qwen|sensenova
  tokens: [token|tpm|itpm|otpm|tpd]
  busy:
    - overload|overloaded|busy|high_demand|high_load|heavy_load|high_traffic|heavy_traffic|under_load
    - no|at|over|insufficient|out_of|full|enough|max|maximum|system|server|tier|model|provider capacity
    - insufficient|sufficient|enough system? resource
    - capacity $spent|constraint|unavailable|error|issue|temporarily
    - queue full|exceeded|limit|timeout|too_long
    - engine|server limit exceeded
    - no ... slot|worker|replica|instance available
    - no auth|credential|account available
    - no available|healthy|free slot|worker|replica|instance|upstream|server|backend
    - maximum pending request
    - worker ... request limit
    - reset reason overflow
    - 繁忙|过载|拥挤|负载过高|负载较高|负载达到上限|访问量过大|资源不足|算力不足|排队|引擎层请求超过限额
    - code 1305|50508|336100
  timed-out:
    - timeout|timed_out|time_out|timedout|etimedout|esockettimedout
    - deadline exceeded|expired|elapsed
    - took|taking|waited too long
    - stream idle|stalled
    - $not|failed_to respond|complete|finish in_time|within
    - error|errno 10060
    - 超时
  cut:
    - connection|socket|stream|peer|transport|channel|pipe|side|server|remote|host|body|response|session closed|reset|aborted|lost|broken|terminated|disconnected|dropped|interrupted|ended|termination|closing
    - ended without ... chunk|response|event
    - http_2|http2 stream failed|error
    - closed|lost|broken|dropped|reset|aborted connection|channel|pipe|network_connection|stream|by_peer|by_remote
    - econnreset|econnaborted|epipe|enetreset|eof|goaway|rst_stream|hang_up|forcibly_closed|err_socket
    - premature|prematurely|unexpected|unexpectedly close|closed|end|ended|eos
    - incomplete read|chunked|message|response|body|stream|json
    - payload not completed
    - stream error stream id
    - remote protocol error
    - connection_not_ready|dispatch_task_gone # hyper calls these "canceled"
    - chunked encoding
    - unterminated string
    - type error terminated
    - bad record mac
    - error|errno 10053|10054
    - 连接中断|连接断开|连接重置|强迫关闭|中止一个建立连接
  connecting:
    - dial tcp|unix|udp|tcp4|tcp6
    - connect error|exception|timeout|timed_out|etimedout|econnrefused|enetunreach|ehostunreach
    - connection refused
    - econnrefused|enotfound|eai_again|getaddrinfo|gaierror|enetunreach|ehostunreach|ehostdown|eaddrnotavail|proxyconnect|nxdomain
    - $not|unable_to|failed_to|trying_to connect|resolve_host|establish
    - new connection error
    - client connector
    - no such host
    - unknown host
    - unresolved address
    - name resolution|not_resolved|or_service_not_known
    - nodename nor servname
    - dns error|lookup|resolution
    - no route to host
    - network|host unreachable
    - handshake timeout|timed_out|exception|failure|failed|operation
    - before secure tls connection established
    - pool timeout
    - actively refused
    - error|errno 10061|11001
    - 积极拒绝
  # Any of these may have come after the request was sent.
  exchange:
    - read|write tcp|timeout|timed_out|error|econnreset|etimedout
    - reading|awaiting|response_header|header_timeout|body|chunk|stream|upstream|websocket|reconnect|reconnecting|redirect|side_closed
  server-fault:
    - internal|server|service|backend|upstream|engine|inference|system|unexpected|unknown|temporary|transient error|failure|exception|fault
    - server had|encountered? error|problem
    - status internal|unavailable
    - service|server|backend|upstream|model|temporarily unavailable
    - bad gateway
    - provider|upstream|model returned|encountered? error
    - upstream request failed
    - finish|stop reason error|abort|malformed_response
    - error|problem occurred|encountered? while? processing_request|running_model
    - something went wrong
    - engine|worker|runner ... dead|died|crashed|terminated|stopped
    - model stream? error exception
    - 内部错误|内部异常|服务异常|系统异常|系统错误|服务错误|服务器错误|网络错误|服务不可用|未知错误
    - code 1200|1230|1234|336000
    - status code 1000|1013|1024|1033
  own-fault:
    - internal server? error
    - server error
    - service|upstream temporarily? unavailable
    - failed|unable to get response
    - upstream request? timeout|timed_out|unreachable|connect_error
    - internal network failure|error
    - 网络错误|网络异常|内部错误
  try-later:
    - temporarily|degraded|transient|at_moment|right_now
    - try_again|retry later|shortly|soon|in_few|in_moment
    - wait before trying|retrying
    - 稍后|稍候|暂时
  malformed:
    - invalid|unknown|unsupported|unrecognized|unexpected|missing|illegal|incorrect required? parameter|param|field|value|keyword|property|signature|endpoint|schema|json_schema|role|image|type|method|request_argument|api_parameter
    - unknown|unsupported|unrecognized|unexpected|missing argument # Google calls any 400 an invalid argument
    - validation error|exception|failed
    - field required
    - extra input|field not permitted
    - failed to deserialize
    - malformed input|request
    - convert request failed
    - image ... unknown_format|decode_failed|not_decode
    - missing data required
    - incompatible with
    - $not ... assistant message
    - $not evaluate field
    - only support|supported
    - $not support|supported ... tool|image|vision|function|parameter|role|streaming|thinking|system|multimodal
    - tool|image|vision|function|parameter|role|thinking|multimodal ... $not supported
    - role|message ... must|should
    - token|temperature|top_p|parameter|content|id|conversation|tool_choice must|should
    - expected string|array|object|list ... got
    - tool call|result|output|use_id|use_block ... without|but|not_found|must
    - no tool call|output found
    - unable|failed to parse|convert grammar|schema
    - 400 internal error algo
    - field|parameter|message|input|model|content|prompt required|empty|missing
    - require ... flag
    - jinja|jinja2|chat_template|prompt_template|template_error
    - 'at row # column'
    - 参数错误|参数有误|参数非法|参数无效|参数不合法|非法参数|无效参数|格式错误|不支持
    - code 1210|1213|1214|1215|1042|2013|20015|336001|336002|336003|336005|336006|336104
    - error code 3
  # Words of a fault in the server, which may also hold those of a bad request.
  crash:
    - cuda|hip|nccl error
    - validation error for ... response|chunk
    - response validation
    - invalid|malformed|unexpected ... from upstream|provider
    - invalid model output
  not-a-bill:
    - no $money charged|deducted|consumed|used
    - retry|time|thinking|reasoning budget

# When the provider surely did no work, so that even a call with effects may be repeated.
neverBegan:
  when: [0, connecting|untrusted-certificate|bad-address|unusable-key]
  unless: exchange|answer-shape

# The first rule that holds decides. A rule holds if the failure has one of its
# `phrases`, a sign or status from each entry of `when`, and none from `unless`.
# Status 0 is no response. Later rules may use a rule's name for its phrases.
rules:
  # ---- The caller's side

  - name: canceled
    phrases:
      - context|operation|request|call|task|user|caller|client|signal|io_exception|future|body_stream_buffer canceled|cancelled|aborted
      - canceled|cancelled|aborted|interrupted by user|caller|client
      - abort|cancelled|canceled|cancellation error|exception
      - err canceled
      - keyboard interrupt
      - java lang interrupted exception
      - code canceled|cancelled
      - 用户取消|请求取消
    when: [0|2xx]
    unless: timed-out|cut|error-in-success|server-fault|throttle|busy
    coarseCodes: [ABORTED]
    class: canceled
    summary: the caller canceled the call

  - name: untrusted-certificate
    phrases:
      - x509|pkix|unknown_issuer|unknown_ca|untrusted_root
      - certificate|cert verify|verification|validation|expired|required|untrusted|revoked|altname|invalid|not_trusted|not_valid|not_yet_valid|authority_invalid|unknown
      - invalid|bad|untrusted|expired|self_signed|issuer|unable_to_verify_first|failed_to_verify peer|ssl|tls? certificate|cert
      - unable to verify leaf signature
      - hostname ... mismatch|not_verified|not_match|t_match
      - ssl peer unverified
      - no subject alternative
    class: transport
    transient: false
    advice: fix_connection
    summary: the TLS certificate is not trusted

  - name: unusable-key
    phrases:
      - illegal|invalid header ... bearer|authorization|api_key
      - bearer ... not_legal|not_valid|invalid ... header
      - invalid character in header content authorization
    when: [0]
    class: auth
    advice: fix_credentials
    summary: the API key is empty or cannot be put in a header

  - name: bad-address
    phrases:
      - unsupported|missing|unknown|invalid protocol|scheme|url_scheme
      - invalid url|uri|port
      - missing schema
      - failed to parse url
      - relative url without base
      - no host in request url
      - no connection adapter
      - wrong version number
      - unsafe legacy renegotiation
      - gave http response to https client
      - $not look like tls handshake
      - proxy authentication required
      - too many redirect
      - proxy ... not installed
    when: [0]
    class: transport
    transient: false
    advice: fix_connection
    summary: the URL or the proxy is set up wrongly

  # The check itself broke, so its words say nothing of the account or the request.
  - name: check-failed
    phrases:
      - auth|authentication|authorization|billing|subscription|quota|moderation|filter|safety check? service|server|backend ... unavailable|down|failed|internal_error|timed_out
      - $not reach database
      - authentication error ... connection_attempt_failed|query_engine
      - unable_to|failed_to|could_not verify|check|fetch|query membership|subscription|balance|quota|credit
      - 验证|认证|鉴权|审核|计费 服务 异常|不可用|超时
    unless: 403
    class: server
    advice: retry_later
    summary: the provider could not check the account or the request

  # ---- Limits that waiting a little does not clear

  - name: larger-than-limit
    when: [requested-over-limit, tokens]
    class: context_length
    advice: shrink_request
    summary: this one request is larger than the whole rate limit

  - name: no-allowance
    when: [limit-of-zero, 429|403|throttle]
    class: quota
    advice: add_credit
    summary: the account's limit for this model is zero

  - name: budget-in-flight
    phrases:
      - in_flight|inflight budget|request|spend
    when: [402]
    class: rate_limit
    advice: retry_later
    summary: calls in flight hold all of the credit for now

  - name: no-balance
    phrases:
      - insufficient account? balance|fund
      - arrear|arrearage
      - 余额不足|欠费
    class: quota
    advice: add_credit
    summary: the account is out of credit

  - name: no-credit
    phrases:
      - insufficient|not_enough|out_of|no|negative|zero|exhausted|depleted account|available|remaining|prepaid|api|user|sufficient|usable|usage|token|paid? $money
      - insufficient ... balance|credit
      - $money $spent|too_low|low|empty|negative|zero|expired|required|not_sufficient
      - used|exhausted|$over ... available|included|free|monthly|prepaid credit
      - $not enough|sufficient|have? $money
      - payment overdue|failed|past_due|instrument
      - credit limit $over
      - overdue|unpaid|past_due|delinquent|past_invoice|good_standing|can_only_afford
      - billing $not|hard active|enabled|configured|limit
      - billing disabled|inactive
      - $over|crossed ... spend|spending|cost limit|cap|threshold
      - spend|spending|cost limit|cap|alert_threshold $over|met
      - budget limit? $spent
      - $over|crossed|over|out_of ... budget
      - resource_pack|resource_package|charge_resource $spent|exhaust
      - user|token quota not_enough|exhausted|used_up
      - insufficient user|token quota
      - exceeded_current_quota_error|free_tier_only
      - 余额|额度|余量|积分|点数|资源包|配额|金额|套餐 $用完
      - 预扣费|无可用资源包
      - code 1113|30001|30011
      - status code 1008|1028
    unless: short-window|not-a-bill
    class: quota
    advice: add_credit
    summary: the account is out of credit or over its spending limit

  # A throttle often carries the same words as a sales pitch.
  - name: asks-for-payment
    phrases:
      - more|purchase|buy $money
      - payment|billing required|method_required|error|issue
      - require billing
      - spend|spending limit|cap
      - top_up|recharge
      - 请充值|剩余额度
    unless: short-window|throttle|try-later|busy|503
    class: quota
    advice: add_credit
    summary: the provider asks for payment

  - name: plan-excludes
    phrases:
      - plan|subscription|trial|package|membership|entitlement expired|lapsed|ended|inactive|required|not_active|exhausted
      - plan|subscription|tier ... $not yet? include|support|cover|allow
      - $not yet? included|available|supported in|on|with|for ... plan|subscription|free_tier
      - require active|paid|pro? subscription|plan
      - no active|valid subscription|plan
      - extra_usage|usage_credit required
      - $not free quota? tier
      - purchase subscription
      - draw from extra usage
      - out of extra usage
      - usage not included
      - not purchased
      - service not_activated|stop
      - 服务未开通|停服|计费状态
      - 套餐|订阅|会员|试用 ... 到期|过期|失效|未开放|不支持|不包含
      - code 1309|1311|1314|1315
    unless: short-window|short-wait|503
    class: quota
    advice: add_credit
    summary: the account's plan has run out or does not cover this call

  - name: account-blocked
    phrases:
      - deactivated account|workspace
      - account|organization|org|project|workspace|consumer|user|team ... suspended|restricted|deactivated|disabled|banned|locked|terminated|inactive|not_active
      - access terminated ... violation
      - 账户|账号|帐号|用户 ... 封禁|禁用|锁定|冻结|停用|违规|异常|未实名
      - code 1110|1112|1121
    unless: short-window|long-window|short-wait|try-later|cut|5xx
    class: auth
    advice: fix_credentials
    summary: the account is suspended

  - name: fair-use-block
    phrases:
      - fair use|usage policy
      - 公平使用
      - code 1313
    unless: short-wait
    class: quota
    advice: switch_provider
    summary: the account is held back under a fair-use policy

  # Google names a wait of seconds for a cap that lasts until midnight.
  - name: daily-cap
    phrases:
      - per day per project|user|model|base_model|region
      - per project|model|base_model per day
    class: quota
    advice: switch_provider
    summary: the daily quota is spent

  # ---- Other limits: the window and the wait tell a throttle from a quota

  - name: short-window-limit
    when: [short-window, 429|throttle]
    unless: wait-of-hours|413|422
    class: rate_limit
    advice: retry_later
    summary: a limit on requests, tokens or concurrency was reached

  - name: short-window-refusal
    when: [short-window, limit-reached]
    unless: wait-of-hours|malformed|413|422
    class: rate_limit
    advice: retry_later
    summary: the provider reports a short-lived limit as another kind of error

  - name: limit-frees-soon
    when: [long-window, short-wait, throttle]
    class: rate_limit
    advice: retry_later
    summary: a long-term limit was reached, but frees room soon

  # Waiting does clear it, and a patient policy may choose to.
  - name: limit-frees-later
    when: [long-window, named-wait, throttle]
    unless: short-wait
    class: quota
    transient: true
    advice: retry_later
    summary: a limit over hours or days was reached

  - name: long-window-limit
    when: [long-window, 429|402|throttle|limit-reached]
    unless: malformed|busy
    class: quota
    advice: switch_provider
    summary: a limit over hours, days or months was reached

  - name: quota-resets-soon
    phrases:
      - quota|limit|capacity will? reset|replenished
      - usage limit
    when: [short-wait]
    class: rate_limit
    advice: retry_later
    summary: a limit was reached, but resets soon

  - name: usage-cap
    phrases:
      - usage|session|plan|trial|free|tier|total|lifetime|subscription|membership|individual|premium request|usage? limit|quota|cap $over|exhausted
      - hit limit|quota ... reset
      - limit hit ... reset
      - $over ... usage|session|trial|lifetime|plan|subscription limit|cap|threshold|quota
      - free ... quota|allowance|usage ... $spent
      - $spent ... free ... quota|allowance
      - free usage limit error
      - out of usage
      - quota exhausted
      - exhausted|used_up quota
      - account quota exceeded
      - used remaining|available|included token|request
      - out of premium|free request|token|usage
      - set|configured|specified|key inference|usage|total? limit exceeded|reached
      - $over set|configured|specified ... usage|inference limit
      - 使用上限|用量上限|调用上限|使用限额|免费额度|总量限制|超过套餐|用量超过
      - error code 19
    unless: busy|short-wait
    class: quota
    advice: switch_provider
    summary: the plan's allowance is used up

  - name: quota-resets-later
    when: [quota-resets-soon, named-wait, 429]
    class: quota
    transient: true
    advice: retry_later
    summary: a quota is spent until it resets

  # ---- The request itself. These hold whatever the status: servers and relays send them as 500 too.

  - name: context-length
    phrases:
      - $over|longer|larger|greater|over|beyond|fit|overflow|out_of ... $window|available_context|maximum_context|max_context|n_ctx
      - $window ... exceed|exceeded|overflow|full|too_small|too_long|not_enough
      - maximum|max $window|prompt_length|input_length
      - context overflow|full|exceeded|shift_disabled
      - $prompt|token ... too long
      - $prompt length ... exceed|exceeded|must_less|must_at_most|too_large
      - too large for model
      - input|prompt too large
      - token in prompt ... exceed
      - input token max new token must
      - input ... must less than ... token
      - range of input length
      - reduce length of message|prompt|input
      - require ... token ... $window
      - n_keep|token_to_keep|string_above_max_length|token_limit_reached
      - 上下文|输入|提示词|prompt|token|文本|内容|消息 ... 超长|过长|太长
      - 超过|超出 ... 上下文|最大长度|长度限制|最大token|最大输入
      - 长度 超过|超出|超限
      - code 1261|336007|336103
    unless: 402|throttle|timed-out|busy
    coarseCodes: [CONTEXT_WINDOW_EXCEEDED]
    class: context_length
    advice: shrink_request
    summary: the request is longer than the model's context

  # On a 429 these words mean a limit on tokens a minute.
  - name: too-many-tokens
    phrases:
      - too many input|prompt|total_text? token|byte
      - $prompt token ... exceed|exceeded|must_less|must_at_most|too_large
      - maximum|max prompt_token|input_token|token_per_request
      - prompt|input|message ... exceed|exceeded ... token|length|character
      - $over model|maximum|max ... token_limit|number_of_token|message_token
      - max token must at least 1 got
      - token limit exceeded
      - request too large ... token|model
    unless: 402|429|throttle|try-later
    class: context_length
    advice: shrink_request
    summary: the request has too many tokens

  - name: too-large
    phrases:
      - request|payload|entity|body|image|file|content too large|big
      - request|payload|body|image|file exceed|exceeded ... size|byte|mb
      - request|payload|body|image|file size exceed|exceeded ... maximum|limit
    unless: throttle|timed-out|busy|429|503
    class: invalid_request
    advice: shrink_request
    summary: the request is too large

  - name: content-filter
    phrases:
      - content filter|filtered|filtering|policy|management_policy|moderation|exist_risk|blocked|violation
      - safety system|filter|policy|check|reason|setting|guideline
      - inappropriate|sensitive|unsafe|prohibited|harmful|illegal|risky content|word|information|input|output|topic
      - input|output new? sensitive
      - flagged|moderation_blocked|data_inspection|responsible_ai|guardrail_intervened|considered_high_risk|censorship|cyber_policy
      - violate|violating|violated|violation ... policy|guideline
      - prompt|response|output blocked|filtered
      - block reason other
      - finish|stop|block reason safety|recitation|blocklist|spii|refusal|sensitive|image_safety
      - 敏感|违禁|不安全|内容违规|内容审核|安全审核|不合规|不适当|高风险
      - code 1301
      - status code 1026|1027
    unless: timed-out|throttle|busy|503|504
    class: content_filter
    advice: change_content
    summary: a safety filter blocked the content

  - name: bad-key
    phrases:
      - invalid|incorrect|wrong|missing|no|bad|expired|revoked|malformed|unknown x|authentication|aws? $key|authentication|authorization|jwt
      - $key ... invalid|expired|revoked|missing|incorrect|leaked|disabled|deactivated|deleted|required|not_valid|not_found|not_set|must_set
      - token expired|revoked|invalidated
      - expired token
      - invalid grant
      - missing|no ... authorization|bearer
      - authorization token|header missing
      - reauthenticate|reauthentication|log_in_again|login_again|sign_in_again
      - $not|unable_to|failed_to locate|load|resolve|find default? credential|authentication
      - auth failure
      - 令牌|密钥|key|token 无效|过期|错误|不正确|不存在|失效|状态不可用
      - 无效 令牌|密钥|api|token
      - 鉴权失败|认证失败|验证失败|身份验证|未授权
      - error code 13|14|110|111
      - status code 1004|2049
    unless: 429|throttle|timed-out|connecting|busy
    coarseCodes: [AUTH, INVALID_CREDENTIAL, MISSING_CREDENTIAL]
    class: auth
    advice: fix_credentials
    summary: the API key is missing, wrong or expired

  - name: region-blocked
    phrases:
      - country|region|location|territory ... $not supported
      - unsupported|unavailable_in country|region|location
      - $not available|allowed|supported in|from country|region|location|unsupported_country
    class: auth
    advice: switch_provider
    summary: the provider does not serve this region

  # All of a relay's routes are cooling down, which is not the same as having none.
  - name: routes-cooling-down
    phrases:
      - no healthy? deployment available
      - cooling_down|model_cooldown
    unless: wait-of-hours
    class: rate_limit
    advice: retry_later
    summary: every route to the model is cooling down

  - name: model-cannot-run
    phrases:
      - require more ... memory
      - model|request too large ... memory|system
      - unable|failed to load model
      - error loading model
      - unable|failed to allocate ... buffer
      - runner process terminated ... out_of_memory|not_supported
      - memory layout $not allocated
      - model loading ... insufficient system resource
    unless: timed-out|try-later|cut|connecting
    class: server
    transient: false
    advice: switch_provider
    summary: the server cannot load this model

  - name: model-loading
    phrases:
      - loading model
      - model|endpoint|server|service ... loading|warming|starting|initializing|not_ready|scaling|scaled_to_zero
      - cold start
      - agent provisioned
      - 模型加载中|正在加载|正在启动
    when: [503|429|400|408|425|0|2xx]
    unless: malformed|404
    class: overloaded
    advice: retry_later
    summary: the model is still starting

  - name: no-such-model
    phrases:
      - model|deployment|engine ... not_found|not_exist|t_exist|deactivated|decommissioned|deprecated|retired|end_of_life|no_longer_available|no_longer_supported
      - unknown|invalid|no_such|unsupported|not_valid|nonexistent provider_for? model|deployment
      - 404 not found
      - model identifier|id|name? invalid|not_supported|not_open|disabled
      - no endpoint_found|route_found|allowed_provider
      - no available channel
      - channel not found
      - no model loaded
      - no healthy deployment for model
      - non serverless model
      - model ... no provider
      - $not find model|deployment
      - 模型 ... 不存在|下线|未找到|未配置|未开通
      - 无可用渠道|可用渠道不存在|不支持请求模型|不支持模型
      - code 1211|20012
    unless: 429|busy|cut|connecting|try-later|crash
    coarseCodes: [NO_ADAPTER, UNKNOWN_MODEL]
    class: not_found
    advice: check_model
    summary: the model does not exist, or this account cannot reach it

  - name: no-such-model-behind-relay
    when: [no-such-model, saturated]
    class: not_found
    advice: check_model
    summary: the relay's provider does not have the model

  # ---- Passing trouble, whatever the status

  - name: bad-sample
    phrases:
      - tool use failed
      - error|failed|unable to? parsing|parse|call tool_call|function
      - malformed|incomplete function|tool call
      - tool call ... malformed|invalid json argument
      - model produced|generated invalid
      - json validate failed
      - output parse failed
      - no valid response|tool_call ... generated
      - failed to generate|validate json
    class: server
    advice: switch_provider
    summary: the model wrote something that the server could not use

  - name: overloaded
    when: [busy]
    unless: malformed|404
    class: overloaded
    advice: retry_later
    summary: the provider has no capacity just now

  - name: quota-as-throttle
    phrases:
      - quota
    when: [quota-means-rate]
    unless: wait-of-hours
    class: rate_limit
    advice: retry_later
    summary: a rate quota was reached

  - name: quota-spent
    phrases:
      - insufficient|no|out_of|not_enough quota
      - exceeded quota please check
      - check plan and billing
    unless: quota-means-rate
    coarseCodes: [QUOTA]
    class: quota
    advice: add_credit
    summary: the account's quota is spent

  # After quota-spent, since a named wait never makes an empty account worth retrying.
  - name: limit-for-hours
    when: [wait-of-hours, throttle|limit-reached]
    unless: 400|401|5xx
    class: quota
    transient: true
    advice: retry_later
    summary: a limit was reached that takes an hour or more to reset

  - name: rate-limit
    when: [throttle|saturated]
    unless: malformed
    coarseCodes: [RATE_LIMIT]
    class: rate_limit
    advice: retry_later
    summary: a rate limit was reached

  # On a 429 these words alone may as well mean a throttle.
  - name: quota-exceeded
    phrases:
      - quota $spent
      - $spent quota
      - 额度|配额 超限|超出|上限|达上限
    unless: 429|5xx|short-wait
    class: quota
    advice: add_credit
    summary: a quota is spent

  - name: empty-response
    phrases:
      - empty response|completion|reply|stream|answer|output|candidate
      - no response|completion|content|output|choice|candidate|chunk
      - response|completion|stream content|message|body? empty
      - empty or malformed response
      - 空响应|响应为空|返回为空|空回复
    when: [0|2xx|5xx]
    unless: timed-out|cut
    coarseCodes: [EMPTY_RESPONSE]
    class: empty_response
    advice: switch_provider
    summary: the model returned nothing

  - name: malformed-request
    when: [malformed]
    unless: 401|402|403|404|408|429|502|503|504|timed-out|cut|connecting|try-later|crash
    coarseCodes: [INVALID_REQUEST, UNSUPPORTED_CONTENT, UNSUPPORTED_OPTION, UNSUPPORTED_REASONING_EFFORT]
    class: invalid_request
    advice: fix_request
    summary: the provider refuses the request as written

  - name: timeout
    when: [timed-out, 0|2xx|5xx|408|499]
    coarseCodes: [TIMEOUT]
    class: timeout
    advice: retry_later
    summary: the call timed out

  - name: fetch-timeout
    phrases:
      - timeout|timed_out while|when? downloading|fetching
      - download|downloading|fetch|fetching|request ... timed_out
      - 下载|请求 ... 超时
    unless: 401|403
    class: timeout
    advice: retry_later
    summary: the provider timed out on its own work

  - name: cannot-connect
    when: [connecting, 0]
    class: transport
    advice: fix_connection
    summary: the provider could not be reached

  - name: connection-lost
    when: [cut, 0|2xx]
    coarseCodes: [TRANSPORT, STREAM_CLOSED]
    class: transport
    advice: fix_connection
    summary: the connection was cut

  - name: passing-fault
    when: [try-later|own-fault, 400|409|422|424]
    unless: malformed
    class: server
    advice: retry_later
    summary: the provider reports a passing fault as a bad request

  - name: invalid-request
    phrases:
      - invalid request|argument|input|prompt
      - bad request
      - unprocessable
    unless: 401|402|403|404|408|409|410|413|424|429|498|499|5xx|server-fault
    class: invalid_request
    advice: fix_request
    summary: the provider refuses the request as written

  - name: relayed-refusal
    phrases:
      - bad request error
      - 400 bad request
      - status|code|error|http|returned 400|422
    when: [500|502]
    unless: try-later|timed-out|connecting
    class: invalid_request
    advice: fix_request
    summary: a relay reports the provider's refusal as its own fault

  - name: refusal-as-fault
    when: [invalid-request, 500]
    unless: server-fault|crash|try-later|timed-out|cut|connecting
    class: invalid_request
    advice: fix_request
    summary: the server reports a bad request as its own fault

  - name: relayed-denial
    phrases:
      - auth|authentication|permission error
      - status|code|error|http|returned 401|403
      - $not allowed|authorized|permitted to access|use|perform
    when: [500]
    unless: server-fault|try-later|timed-out|cut|connecting
    class: auth
    advice: fix_credentials
    summary: a relay reports a denial as its own fault

  - name: denied
    phrases:
      - unauthorized|unauthenticated|forbidden|not_authorized|access_denied|permission
      - authentication error|failed|fail|required
      - $not access
      - invalid token
      - 无权|没有权限|权限不足
      - error code 6
    unless: 402|404|429|5xx|connecting
    class: auth
    advice: fix_credentials
    summary: the provider denied access

  - name: fault-as-denial
    when: [own-fault, 401|403]
    class: server
    advice: retry_later
    summary: a gateway reports the provider's fault as a denial

  - name: browser-challenge
    phrases:
      - mitigated challenge
      - just moment
      - attention required
      - enable java script and cookie
    when: [403|2xx]
    class: auth
    advice: fix_connection
    summary: a firewall blocked the call

  - name: server-error
    when: [server-fault|own-fault|try-later, 0|2xx|500|502]
    coarseCodes: [SERVER]
    class: server
    advice: retry_later
    summary: the provider had a fault

  - name: upstream-lost
    when: [cut|connecting, 5xx]
    class: server
    advice: retry_later
    summary: a gateway lost its connection to the provider

  - name: network-error
    phrases:
      - connection|network|socket|transport|tls|ssl|proxy|http2|h2|dns|tcp|stream|streaming|websocket|unreachable|terminated|aborted|disconnected
      - fetch|load|request failed
      - failed to fetch
      - und err
      - bad status line
      - broken|closed resource error
      - chunk size|length
      - no http response
      - unexpected token doctype|html
      - read|write|protocol|io|decoding|payload error|exception
      - error sending|reading|decoding
      - json decode error
      - too many open file
      - assign requested address
      - recv|send failure
      - 网络|连接
    when: [0|2xx]
    unless: error-in-success
    class: transport
    advice: fix_connection
    summary: the network failed

  - name: missing
    phrases:
      - not found
    when: [0|2xx|404]
    class: not_found
    advice: check_model
    summary: the model or the route was not found

  # ---- A 2xx that the caller took for a failure

  - name: error-in-success
    when: [error-in-success, 2xx]
    guess: true
    class: server
    advice: retry_later
    summary: the provider accepted the call and then failed

  - name: no-room-for-output
    phrases:
      - reason length|max_token
      - max output token
    when: [answer-shape, 2xx]
    unless: output
    class: invalid_request
    advice: fix_request
    summary: the limit on output tokens ran out before any answer

  - name: empty-answer
    when: [blank-body|answer-shape, 2xx]
    unless: output
    class: empty_response
    advice: switch_provider
    summary: the model returned nothing

  # ---- The status alone

  - {name: status-429, when: [429], class: rate_limit, advice: retry_later, summary: a rate limit was reached}
  - {name: status-timeout, when: [408|504|522|524], class: timeout, advice: retry_later, summary: the call timed out}
  - {name: status-overloaded, when: [498|503|529], class: overloaded, advice: retry_later, summary: the provider is unavailable just now}
  - {name: status-not-implemented, when: [501|505], class: invalid_request, advice: fix_request, summary: the server does not support the request}
  - {name: status-origin-tls, when: [525|526], class: transport, transient: false, advice: switch_provider, summary: the provider's gateway has no TLS connection to it}
  - {name: status-server, when: [5xx|409|421|424|425|499], class: server, advice: retry_later, summary: the provider had a fault}
  - {name: status-402, when: [402], class: quota, advice: add_credit, summary: the provider asks for payment}
  - {name: status-auth, when: [401|403|407|451], class: auth, advice: fix_credentials, summary: the provider denied access}
  - {name: status-not-found, when: [404|410|3xx], class: not_found, advice: check_model, summary: the model or the route was not found}
  - {name: status-413, when: [413], class: invalid_request, advice: shrink_request, summary: the request is too large}
  - {name: status-4xx, when: [4xx], class: invalid_request, advice: fix_request, summary: the provider refused the request}
  - {name: no-response, when: [0, blank-body], unless: error-text, guess: true, class: transport, advice: fix_connection, summary: no response came}
  - {name: unknown, class: unknown, advice: inspect_error, summary: nothing shows what went wrong}
