# The request is longer than the model takes. words.yaml gives the syntax.

context-length:
  status: 500
  inClassName: general
  phrases:
    - phrase: >-
        (<over>|longer|larger|greater|over|beyond|fit|overflow|out of) ... (<window>|available context|
        maximum context|max context|n ctx)
      matches: It does not fit in the context window
      not: It has a context window
    - phrase: <window> ... (exceed|exceeded|overflow|full|too small|too long|not enough)
      matches: The context size was exceeded
      not: The context size is 8192
    - phrase: (maximum|max|configured) (<window>|prompt length|input length)
      matches: The maximum context length is 8192
      not: The maximum output is 8192
    - phrase: context (overflow|full|exceeded|too large|shift disabled)
      matches: Context overflow
      not: Context canceled
    - phrase: (<prompt>|token) ... too long
      matches: The prompt is too long
      not: The name is too long
    - phrase: <prompt> length ... (exceed|exceeded|must less|must at most|too large)
      matches: Input length 9000 exceeds 8192
      not: Input length 9000 is fine
    - phrase: too large for (model|context)
      matches: It is too large for this model
      not: It is too large for the disk
    - phrase: (input|prompt) [<number> tokens] too large
      matches: input (9000 tokens) is too large
      not: The image is too large
    - phrase: tokens in prompt ... exceed
      matches: The tokens in the prompt cannot exceed 4081
      not: The tokens in the answer
    - phrase: input tokens max new tokens must
      matches: inputs tokens + max_new_tokens must be <= 1512
      not: max_new_tokens must be positive
    - phrase: input ... must less than ... tokens
      matches: The input must be less than 512 tokens
      not: The input must be text
    - phrase: range of input length
      matches: Range of input length should be 1 to 30720
      not: Range of temperature
    - phrase: requires ... tokens ... <window>
      matches: It requires 9000 tokens of a context size of 8192
      not: It requires 9000 tokens
    - phrase: supports (only|up to|at most) ... context
      matches: It supports only 256K context
      not: It supports only text
    - phrase: n keep|tokens to keep|string above max length|token limit reached
      matches: string_above_max_length
      not: String below min length
    - phrase: (上下文|输入|提示词|prompt|token|文本|内容|消息|讯息) ... (超长|过长|太长)
      matches: 輸入內容過長
      not: 输入内容为空
    - phrase: (超过|超出) ... (上下文|最大长度|长度限制|最大 token|最大输入)
      matches: 超出模型的最大长度
      not: 超出频率
    - phrase: 长度 (超过|超出|超限)
      matches: 長度超過 8000
      not: 长度为 8000

# On a 429 these words mean a limit on tokens a minute.
too-many-tokens:
  status: 500
  phrases:
    - phrase: too many [input|prompt|total text] (tokens|bytes)
      matches: Too many input tokens
      not: Too many images
    - phrase: <prompt> tokens ... (exceed|exceeded|must less|must at most|too large)
      matches: The input token count exceeds 8192
      not: The input token count is 5
    - phrase: (maximum|max) (prompt tokens|input tokens|tokens per request)
      matches: Over the max input tokens
      not: Over the max output
    - phrase: (prompt|input|message) ... (exceed|exceeded) ... (tokens|length|characters)
      matches: The message exceeds 5000 characters
      not: The message exceeds our rules
    - phrase: <over> (model|maximum|max) ... (token limit|number of tokens|message tokens)
      matches: It exceeded the model token limit
      not: It exceeded the rate limit
    - phrase: total message size ... exceeds
      matches: total message size 5943865 exceeds limit
      not: The total message size is 5
    - phrase: max tokens must at least 1 got
      matches: max_tokens must be at least 1, got -186
      not: max_tokens must be at most 5
    - phrase: token limit exceeded|input token limit <number>|max tokens of <number> exceeded
      matches: Token limit exceeded
      not: Rate limit exceeded
    - phrase: request too large ... (tokens|model)
      matches: The request is too large, at 9000 tokens
      not: The request is too large
    - phrase: token [数|数量] (超过|超出|超限)
      matches: token數量超過上限
      not: token 数量为 5
    - phrase: (reduce|shorten) [length of] (messages|prompt|input|conversation)
      matches: Shorten the prompt
      not: Shorten the name
