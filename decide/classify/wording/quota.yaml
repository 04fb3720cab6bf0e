# No credit, or a limit over hours, days or months. words.yaml gives the syntax.

# So plain that no word of a throttle beside it changes the meaning.
no-balance:
  status: 429
  phrases:
    - phrase: insufficient [account] (balance|funds)
      matches: "Insufficient balance. Concurrency: 1"
      not: Sufficient balance
    - phrase: arrears|arrearage
      matches: The account is in arrears
      not: The account is in order
    - phrase: 余额不足|欠费
      matches: 餘額不足，並發為 1
      not: 余额充足

no-credit:
  status: 429
  inClassName: general
  phrases:
    - phrase: >-
        (insufficient|not enough|not sufficient|out of|no|negative|zero|exhausted|depleted|low) [account|available|
        remaining|prepaid|api|user|sufficient|usable|usage|token|paid|more|free] <money>
      matches: Out of credits
      not: Out of memory
    - phrase: insufficient ... (balance|credits)
      matches: INSUFFICIENT_PLAN_CREDITS
      not: Insufficient memory
    - phrase: <money> [limit] (<spent>|too low|low|empty|negative|zero|expired|required|needed|not sufficient)
      matches: Your balance is too low
      not: Your balance is high
    - phrase: (used|used up|exhausted|<over>) ... (available|included|free|monthly|prepaid) credits
      matches: You used all of your included credits
      not: You have included credits
    - phrase: not <money>
      matches: Your team does not have any credits
      not: Your team has credits
    - phrase: payment (overdue|failed|past due|instrument|declined)
      matches: Payment failed
      not: Payment received
    - phrase: >-
        overdue|unpaid|past due|delinquent|past invoices|outstanding (balance|invoice)|good standing|can only afford
      matches: The bill is overdue
      not: The bill is due
    - phrase: billing (<no-longer>|hard) (active|enabled|configured|limit)
      matches: billing_not_active
      not: Billing is active
    - phrase: billing [account] (disabled|inactive|closed|suspended)|no [active|valid] billing account
      matches: Billing is disabled
      not: Billing is enabled
    - phrase: (<over>|crossed) ... ((spend|spending|cost) (limit|cap|threshold)|(total|max|maximum|<periodic>) spend)
      matches: You reached the team's spending limit
      not: You set a limit on spending
    - phrase: (spend|spending|cost) (limit|cap|alert threshold) (<over>|met)
      matches: The spend cap was met
      not: The speed cap was met
    - phrase: budget ... <spent>
      matches: The budget has been exceeded
      not: The budget is set
    - phrase: (<over>|crossed|over|out of) ... budget
      matches: You are over the team's budget
      not: Set a budget
    - phrase: (resource pack|resource package|charge resource) (<spent>|exhaust)
      matches: The resource pack is used up
      not: The resource is exhausted
    - phrase: user quota (not enough|exhausted|used up)|insufficient (user|token) quota
      matches: user quota is not enough
      not: The user quota is 5
    - phrase: exceeded current quota error|free tier only
      matches: exceeded_current_quota_error
      not: Free tier
    - phrase: (次数|点卡|代币) (不足|用尽|耗尽|用完|用光)
      matches: 調用次數已用完
      not: 次数为 5
    - phrase: (insufficient|out of) tokens
      matches: Insufficient tokens in your account
      not: Sufficient tokens
    - phrase: no (quota|seat) left
      matches: No seats left on this team
      not: No time left
    - phrase: (used up|spent|consumed|exhausted) <money>
      matches: You've used up your points
      not: You used some points
    - phrase: (余额|额度|余量|积分|点数|资源包|配额|金额|套餐) (不足|用尽|耗尽|用完|不够|为零|用光|用罄)
      matches: 額度已用盡
      not: 额度充足
    - phrase: 预扣费|无可用资源包
      matches: 预扣费失败
      not: 扣费成功
    - phrase: <money> (0|0 00) (left|remaining)|(0|0 00) <money> (left|remaining)
      matches: Your wallet has $0.00 left
      not: Your wallet has $5.00 left

# These hold the words of an empty account, but are none.
not-a-bill:
  status: 500
  phrases:
    - phrase: no <money> (charged|deducted|consumed|used)
      matches: No credits were charged
      not: No credits left
    - phrase: (retry|time|thinking|reasoning|token|memory|queue|wait|latency) budget
      matches: Retry budget exhausted
      not: The monthly budget

# A plain request for payment.
payment-demand:
  status: 429
  phrases:
    - phrase: (payment|billing) (required|method required)|requires [valid] (billing|payment|credit card)
      matches: Rate limited. Payment required
      not: Payment received
    - phrase: please (top up|recharge|add (funds|balance)|(activate|renew) (subscription|plan))
      matches: Rate limited. Please top up
      not: Top results
    - phrase: ((add|purchase|buy|top up) [more] <money>|upgrade|subscribe) ... to continue
      matches: Rate limited. Add credits to continue
      not: Add credits for higher limits
    - phrase: 请 [先] (开通|购买|订阅)
      matches: 請開通會員
      not: 已开通
    - phrase: (add|set up|update) (payment method|credit card|billing details|card) to (continue|use|access|start)
      matches: Rate limited. Add a payment method to continue
      not: Add a payment method to raise the limit
    - phrase: 请 [先|及时] (充值|储值|续费)
      matches: 請先儲值
      not: 充值成功

