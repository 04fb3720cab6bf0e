# The caller's own cancel. words.yaml gives the syntax.

# A timer or a cut stream also aborts a call, so rules.yaml has exceptions.
canceled:
  inClassName: specific
  phrases:
    - phrase: >-
        (context|operation|request|call|task|user|caller|client|signal|io exception|future|
        body stream buffer) (canceled|aborted)
      matches: context canceled
      not: The order was canceled
    - phrase: (canceled|aborted|interrupted) by (user|caller|client)
      matches: "Stopped: interrupted by the user"
      not: Interrupted by a restart
    - phrase: (abort|canceled|cancellation) (error|exception)
      matches: CancelledError
      not: Abort was not needed
    - phrase: (err|code) canceled
      matches: ERR_CANCELED
      not: ERR_NETWORK
    - phrase: keyboard interrupt
      matches: KeyboardInterrupt
      not: Keyboard layout
    - phrase: java lang interrupted exception
      matches: java.lang.InterruptedException
      not: java.io.InterruptedIOException
    - phrase: (用户|请求) 取消
      matches: 請求已取消
      not: 无法取消
