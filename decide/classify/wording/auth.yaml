# Credentials, permissions, accounts and regions. words.yaml gives the syntax.

# The HTTP library refused to send the key.
unusable-key:
  phrases:
    - phrase: (illegal|invalid) header ... (bearer|authorization|api key)
      matches: Illegal header value b'Bearer '
      not: Illegal header value b'x'
    - phrase: bearer ... (not legal|not valid|invalid) ... header
      matches: Bearer x is not a legal HTTP header value
      not: Bearer x is fine
    - phrase: invalid character in header content authorization
      matches: Invalid character in header content ["authorization"]
      not: Invalid character in header content ["x"]
    - phrase: ascii codec not encode|failed to parse header value|not convert argument to byte string
      matches: "'ascii' codec can't encode character"
      not: The codec cannot decode it

account-blocked:
  status: 429
  phrases:
    - phrase: (deactivated|suspended|disabled|banned) (account|workspace|organization)
      matches: deactivated_workspace
      not: Deactivated feature
    - phrase: >-
        (account|organization|org|project|workspace|consumer|user|team|tenant) ... (suspended|restricted|
        deactivated|disabled|banned|locked|terminated|inactive|frozen|<no-longer> active)
      matches: Organization acme has been disabled
      not: Streaming has been disabled
    - phrase: access terminated ... violation
      matches: Access was terminated for a violation of the terms
      not: Access was terminated
    - phrase: <account> ... (封禁|禁用|锁定|冻结|停用|停权|禁言|违规|异常|未实名|未激活)
      matches: 帳號已被停權
      not: 账户正常
    - phrase: verify (account|phone|email|identity|organization)|(account|organization) must verified
      matches: Please verify your phone number
      not: Please verify the URL
    - phrase: 实名认证
      matches: 請先完成實名認證
      not: 认证成功

bad-key:
  status: 500
  inClassName: general
  phrases:
    - phrase: >-
        (invalid|incorrect|wrong|missing|no|bad|expired|revoked|malformed|unknown|empty) [x|authentication|auth|aws|
        valid|or expired|or missing] (<key>|authentication|authorization|jwt)
      matches: Incorrect API key
      not: Incorrect key in the schema
    - phrase: >-
        <key> ... (invalid|expired|revoked|missing|incorrect|leaked|disabled|deactivated|deleted|blocked|banned|
        suspended|required|undefined|<no-longer> (valid|found|set|configured|provided|exist)|must (set|provided))
      matches: The API key sk-1 is not valid
      not: The API key is valid
    - phrase: token (expired|revoked|invalidated)|sso session ... expired|key (banned|revoked|expired)|expired token
      matches: The token has expired
      not: The token is new
    - phrase: invalid (grant|client|refresh token)|refresh token ... (used|reused|invalid)
      matches: invalid_grant
      not: Invalid grammar
    - phrase: (missing|no) ... (authorization|bearer)
      matches: No usable Authorization header was sent
      not: An Authorization header was sent
    - phrase: authorization (token|header) (missing|required)
      matches: The Authorization header is missing
      not: The header is missing
    - phrase: >-
        reauthenticate|reauthentication|re authenticate|(log in|login|sign in) (again|required)|not (logged|
        signed) in|please (log in|login|sign in|run login)
      matches: Please sign in again
      not: Sign the request
    - phrase: <unable> (locate|load|resolve|find|refresh|obtain) [default|aws] (<key>|authentication|token)
      matches: Unable to locate credentials
      not: Unable to locate the file
    - phrase: not provide api key
      matches: You didn't provide an API key
      not: Provide a model
    - phrase: signature ... not match|unrecognized client
      matches: The signature we calculated does not match
      not: The signature matches
    - phrase: auth failure
      matches: Auth failure
      not: Author failure
    - phrase: <secret> (无效|过期|错误|不正确|不存在|失效|禁用|状态不可用)
      matches: 金鑰已過期
      not: 密钥有效
    - phrase: (无效|未提供|缺少) (<secret>|api)
      matches: 无效的令牌
      not: 无效的参数
    - phrase: (鉴权|认证|身份验证|令牌验证) (失败|错误|未通过)|未授权|请先登录|未登录
      matches: 鉴权失败
      not: 参数验证失败

region-blocked:
  status: 500
  phrases:
    - phrase: (country|region|location|territory) ... not supported
      matches: Your location is not supported
      not: Your location is supported
    - phrase: (unsupported|unavailable in) (country|region|location)
      matches: Service unavailable in your region
      not: Service unavailable
    - phrase: not (available|allowed|supported) (in|from) (country|region|location|unsupported country)
      matches: Not available in your country
      not: Not available in your plan
    - phrase: (地区|区域|国家) ... (不支持|不可用|不支援)
      matches: 您所在的地區暫不支援
      not: 地区设置

# A denial that is plain enough to believe under a relay's 5xx.
no-permission:
  status: 500
  phrases:
    - phrase: not (allowed|authorized|permitted) to (access|use|perform|invoke|call)
      matches: This key is not allowed to use the model
      not: Not allowed to be empty
    - phrase: (not|no) (access|permission) (to|for)
      matches: You do not have access to it
      not: Could not access the disk
    - phrase: access denied|permission ... denied
      matches: Access is denied
      not: Access is slow
    - phrase: (auth|authentication|permission) error
      matches: authentication_error
      not: Authentication is slow
    - phrase: only available (for|to)|can only used (from|in|with|within|by)|access restricted to|仅限
      matches: This plan is only available to partners
      not: It is available to all
    - phrase: ip ... (not (allowed|authorized|in|on)|white list|whitelist|allowlist|不在)
      matches: Your IP is not on the list
      not: Your IP is fine
    - phrase: 无权|没有权限|权限不足
      matches: 無權存取
      not: 权限

denied:
  inClassName: general
  phrases:
    - phrase: unauthorized|unauthenticated|forbidden|not authorized|not permission|access blocked
      matches: Unauthorized
      not: Authorized
    - phrase: (authentication|authorization|auth) (failed|fail|required)
      matches: Authentication failed
      not: Authentication passed
    - phrase: invalid token
      matches: Invalid token
      not: Valid token
    - phrase: (no|insufficient|missing|lack) (permission|scope|privilege)
      matches: Insufficient permissions
      not: Insufficient memory
    - phrase: permission|not access|not allowed|authentication
      weak: true
      matches: Check the permissions
      not: Check the model

browser-challenge:
  status: 403
  phrases:
    - phrase: mitigated challenge
      matches: "mitigated: challenge"
      not: A challenge
    - phrase: just moment|attention required|enable java script and cookies
      matches: Just a moment...
      not: One moment
