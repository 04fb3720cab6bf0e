# Errors that are no failure of the call. words.yaml gives the syntax.

# A bug in the caller's own code, which a retry would only repeat.
application-bug:
  inClassName: specific
  phrases:
    - phrase: >-
        (key|type|attribute|name|index|reference|assertion|import|module not found|unbound local|zero division|
        not implemented|recursion|unicode encode|range) error
      matches: "KeyError: 'x'"
      not: "ValueError: x"
    - phrase: >-
        (null pointer|null reference|class cast|out of bounds|illegal argument|no such element|
        argument null) exception
      matches: NullPointerException
      not: IOException
    - phrase: nil pointer dereference|index out of range|interface conversion
      matches: "panic: index out of range"
      not: Out of range
    - phrase: >-
        no attribute|not access local variable|not (function|defined|subscriptable|iterable|callable|json
        serializable)|not read properties
      matches: x is not a function
      not: x is a function
    - phrase: missing <number> required positional argument
      matches: f() missing 1 required positional argument
      not: A positional argument
