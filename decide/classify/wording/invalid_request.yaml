# The request is refused as written. words.yaml gives the syntax.

too-large:
  status: 500
  phrases:
    - phrase: (request|payload|entity|body|image|file|content|audio|video|document|message) too (large|big)
      matches: The payload is too large
      not: The limit is too large
    - phrase: (request|payload|body|image|file) (exceed|exceeded) ... (size|bytes|mb)
      matches: The image exceeds 5 MB
      not: The image exceeds our rules
    - phrase: (request|payload|body|image|file) size (exceed|exceeded) ... (maximum|limit)
      matches: The file size exceeds the limit
      not: The file size is 5
    - phrase: (文件|档案|图片|请求体) (太大|过大)
      matches: 檔案過大
      not: 文件太小

# The error names what is wrong with the request, so it holds under a 500 too.
malformed:
  status: 500
  phrases:
    - phrase: >-
        (invalid|unknown|unsupported|unrecognized|unexpected|missing|illegal|incorrect|duplicate) [required|request|
        api|json|input|message|tool|function|content|file] (parameter|field|value|keyword|property|signature|endpoint|
        schema|role|image|type|method|format|option|tool choice|base64|media type|mime type|modality)
      matches: "Unknown parameter: x"
      not: Unknown error
    - phrase: (unknown|unsupported|unrecognized|unexpected|missing) [request|required] argument
      matches: "Unrecognized request argument: x"
      not: Invalid argument
    - phrase: (parameter|argument) (error|invalid|illegal|check failed|not valid|validation)
      matches: Parameter check failed
      not: Parameter count
    - phrase: validation (error|exception|failed)
      matches: Validation failed
      not: Validation passed
    - phrase: (field|property|parameter|message|input|model|content|prompt) (required|empty|missing|not empty)
      matches: The prompt is empty
      not: Field accepted
    - phrase: field ... required|required (field|property|parameter)
      matches: The field tools is required
      not: A restart is required
    - phrase: (extra|additional) (inputs|fields|properties) not (permitted|allowed)
      matches: Extra inputs are not permitted
      not: Extra inputs are fine
    - phrase: failed to deserialize|not unmarshal|convert request failed
      matches: Failed to deserialize the body
      not: Failed to serve
    - phrase: >-
        (malformed|invalid) (json body|json payload|request body|request format|messages)|malformed (input|request)
      matches: Malformed request
      not: Malformed response
    - phrase: <unable> (parse|decode) (request|json body|json payload)
      matches: Could not parse the request
      not: Could not parse the date
    - phrase: (image|audio|file|pdf) ... (unknown format|decode failed|not decode|corrupt|corrupted|too small)
      matches: The image is corrupt
      not: The image is fine
    - phrase: <unable> (decode|identify|process|load|read) [input] (image|audio|pdf)
      matches: Cannot identify the image
      not: Cannot identify the cause
    - phrase: missing data required
      matches: It is missing data required for images
      not: Missing data
    - phrase: incompatible with|not compatible with|mutually exclusive|not both (specified|set|used)
      matches: Prefill is incompatible with thinking
      not: Prefill is compatible
    - phrase: not ... assistant message
      matches: The list cannot end with an assistant message
      not: It ends with an assistant message
    - phrase: not evaluate field
      matches: can't evaluate field Tools
      not: Can evaluate the field
    - phrase: only (support|supported)
      matches: It only supports text
      not: It supports text
    - phrase: not (support|supported) ... <feature>
      matches: It does not support tools
      not: It does support tools
    - phrase: <feature> ... not (supported|enabled|allowed|implemented)
      matches: Tools are not supported
      not: Tools are supported
    - phrase: not (multimodal|chat|embedding|vision) model
      matches: It is not a multimodal model
      not: It is a multimodal model
    - phrase: (role|message) ... must
      matches: Roles in a chat must alternate
      not: Roles alternate
    - phrase: >-
        (token|temperature|top p|top k|parameter|content|id|conversation|tool choice|input|value|type|name|prompt|
        penalty) (must|should)
      matches: Temperature must be below 2
      not: You must wait
    - phrase: must (one of|between|greater|less|at least|at most|string|array|object|integer|positive|non empty)
      matches: It must be one of a, b
      not: It must be restarted
    - phrase: expected (string|array|object|list|integer|number|boolean) ... (got|received)
      matches: Expected a string but got 5
      not: Expected a reply
    - phrase: not match ... (schema|pattern|format)
      matches: It does not match the pattern
      not: It does not match the cache
    - phrase: tool (call|result|output|use id|use block) ... (without|but|not found|must)
      matches: A tool result came without its call
      not: A tool result came
    - phrase: no tool (call|output) found
      matches: No tool output found
      not: No output found
    - phrase: (unable|failed) to (parse|convert|compile) (grammar|schema|json schema)
      matches: Failed to parse the grammar
      not: Failed to parse the date
    - phrase: 400 internal error algo
      matches: <400> InternalError.Algo
      not: InternalError.Algo
    - phrase: requires ... flag
      matches: Tools require the --template flag
      not: Tools require time
    - phrase: jinja|jinja2|(chat|prompt) template|template error|at row <number> column
      matches: Unknown filter at row 3, column 9
      not: An unknown row
    - phrase: >-
        参数 (错误|有误|非法|无效|不合法|不正确|校验失败|验证失败|缺失)|(非法|无效|缺少) [必要|必填|请求] 参数|
        格式 (错误|不正确)|不支持|不支援|不能为空
      matches: 參數錯誤
      not: 参数正确

