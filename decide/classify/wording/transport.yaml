# DNS, TCP, TLS, and streams that were cut. words.yaml gives the syntax.

untrusted-certificate:
  inClassName: specific
  phrases:
    - phrase: x509|pkix|unknown issuer|unknown ca|untrusted root
      matches: PKIX path building failed
      not: Unknown path
    - phrase: >-
        certificate (verify|verification|validation|expired|required|untrusted|revoked|altname|invalid|not trusted|
        not [yet] valid|authority invalid|unknown)
      matches: CERT_HAS_EXPIRED
      not: The certificate was renewed
    - phrase: >-
        (invalid|bad|untrusted|expired|self signed|issuer|unable to verify first|failed to verify) [peer|ssl|
        tls] certificate
      matches: SELF_SIGNED_CERT_IN_CHAIN
      not: Loaded a certificate
    - phrase: unable to verify leaf signature
      matches: UNABLE_TO_VERIFY_LEAF_SIGNATURE
      not: Unable to verify the signature
    - phrase: hostname ... (mismatch|not verified|not match)
      matches: hostname 'a.test' doesn't match
      not: The hostname is a.test
    - phrase: ssl peer unverified
      matches: SSLPeerUnverifiedException
      not: SSL peer closed
    - phrase: no subject alternative
      matches: No subject alternative names
      not: No subject
    - phrase: (证书|凭证) (验证失败|校验失败|不受信任)
      matches: 证书验证失败
      not: 证书更新

bad-address:
  inClassName: specific
  phrases:
    - phrase: (unsupported|missing|unknown|invalid) (protocol|scheme|url scheme)
      matches: unsupported protocol scheme
      not: protocol error
    - phrase: invalid (url|uri|port)
      matches: InvalidURL
      not: Invalid image
    - phrase: missing schema
      matches: MissingSchema
      not: Missing field
    - phrase: failed to parse url|relative url without base
      matches: Failed to parse URL from x
      not: Failed to parse JSON
    - phrase: no (host in request url|connection adapter)
      matches: No connection adapters were found
      not: No connection
    - phrase: url ... missing ... protocol
      matches: Request URL is missing an 'http' protocol
      not: The URL is missing
    - phrase: wrong version number|unsafe legacy renegotiation
      matches: "SSL: WRONG_VERSION_NUMBER"
      not: Wrong number
    - phrase: gave http response to https client|not look like tls handshake
      matches: first record does not look like a TLS handshake
      not: TLS handshake timeout
    - phrase: proxy authentication required
      matches: Proxy Authentication Required
      not: Proxy refused
    - phrase: too many redirects
      matches: TooManyRedirects
      not: Too many files
    - phrase: proxy ... not installed
      matches: Using a SOCKS proxy, but socksio is not installed
      not: The proxy is not running
    - phrase: >-
        blocked by cors|cross origin request blocked|access control allow origin|violates ... content security policy
      matches: It has been blocked by CORS policy
      not: It has been blocked by a policy

# No connection was made.
connecting:
  inClassName: specific
  phrases:
    - phrase: dial (tcp|unix|udp|tcp4|tcp6)
      matches: dial tcp 192.0.2.1:443
      not: read tcp 192.0.2.1:443
    - phrase: connect (error|exception|timeout|timed out|etimedout)
      matches: ConnectError
      not: Connect to a model
    - phrase: connection refused|actively refused
      matches: Connection refused
      not: The model refused
    - phrase: >-
        econnrefused|enotfound|eai again|getaddrinfo|gaierror|enetunreach|ehostunreach|ehostdown|eaddrnotavail|
        proxyconnect|nxdomain
      matches: EAI_AGAIN
      not: ECONNRESET
    - phrase: >-
        (<unable>|trying to) (connect|resolve host|establish)|connection could not established|typo in url or port
      matches: Unable to connect
      not: Able to connect
    - phrase: new connection error|client connector|all connection attempts failed
      matches: NewConnectionError
      not: New connection
    - phrase: no such host|unknown host|unresolved address|no route to host
      matches: "lookup a.test: no such host"
      not: No such file
    - phrase: name (resolution|not resolved|or service not known)|nodename nor servname
      matches: Name or service not known
      not: The name is not known
    - phrase: dns (error|lookup|resolution)
      matches: dns error
      not: DNS is fine
    - phrase: (network|host) unreachable
      matches: Network is unreachable
      not: The code is unreachable
    - phrase: handshake (timeout|timed out|exception|failure|failed|operation)
      matches: SSLHandshakeException
      not: The handshake is done
    - phrase: before secure tls connection established
      matches: disconnected before secure TLS connection was established
      not: TLS connection established
    - phrase: pool timeout
      matches: PoolTimeout
      not: Pool closed
    - phrase: (error|errno) (10061|11001)
      matches: WinError 10061
      not: WinError 10054
    - phrase: 积极拒绝|无法连接|无法连线
      matches: 無法連線
      not: 连接中断

