# The caller or a gateway stopped waiting. words.yaml gives the syntax.

timed-out:
  inClassName: specific
  phrases:
    - phrase: timed out|timedout|etimedout|esockettimedout
      matches: The call timed out
      not: The call was timed
    - phrase: >-
        (request|read|write|connect|connection|socket|gateway|upstream|idle|headers|body|response|stream|pool|
        client|api|io|i o|operation|inference|generation|server|provider) timeout
      matches: "ReadTimeout: the socket closed"
      not: Invalid timeout
    - phrase: timeout (error|exception|exceeded|expired|after|while|waiting|awaiting|reached|occurred|of)
      matches: "timeout of 3000ms: the socket closed"
      not: timeout must be a number
    - phrase: deadline (exceeded|expired|elapsed)
      matches: context deadline exceeded
      not: The deadline is wrong
    - phrase: (took|taking|waited) too long
      matches: The model took too long
      not: It took long
    - phrase: stream (idle|stalled)
      matches: The stream stalled
      not: The stream is open
    - phrase: <unable> (respond|complete|finish) (in time|within)
      matches: The model did not respond in time
      not: It did not respond well
    - phrase: no (data|response|output|activity|chunk|token|event) [received] (for|within|in|after) <number>
      matches: No data received for 90 seconds
      not: No data for the image
    - phrase: (error|errno) 10060
      matches: WinError 10060
      not: WinError 10061
    - phrase: 超时|逾时
      matches: 請求逾時
      not: 超出

# Alone, the word may as well be a parameter's name, so specific wording beats it.
timeout-word:
  inClassName: specific
  phrases:
    - phrase: timeout|time out
      matches: timeout
      not: time is short

# The provider timed out on work of its own, and blames the request.
fetch-timeout:
  status: 400
  phrases:
    - phrase: (timeout|timed out) [while|when] (downloading|fetching)
      matches: Timeout while downloading the picture
      not: Timeout must be a number
    - phrase: (download|downloading|fetch|fetching|request) ... timed out
      matches: Fetching the file timed out
      not: Fetching the file failed
    - phrase: (下载|请求) ... 超时
      matches: 下载图片超时
      not: 下载图片失败
