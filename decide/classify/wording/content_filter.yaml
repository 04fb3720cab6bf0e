# A safety filter blocked the prompt or the answer. words.yaml gives the syntax.

content-filter:
  status: 500
  inClassName: general
  phrases:
    - phrase: >-
        content (filter|filtered|filtering|policy|management policy|moderation|exists risk|blocked|refused|violation|
        safety|security)
      matches: content_filter
      not: The content is empty
    - phrase: safety (system|filter|policy|check|reason|setting|guideline|classifier|violation|concern)
      matches: The safety system said no
      not: Safety first
    - phrase: >-
        (inappropriate|sensitive|unsafe|prohibited|harmful|illegal|risky|nsfw|disallowed|explicit) (content|word|
        information|input|output|topic|request|prompt|generation|image|material|language)
      matches: It holds sensitive words
      not: It is case sensitive
    - phrase: (input|output) [new] sensitive
      matches: output new_sensitive
      not: Case sensitive
    - phrase: (<prompt>|content|image|output|response|prompt) ... flagged|flagged (as|by|for)
      matches: Your prompt was flagged
      not: A flag is missing
    - phrase: >-
        moderation (blocked|failed check)|data inspection failed|responsible ai|guardrail intervened|
        considered high risk|green net|nsfw detected|censorship|cyber policy
      matches: moderation_blocked
      not: Moderation is on
    - phrase: (blocked|rejected|refused|stopped) (by|due to|for) ... (guardrail|moderation|safety|filter|recitation)
      matches: Blocked by a guardrail
      not: Blocked by a firewall
    - phrase: (violate|violating|violated|violation) ... (policy|policies|guidelines|terms|rules)
      matches: It violates our usage policies
      not: It violates the schema
    - phrase: policy violation|due to [usage|content] policy
      matches: policy_violation
      not: Policy updated
    - phrase: (prompt|response|output|candidate) (blocked|filtered)
      matches: The response was blocked
      not: The port was blocked
    - phrase: block reason other
      matches: "blockReason: OTHER"
      not: "Reason: other"
    - phrase: (finish|stop|block) reason (safety|recitation|blocklist|spii|refusal|sensitive|image safety)
      matches: "finish_reason: SAFETY"
      not: "finish_reason: STOP"
    - phrase: >-
        敏感|违禁|不安全|内容违规|涉嫌违规|无法回答|违规内容|(内容|安全) (审核|审查)|不合规|不适当|高风险|非法输入
      matches: 內容審核未通過
      not: 内容为空
    - phrase: flagged|unsafe|guardrail|moderation|jailbreak|refusal|nsfw|safety
      weak: true
      status: 0
      matches: Unsafe
      not: Safe
    - phrase: not (assist|help) with|against (terms|policy|policies|guidelines)
      matches: I cannot assist with that
      not: I can assist with that