# A connection or a stream ended too soon.
cut:
  inClassName: specific
  phrases:
    - phrase: >-
        (connection|conn|socket|stream|peer|transport|channel|pipe|side|server|remote|host|body|response|session|
        websocket) (closed|reset|aborted|lost|broken|terminated|disconnected|dropped|interrupted|stalled|ended|
        termination|closing)
      matches: The socket closed
      not: The socket opened
    - phrase: >-
        (closed|lost|broken|dropped|reset|aborted) (connection|channel|pipe|network connection|stream|by peer|
        by remote)
      matches: Broken pipe
      not: Closed account
    - phrase: >-
        (ended|closed|finished|stream completed) (without|before) ... (result|chunk|response|event|finish reason|
        completion|completed|message stop)
      matches: The call ended without any chunks
      not: It ended with a response
    - phrase: (http 2|http2) stream (failed|error)|stream error stream id
      matches: "stream error: stream ID 7"
      not: Stream ID 7
    - phrase: econnreset|econnaborted|epipe|enetreset|eof|goaway|rst stream|hang up|forcibly closed|err socket
      matches: ECONNRESET
      not: ECONNREFUSED
    - phrase: (premature|prematurely|unexpected|unexpectedly) (close|closed|end|ended|eos)
      matches: Premature close
      not: Unexpected field
    - phrase: incomplete (read|chunked|message|response|body|stream|json)
      matches: IncompleteRead
      not: Incomplete form
    - phrase: payload not completed|chunked encoding
      matches: Response payload is not completed
      not: The payload is completed
    - phrase: remote protocol error
      matches: RemoteProtocolError
      not: LocalProtocolError
    - phrase: connection not ready|dispatch task gone
      matches: "operation was canceled: connection was not ready"
      not: The connection is ready
    - phrase: unterminated string
      matches: Unterminated string in JSON
      not: Invalid string
    - phrase: type error terminated
      matches: "TypeError: terminated"
      not: "TypeError: x"
    - phrase: bad record mac
      matches: "tls: bad record MAC"
      not: Bad record
    - phrase: (error|errno) (10053|10054)
      matches: WinError 10054
      not: WinError 10061
    - phrase: (连接|连线) (中断|断开|重置)|强迫关闭|中止一个建立连接
      matches: 連線中斷
      not: 连接成功

# Any of these may have come after the request was sent, so the provider may have begun work.
request-sent:
  inClassName: specific
  phrases:
    - phrase: (read|write) (tcp|timeout|timed out|error|econnreset|etimedout)
      matches: read ECONNRESET, then ECONNREFUSED
      not: Read the docs
    - phrase: >-
        reading|awaiting|response header|header timeout|body|chunk|stream|upstream|websocket|reconnect|reconnecting|
        redirect|side closed
      matches: ECONNREFUSED after a redirect
      not: ECONNREFUSED

# The network failed, in a way that the error does not name.
network-error:
  inClassName: general
  phrases:
    - phrase: >-
        (connection|network|stream|socket|transport|tls|ssl|proxy|http2|h2|tcp|websocket|protocol|read|write|io|
        decoding|payload|communication) (error|exception|failed|failure|issue|problem)
      matches: Connection error.
      not: Connection pool
    - phrase: (fetch|load|network request) failed|failed to fetch
      matches: "TypeError: fetch failed"
      not: Fetch the file
    - phrase: und err|net err|err (network|internet|ssl)
      matches: net::ERR_TUNNEL
      not: ERR_ARG_TYPE
    - phrase: error (sending|reading|decoding|communicating)
      matches: error sending request
      not: Error in sending
    - phrase: failed to (send|read) (request|response|stream|body)
      matches: Failed to read the response
      not: Failed to read the file
    - phrase: bad status line|no http response|not get response
      matches: BadStatusLine
      not: Bad status
    - phrase: (broken|closed) resource error
      matches: ClosedResourceError
      not: Closed resource
    - phrase: chunk (size|length)
      matches: Invalid chunk size
      not: A chunk
    - phrase: >-
        unexpected token (doctype|html)|json (decode|parse) error|expecting value line 1 column 1|failed to process
        successful response
      matches: JSONDecodeError
      not: Unexpected token
    - phrase: too many open files|assign requested address
      matches: Too many open files
      not: Too many files
    - phrase: (recv|send) failure
      matches: "curl: Recv failure"
      not: Send it
    - phrase: (网络|网路|连接|连线) (失败|异常|错误|问题)
      matches: 網路連線失敗
      not: 连接成功
    - phrase: terminated|abnormal closure|connection ... offline|no connection established|error in input stream
      matches: terminated
      not: The terminal

# These lone words may name a network fault, or a part of the request.
network-word:
  phrases:
    - phrase: >-
        connection|network|socket|transport|tls|ssl|proxy|http2|h2|dns|tcp|stream|streaming|websocket|unreachable|
        aborted|disconnected
      weak: true
      matches: Bad socket
      not: Bad luck
    - phrase: request failed
      weak: true
      matches: The request failed
      not: The request is fine
    - phrase: 网络|网路|连接|连线
      weak: true
      matches: 請檢查網路
      not: 请检查
