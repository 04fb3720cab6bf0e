# How the other files in this folder are read. docs/failures.md says how to add a phrase.
#
# Each file holds named groups of phrases, and rules.yaml says what a group means. A phrase is
# matched by whole words, in any letter case, in snake_case and CamelCase, with any punctuation
# between the words, and with or without a final s. "isn't" counts as "not". Each Chinese
# character is a word.
#
#   a|b c      a, or else b then c; round brackets group a choice
#   [a|b]      a, b or nothing
#   ...        up to five words of one sentence; across more, the match is weak
#   <number>   a whole number
#   <name>     one of the synonyms below
#
# Keys of a group:
#   status        the status of its examples; with none, an example is an error with no response
#   inClassName   how a phrase counts inside an exception's class name, such as ReadTimeoutError:
#                 weak (the default), general or specific
# Keys of a phrase:
#   weak          it proves little, and decides only where nothing else does
#   matches       a text, on one line, that the phrase decides
#   not           a text, on one line, that the group must not match
#   status        in place of the group's

# These are left out of phrases and errors alike, so "quota spent" finds "your quota has been spent".
fillers: >-
  a an the this that your you our its their is are was were be been being has have had do does did
  ve re s currently current already now all any 的 您 你 已 经 了 被 该 当

# The word on the left counts as the one on the right.
spellings:
  cannot: not
  cancelled: canceled
  cert: certificate
  param: parameter
  organisation: organization
  unauthorised: unauthorized

synonyms:
  no-longer: not|no longer
  unable: not|unable to|failed to
  over: exceed|exceeded|exceeding|reached|hit
  spent: exceed|exceeded|exhausted|depleted|reached|used up|spent|consumed|insufficient|not enough|run out|ran out
  money: balance|credit|fund|point|wallet
  key: api key|apikey|(access|auth|bearer|security|oauth|api) token|(subscription|access) key|credential
  prompt: prompt|input|message|context|conversation|request|query|text|history
  window: context (length|window|size|limit)|model (len|length)|sequence length|seq len
  period: day|week|month|hour
  periodic: daily|weekly|monthly|hourly
  hour-of-day: >-
    1am|2am|3am|4am|5am|6am|7am|8am|9am|10am|11am|12am|1pm|2pm|3pm|4pm|5pm|6pm|7pm|8pm|9pm|10pm|11pm|12pm|30am|30pm
  cap: limit|quota|cap|allowance|allocation|usage|budget
  feature: tool|image|vision|function|parameter|role|streaming|thinking|multimodal|audio|embedding|response format
  request-part: >-
    message|role|tool|function|parameter|field|property|schema|image|audio|video|pdf|content|prompt|
    input|instruction|user query|max tokens|temperature|top p|top k|reasoning|thinking|signature|response format|
    endpoint|method|dimension|grammar|template|stop sequence|modality|pooling
  uses: request|token|call|message|generation|usage|query
  account: 账户|账号|帐号|帐户|用户
  secret: 令牌|密钥|金钥|权杖|key|token

# Libraries raise these for any error that they do not know, so the name is always weak.
wrapperClasses: [APIConnectionError, InternalServerError]

# Each pair is a Traditional character and the Simplified one that it counts as. Phrases are written in
# Simplified characters; where Taiwan uses another word, such as 逾时 for 超时, the phrase lists both.
traditional: >-
  個个 箇个 爲为 為为 書书 瞭了 於于 會会 體体 餘余 儲储 關关 內内 凍冻 憑凭 齣出 製制 務务 動动 區区 單单 參参
  蔘参 發发 髮发 號号 閤合 後后 啓启 啟启 員员 週周 賙周 響响 迴回 國国 圖图 復复 複复 夠够 實实 審审 傢家 將将
  嘗尝 嚐尝 盡尽 儘尽 層层 帳帐 並并 併并 應应 開开 異异 張张 強强 當当 噹当 態态 總总 戶户 釦扣 護护 擁拥 擠挤
  數数 斷断 無无 時时 暫暂 權权 極极 覈核 檔档 沒没 遊游 點点 狀状 碼码 確确 積积 係系 繫系 緊紧 線线 經经 結结
  絡络 絕绝 統统 續续 維维 網网 規规 計计 訂订 認认 訊讯 訪访 證证 証证 詞词 試试 該该 誤误 請请 調调 負负 敗败
  賬账 費费 資资 載载 較较 輸输 達达 過过 違违 連连 適适 鑑鉴 鑒鉴 鍾钟 鐘钟 鑰钥 鈅钥 鎖锁 錯错 長长 閉闭 問问
  間间 閱阅 隊队 險险 預预 頻频 題题 額额 風风 飽饱 驗验
