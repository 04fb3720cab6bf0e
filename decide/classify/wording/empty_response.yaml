# A success with no output. words.yaml gives the syntax.

empty-response:
  inClassName: general
  phrases:
    - phrase: empty [or malformed|model|assistant] (response|completion|reply|stream|answer|output|candidate)
      matches: An empty response came
      not: An empty prompt came
    - phrase: no (response|generation|completion|content|output|choice|candidate|chunk|assistant message)
      matches: It returned no choices
      not: It returned no error
    - phrase: (response|completion|stream) [content|message|body|text] empty
      matches: The response was empty
      not: The prompt was empty
    - phrase: (returned|produced|generated) (empty|nothing)
      matches: The model returned nothing
      not: The model returned text
    - phrase: >-
        not (provide|return|produce|generate|contain) (assistant message|content|output|response|text|choice|
        candidate)
      matches: The model did not produce any output
      not: The model did not accept the input
    - phrase: 空 (响应|回复|回应|回覆)|(响应|返回|回应|回复) [内容] 为空
      matches: 回應為空
      not: 输入为空