# A throttle often carries these words as a sales pitch.
asks-for-payment:
  status: 403
  phrases:
    - phrase: (more|purchase|buy|add) <money>
      matches: Buy credits
      not: Credit is fine
    - phrase: (payment|billing) (error|issue)
      matches: billing_error
      not: Billing page
    - phrase: (spend|spending) (limit|cap)
      matches: Raise your spending limit
      not: Raise your limit
    - phrase: top up|recharge
      matches: Time to recharge
      not: Time to charge
    - phrase: 剩余额度
      matches: 剩余额度 0.1
      not: 剩余时间

plan-excludes:
  status: 429
  phrases:
    - phrase: >-
        (plan|subscription|trial|trial period|free period|promotion|package|membership|entitlement|license) (expired|
        lapsed|ended|terminated|over|missing|inactive|required|canceled|<no-longer> active|exhausted)
      matches: Your subscription has expired
      not: Your subscription is active
    - phrase: (plan|subscription|tier) ... not [yet] (include|support|cover|allow|access)
      matches: Your plan does not include it
      not: Your plan includes it
    - phrase: not [yet] (included|available|supported) (in|on|with|for|to) ... (plan|subscription|free tier)
      matches: Not available on the basic plan
      not: Available on the basic plan
    - phrase: requires [active|paid|pro|premium|higher] (subscription|plan|tier|account upgrade)
      matches: This requires a paid plan
      not: This requires a model
    - phrase: no (active|valid) (subscription|plan)
      matches: No active subscription
      not: An active subscription
    - phrase: (extra usage|usage credits) required|(draw from|out of) extra usage
      matches: Extra usage is required
      not: Usage is required
    - phrase: not free [quota] tier
      matches: This model does not have a free tier
      not: This model has a free tier
    - phrase: purchase subscription|not (purchased|subscribed)
      matches: It has not been purchased
      not: It was purchased
    - phrase: usage not included
      matches: usage_not_included
      not: Usage is included
    - phrase: service (not activated|stop)
      matches: ServiceNotActivated
      not: The service is activated
    - phrase: need ... subscription
      matches: You need a paid subscription
      not: You need a break
    - phrase: upgrade ... to (use|access|unlock) (model|feature)|upgrade for access
      matches: Upgrade your plan to use this model
      not: Upgrade your plan for higher limits
    - phrase: >-
        only available (on|to|for|with|in) ... (plan|subscriber|subscription|tier|customer)
      matches: It is only available on paid plans
      not: It is available on all plans
    - phrase: 服务未开通|停服|计费状态
      matches: 服务未开通
      not: 服务已开通
    - phrase: (套餐|订阅|会员|试用|体验) ... (到期|结束|过期|失效|未开放|不支持|不支援|不包含)
      matches: 訂閱已到期
      not: 订阅成功

fair-use-block:
  status: 429
  phrases:
    - phrase: fair (use|usage) policy|suspicious activity
      matches: Held back under the fair use policy
      not: A fair policy
    - phrase: 公平使用
      matches: 不符合公平使用策略
      not: 正常使用

# Google names a wait of seconds for these, though they last until midnight.
daily-cap:
  status: 429
  phrases:
    - phrase: per day per (project|user|model|base model|region)
      matches: CallsPerDayPerProject
      not: CallsPerMinutePerProject
    - phrase: per (project|model|base model) per day
      matches: requests_per_model_per_day
      not: requests_per_model_per_minute

# A limit counts over hours or more.
long-window:
  status: 429
  phrases:
    - phrase: (per|by|each|every) <period>
      matches: 50 requests per day
      not: 50 requests per minute
    - phrase: per (86400s|3600s|24h|1d|1h|<number> (hour|day))
      matches: 50 per 86400s
      not: 50 per 60s
    - phrase: (request|token|call|message) <period>
      matches: 50 requests/day
      not: 50 requests/minute
    - phrase: <periodic> ... (<cap>|limited|token|request|credit|spend)
      matches: The weekly model allowance is gone
      not: The allowance is gone
    - phrase: <cap> ... (<periodic>|today)
      matches: No allowance is left today
      not: No allowance is left
    - phrase: (<period>|5h|24h|7d) (<cap>|allocated|window|rolling|rate limit)
      matches: The 5-hour window is full
      not: The window is full
    - phrase: (<cap> [<over>|exhausted]|reached) for [<number>] (<period>|billing cycle|billing period|period)
      matches: Limit reached for this month
      not: Limit reached for this model
    - phrase: tpd|rpd|rph|tph|tomorrow|next (month|cycle|billing)|(until|at) midnight
      matches: Come back tomorrow
      not: Come back soon
    - phrase: spent anthropic rate unified (5h|7d)
      matches: "spent: anthropic-rate-unified-7d"
      not: "spent: anthropic-rate-tokens"
    - phrase: 每日|每天|今日|今天|本日|单日|日限额|日调用|日流控|日最大|每周|本周|每月|本月|月度|明天|明日|次日
      matches: 本週次數已滿
      not: 每秒
    - phrase: 每小时|小时 (内|限制|使用|限额|额度)
      matches: 每小時 10 次
      not: 每分钟 10 次
    - phrase: reset [at|on] [<number>] (<hour-of-day>|monday|tuesday|wednesday|thursday|friday|saturday|sunday)
      matches: Limit reached, resets 3pm
      not: Limit reached, resets soon