# The request is blamed, with no reason given.
invalid-request:
  phrases:
    - phrase: invalid (argument|input|prompt|[claude code|codex|chat|completion|api] request)
      matches: invalid_request_error
      not: Invalid weather
    - phrase: bad request|unprocessable
      matches: Bad Request
      not: Bad gateway
    - phrase: (无效|非法) 请求|请求 (无效|非法|不合法)
      matches: 無效的請求
      not: 请求成功
    - phrase: invalid|unsupported|not supported|illegal|not valid|must
      weak: true
      matches: Unsupported
      not: Supported
    - phrase: 无效|非法|有误
      weak: true
      matches: 輸入有誤
      not: 输入正确

# Relays name the class of the provider's error, and send it with a status of their own.
bad-request-error:
  status: 502
  inClassName: specific
  phrases:
    - phrase: >-
        bad request (error|exception)|validation exception|(unprocessable entity|unsupported (parameter|
        functionality)) error
      matches: BadRequestError
      not: Bad request

no-room-for-output:
  status: 200
  phrases:
    - phrase: reason (length|max tokens|max output tokens)
      matches: '{"output":[],"message":"reason: length"}'
      not: "reason: stop"

# A complaint stands near a part of the request. That is too loose to beat a server's own
# word on a call with no status, but a 500 that says it seldom heals.
complaint:
  status: 500
  phrases:
    - phrase: >-
        <request-part> ... not (supported|allowed|permitted|valid|specified|provided|set|enabled|accepted|
        recognized|verified|used|empty)
      matches: The contents are not specified
      not: The contents are specified
    - phrase: >-
        <request-part> ... (unsupported|invalid|required|must|mismatch|duplicated|blank|deprecated|out of range|too
        (large|long|many|small|short))
      matches: Instructions are required
      not: Instructions are welcome
    - phrase: >-
        (invalid|unsupported|illegal|incorrect|duplicate|unrecognized|at most|too many|not (use|accept|allow)) ...
        <request-part>
      matches: Cannot use tools with stream
      not: Can use tools
    - phrase: >-
        (unexpected|unknown|missing|no) (role|reasoning|user query|user message|thought signature|content length of)
      matches: No user query found
      not: No answer found
    - phrase: >-
        (<request-part>|batch size|file|max new tokens) ... (exceed|exceeded|larger than|greater than|bigger than)
        (limit|maximum|max|allowed)
      matches: The audio duration exceeds the maximum
      not: The queue exceeds the maximum
    - phrase: model requires (<request-part>|streaming|stream)
      matches: This model requires streaming
      not: This model requires care
    - phrase: only ... (supported|allowed|accepted|permitted)
      matches: Only two of them are supported
      not: Only two are left
    - phrase: not ... compatible
      matches: It is not fully compatible
      not: It is compatible
    - phrase: >-
        must (set|passed|provided|specified|followed|included|contain|match|enabled|disabled|start|begin|end)
      matches: Store must be set to false
      not: It must be retried
    - phrase: <unable> (convert|translate|transform) ... (<request-part>|request)
      matches: Unable to convert the tool calls
      not: Unable to convert the answer
    - phrase: <unable> (fetch|download) (image|file|audio|video|pdf|media)
      matches: Unable to fetch the image
      not: Unable to fetch the answer
    - phrase: (item|previous response|file|conversation) [with] id ... not found
      matches: Item with id 7 not found
      not: Item with id 7 is stale
    - phrase: tool use ids ... without
      matches: tool_use ids were found without results
      not: tool_use ids were found
    - phrase: >-
        (exceed|exceeded|greater than|larger than) ... (maximum allowed|model limit|allowed (size|maximum|range))|
        maximum allowed (number|size|value)
      matches: That exceeds the model limit
      not: That exceeds our hopes
    - phrase: please use ... (api|endpoint|instead)
      matches: Please use the Responses API
      not: Please use care
    - phrase: (client|cli|sdk|app) version ... (too old|outdated|too low|<no-longer> supported)|版本 (过低|过旧)
      matches: Your client version is too old
      not: Your client version is 5
    - phrase: required positional argument
      matches: f() lacks a required positional argument
      not: A positional argument
    - phrase: >-
        (model|api|endpoint) not support|streaming required|must specify|not (supported|available) (by|for|with|on)
        model
      matches: This model does not support that
      not: This model does support that
    - phrase: (retry|retrying) will not (help|work|succeed|fix)
      matches: Retrying will not help
      not: Retrying will help

# A conflict that no later call resolves.
already-exists:
  status: 409
  phrases:
    - phrase: exists
      matches: The name already exists
      not: The name is locked
