# No such model, deployment or route. words.yaml gives the syntax.

no-such-model:
  status: 500
  phrases:
    - phrase: >-
        (model|deployment|engine) ... (not found|not exist|deactivated|decommissioned|deprecated|discontinued|retired|
        sunset|permanently removed|offline|not configured|end of life|no longer (available|supported|exists))
      matches: The model gpt-x was not found
      not: The file was not found
    - phrase: >-
        (unknown|invalid|no such|unsupported|not valid|nonexistent|unrecognized|not found) [provider for] (model|
        deployment)
      matches: Unknown model
      not: Unknown mode
    - phrase: >-
        model [identifier|id|name] (invalid|not (supported|open|configured|enabled|deployed|recognized)|disabled)
      matches: The model id is invalid
      not: The model id is valid
    - phrase: no (endpoints (found|available matching)|route found|allowed providers)
      matches: No endpoints found
      not: No errors found
    - phrase: (no|failed to get) available channel|channel not found
      matches: No available channel for m
      not: An available channel
    - phrase: no models loaded
      matches: No models loaded
      not: No files loaded
    - phrase: no healthy deployments for model
      matches: No healthy deployments for this model
      not: No healthy upstream
    - phrase: non serverless model
      matches: Unable to access a non-serverless model
      not: A serverless model
    - phrase: model ... no provider|no provider ... model
      matches: Model m has no provider
      not: Model m has a provider
    - phrase: <unable> find (model|deployment)
      matches: Could not find the model
      not: Could not find the file
    - phrase: 模型 ... (名称错误|不存在|下线|下架|未找到|未配置|未开通)
      matches: 模型 m 不存在
      not: 文件不存在
    - phrase: 无可用渠道|可用渠道不存在|(不支持|不支援|找不到|未找到) [请求] 模型
      matches: 無可用渠道
      not: 有可用渠道
    - phrase: (endpoint|api) [permanently] (removed|retired|discontinued|taken offline)|not activated model
      matches: This endpoint has been removed
      not: This endpoint has been added

missing:
  inClassName: general
  phrases:
    - phrase: not found
      matches: Not Found
      not: Found
    - phrase: not exist|不存在|找不到
      weak: true
      matches: It does not exist
      not: It exists

# What is missing belongs to this request, so the model and the route are sound.
missing-reference:
  status: 404
  phrases:
    - phrase: >-
        (file|item|previous response|conversation|thread|assistant|cached content|container|vector store) ... (not
        found|not exist|expired)
      matches: File file-1 was not found
      not: The page was not found
    - phrase: no (such|file|thread|assistant) (file|object|found)
      matches: No such File object
      not: No such page