# A plan's allowance is used up.
usage-cap:
  status: 429
  phrases:
    - phrase: >-
        (usage|session|plan|trial|free|tier|total|lifetime|subscription|membership|individual|premium|overage|hard|
        billing) [request|usage|token] (limit|quota|cap|allowance) (<over>|exhausted)
      matches: Session limit reached
      not: Rate limit reached
    - phrase: (hit (limit|quota)|limit hit) ... resets
      matches: Limit hit, resets later
      not: Limit hit
    - phrase: >-
        (<over>|used up) ... (usage|session|trial|lifetime|plan|subscription|overage|premium request) (limit|cap|
        threshold|quota|allowance)
      matches: You reached your team's usage cap
      not: You reached your rate limit
    - phrase: free ... (quota|allowance|usage|trial) ... <spent>
      matches: Free allocated quota exceeded
      not: Allocated quota exceeded
    - phrase: <spent> ... free ... (quota|allowance|messages|generations)
      matches: It exhausted its free model quota
      not: It exhausted the memory
    - phrase: free usage limit error|out of usage
      matches: You are out of usage
      not: You are out of luck
    - phrase: (quota|allowance) (exhausted|used up|depleted|run out)|(exhausted|used up) quota
      matches: All keys have exhausted their quota
      not: Resource exhausted
    - phrase: account quota exceeded
      matches: AccountQuotaExceeded
      not: Request quota exceeded
    - phrase: used (remaining|available|included) (tokens|requests)
      matches: You used all available tokens
      not: You used 5 tokens
    - phrase: out of (premium|free) (requests|tokens|usage|messages)
      matches: Out of premium requests
      not: Out of order
    - phrase: (set|configured|specified|key) [inference|usage|total] limit (exceeded|reached)
      matches: Key limit exceeded
      not: Rate limit exceeded
    - phrase: <over> (set|configured|specified) ... (usage|inference) limit
      matches: It reached its configured inference limit
      not: It reached its limit
    - phrase: used [up|<number> of] (free|included|trial|allotted) [free] <uses>
      matches: You used 100% of your included usage
      not: You used the free tier
    - phrase: (free|included|trial|premium) <uses> (used up|exhausted|depleted|consumed|spent)
      matches: Your free tokens have been used up
      not: Your free tokens are ready
    - phrase: <over> (limit|quota|cap) (of|for|on) (plan|subscription|trial|free plan|free tier)
      matches: You've reached the limit of your plan
      not: You reached the limit of the model
    - phrase: 使用上限|用量上限|调用上限|使用限额|免费额度|(免费|试用|体验) 次数|总量限制|超过套餐|用量超过
      matches: 已達使用上限
      not: 使用说明

quota-spent:
  status: 429
  phrases:
    - phrase: (insufficient|no|out of|not enough) [remaining|available] quota|quota (insufficient|not enough)
      matches: insufficient_quota
      not: Sufficient quota
    - phrase: exceeded quota please check|check plan and billing
      matches: Check your plan and billing details
      not: Check your plan

# On a 429 these words alone may as well mean a throttle.
quota-exceeded:
  status: 403
  phrases:
    - phrase: quota [limit] <spent>|<spent> quota
      matches: Quota exceeded
      not: Quota is 5
    - phrase: (额度|配额) (超限|超出|上限|达上限)|(超过|超出) (额度|配额)
      matches: 配額已達上限
      not: 配额为 5

# Payment is offered as a way past a throttle, which waiting clears too.
higher-limits:
  status: 429
  phrases:
    - phrase: (higher|increase|raise|increased) (limit|rate limit|throughput|concurrency)|(priority|faster) access
      matches: Slow down. Please top up to get higher limits
      not: Please top up

# A throttle seldom speaks of money, unless it also calls itself one.
money-word:
  status: 429
  phrases:
    - phrase: balance|credit|billing|wallet|subscribing|subscribe|paid|payment|invoice|余额|充值
      matches: This model wants a balance of $5
      not: This model wants patience
    - phrase: no (token|call|request|allowance) (left|remaining)|no remaining (token|call|request|allowance)
      matches: No tokens left on this key
      not: No time left
