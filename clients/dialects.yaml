# What every client knows about providers' APIs, and the numbers that all clients share.
# `make generate` turns this file into constants in Go, Python and TypeScript.
#
# A shape describes a JSON object. It maps paths to tests, and an object has the shape if every test passes.
# In a path, `*` is every element or field, and `!name` is every field but that one. The tests are:
#
#   [a, b]    a value at the path is one of these strings
#   present   the path has a value, even null
#   filled    a value at the path is not null, false, 0, "", [] or {}
#   empty     no value at the path is filled; a missing path is empty
#   nonzero   a value at the path holds, at any depth, more than null, false, 0, "0" and blank strings
#
# A pattern is a regular expression in the syntax that Go, Python and JavaScript share.

# The events of each kind of stream. A stream that has one of a dialect's `events` is cut if it ends before a `final`
# event. An event that is not `opening`, `final` or a failure is output. The name of an SSE event stands for a missing
# `type`. A frame of Bedrock's binary stream is {its event type: its payload}, and a `chunk` is the event inside it.
streams:
  any:
    opening:
      - {type: [ping, keepalive]}
    final:
      - {type: ["[DONE]"]} # The data of this event is not JSON, so it is read as a type.

  openai-chat: # Also text completions. A stream is whole too once each of its choices has a finish reason.
    events:
      - {choices: present}
    opening:
      - {choices: present, "choices.*.delta.!role": empty, choices.*.text: empty, choices.*.message: empty}

  openai-responses:
    events:
      - type:
          - response.created
          - response.queued
          - response.in_progress
          - response.output_item.added
          - response.content_part.added
          - response.output_text.delta
          - response.reasoning_text.delta
          - response.reasoning_summary_text.delta
          - response.function_call_arguments.delta
    opening:
      - {type: [response.created, response.queued, response.in_progress]}
      # The start of a tool call is output: the provider may already be running the tool.
      - {type: [response.output_item.added], item.type: [message, reasoning], item.content: empty, item.summary: empty}
      - type: [response.content_part.added, response.reasoning_summary_part.added]
        part.type: [output_text, summary_text, reasoning_text, text]
        part.text: empty
    final:
      - {type: [response.completed, response.incomplete, response.cancelled, response.done]}

  anthropic:
    events:
      - {type: [message_start, content_block_start, content_block_delta]}
    opening:
      - {type: [message_start], message.content: empty}
      - type: [content_block_start]
        content_block.type: [text, thinking]
        content_block.text: empty
        content_block.thinking: empty
    final:
      - {type: [message_stop]}
      - {type: [message_delta], delta.stop_reason: filled} # Some gateways leave message_stop out.

  gemini: # A stream is whole once each of its candidates has a finish reason.
    events:
      - {candidates: present}
    opening:
      - {candidates: present, candidates.*.content.parts.*.*: empty}
      - {usageMetadata: present, candidates: empty}
    final:
      - {promptFeedback.blockReason: filled}

  bedrock:
    events:
      - {messageStart: present}
      - {contentBlockDelta: present}
    opening:
      - {messageStart: present}
      - {contentBlockDelta: present, contentBlockDelta.delta.*: empty}
    final:
      - {messageStop: present}
      - {amazon-bedrock-invocationMetrics: present}

  ollama:
    events:
      - {done: present, model: present}
    opening:
      - {done: present, model: present, "message.!role": empty, response: empty, thinking: empty, total: empty}
    final:
      - {done: filled, model: present}

  cohere:
    events:
      - {type: [message-start, content-delta]}
      - {event_type: [stream-start, text-generation]}
    opening:
      - {type: [message-start]}
      - {type: [content-start], delta.message.content.text: empty, delta.message.content.thinking: empty}
      - {event_type: [stream-start]}
    final:
      - {type: [message-end]}
      - {event_type: [stream-end]}
      - {is_finished: filled}

# The fields that list an event's choices, and the fields in which a choice says that it has finished.
choiceLists: [choices, candidates]
finishReasonFields: [finish_reason, finishReason, stop_reason]

# An answer or event that says that it is an error.
errorShapes:
  - {type: [error, response.failed]}
  - {object: [error]}
  - {status: [failed]}

# An answer or event that holds an error. It is a failure unless it also has one of the answerShapes.
errorFieldShapes:
  - {error: nonzero}
  - {error_code: nonzero}
  - {base_resp.status_code: nonzero}
  - {Response.Error: nonzero}

answerShapes:
  - {"choices.*.message.!role": filled}
  - {"choices.*.delta.!role": filled}
  - {choices.*.text: filled}
  - {choices.*.finish_reason: [stop, length, tool_calls, content_filter]}
  - {candidates.*.content.parts: filled}
  - {content.*.type: filled}
  - {output.*.type: filled}
  - {message.content: filled}
  - {data.*.embedding: filled}
  - {data.*.b64_json: filled}
  - {data.*.url: filled}
  - {embeddings: filled}
  - {embedding: filled}
  - {predictions: filled}
  - {output.text: filled}
  - {text: filled}
  - {results: filled}

# A finish reason that means that the provider failed. A filter's, or a token limit's, is not one.
failedFinishShapes:
  - {choices.*.finish_reason: &failed [error, network_error, insufficient_system_resource]}
  - {stop_reason: *failed}
  - {delta.stop_reason: *failed}
  - {finish_reason: &cohereFailed [ERROR, TIMEOUT]}
  - {delta.finish_reason: *cohereFailed}

# A whole answer with nothing in it. In a stream this is only a chunk of usage figures.
emptyAnswerShapes:
  - choices: present
    choices.*: empty
    candidates: empty
    content: empty
    data: empty
    message: empty
    output: empty
    output_text: empty
    reply: empty
    result: empty
    results: empty
    text: empty

# The media types of streams. A body of any other type is one whole answer, unless it starts as SSE does.
binaryStreamType: application/vnd.amazon.eventstream
sseType: text/event-stream
jsonStreamTypes: [application/x-ndjson, application/ndjson, application/jsonl, application/stream+json]

# A POST whose path matches one of these patterns, or of the next two lists, is an inference call: it creates
# nothing but its answer. Patterns are searched for in the path as it is sent, without its query or a final slash.
inferencePaths:
  # OpenAI, and the many APIs that follow it: chat, text, fill-in-the-middle and agents' completions.
  - /completions$
  - /responses(/compact|/input_tokens)?$
  - /moderations$
  - /images/(generations|edits|variations)$
  - /audio/speech$
  # Anthropic. A bare /messages also adds a message to a thread, so the version is needed.
  - (^|/v\d\w*|/anthropic)/messages(/count_tokens)?$
  - /v1/complete$
  # Gemini and Vertex AI
  - (:|%3[Aa])(generateContent|streamGenerateContent|generateAnswer|generateText|generateMessage)$
  - (:|%3[Aa])(countTokens|computeTokens|rawPredict|streamRawPredict|serverStreamingPredict|rank)$
  - /v1\w*/(text:synthesize|speech:recognize|interactions)$
  # Bedrock, SageMaker and Databricks. Other paths that end in /invocations run a function or an agent.
  - /model/.+/(invoke|invoke-with-response-stream|converse|converse-stream|count-tokens)$
  - /guardrail/[^/]+/version/[^/]+/apply$
  - /(serving-)?endpoints/[^/]+/invocations(-response-stream)?$
  # Snowflake, OCI and Vercel's gateway
  - /cortex/inference(:|%3[Aa])complete$
  - /actions/(chat|generateText|summarizeText|rerankText|applyGuardrails)$
  - /ai/(language|image|reranking)-model$
  # Perplexity, xAI, Z.ai and NVIDIA
  - /v1/(sonar|tts|infer)$
  - /paas/v4/layout_parsing$
  - /v1/(genai|vlm)/[^/]+/[^/]+$
  # Cohere, Mistral, Ollama, llama.cpp, vLLM, SGLang, TGI and Triton
  - (^|/api|/v\d\w*)/(chat|generate|generate_stream|completion|infill|classify|classifications|summarize|score|ocr)$
  - /chat/classifications$
  - /models/.+/(generate|generate_stream|infer)$
  # Reranking and token counting, wherever they are offered
  - /(rerank|reranks|reranking|ranking)$
  - /(tokenize|detokenize|tokenizer|tokenization|tokenize-text|estimate-token-count)$
  # Hugging Face, Cloudflare, Fireworks, watsonx, Stability, ElevenLabs and Deepgram
  - /hf-inference/models/.+$
  - /ai/run/.+$
  - /workers-ai/(run/)?(@|%40).+$
  - /image_generation/accounts/.+$
  - /(text_to_image|text-to-image|image-to-image)$
  - /ml/v1/(deployments/[^/]+/)?text/(chat|generation)(_stream)?$
  - /stable-image/generate/\w+$
  - /text-to-speech/[^/]+(/stream)?(/with-timestamps)?$
  - /v1/speak$
  # DashScope, MiniMax, Qianfan and SenseNova
  - /services/aigc/(text|multimodal)-generation/generation$
  - /services/rerank/.+$
  - /text/chatcompletion(_v2|_pro)?$
  - /v1/(t2a_v2|image_generation)$
  - /wenxinworkshop/(chat|completions|reranker|text2image)/[^/]+$
  - /llm/chat-completions$

# Inference calls whose results compare only with those of the same model.
embeddingPaths:
  - /(embeddings|embedding|embed|embed_sparse|embed_all|pooling|multimodalembeddings|contextualizedembeddings)$
  - /embeddings/multimodal$
  - (:|%3[Aa])(embedContent|batchEmbedContents|embedText|batchEmbedText|predict)$
  - /pipeline/(feature-extraction|sentence-similarity)(/.+)?$
  - /(services|wenxinworkshop)/embeddings/.+$
  - /(cortex/inference(:|%3[Aa])embed|actions/embedText|ai/embedding-model)$

# Inference calls that may answer in plain text, which is blank for silence.
transcriptionPaths:
  - /audio/(transcriptions|translations)$
  - /v1/(speech-to-text|stt)$

# Where one path serves every kind of model, as Bedrock's does, the model's name shows an embedding.
embeddingModelPattern: "[Ee]mbed|bge-"

# These start a task at the provider, so they are not inference calls whatever the lists above say.
asyncPathPattern: /(async|batches|jobs|videos?)/
asyncHeaders: [x-dashscope-async]
asyncBodyShapes:
  - {background: filled, prompt: empty} # In a request for an image, which has a prompt, this is the backdrop.
  - {background: filled, prompt.id: filled}
  - {deferred: filled}
  - {webhook: filled}

# With one of these headers the provider runs a request once, however often it is sent.
idempotencyHeaders: [idempotency-key, x-idempotency-key]

# The first group is the model. It leaves out a method, such as Gemini's ":generateContent", but not a tag or a
# version, such as ":8b" or ":0".
modelInPathPattern: /(?:models?|deployments)/([^/]+?)(?:(?::|%3[Aa])(?:[a-z]+[A-Z][A-Za-z]*|predict))?(?:/|$)
# These paths name no model, although they match that pattern: Azure AI serves OpenAI's paths under /models.
pathWithNoModelPattern: /models/(chat/completions|completions|embeddings|images/\w+)/?$

# A request body that refers to something that one account at the provider holds.
stateShapes:
  - {previous_response_id: filled}
  - {previous_interaction_id: filled}
  - {conversation: filled}
  - {conversation_id: filled}
  - {container: filled}
  - {prompt.id: filled}
  - {agent_id: filled}
  - {file_id: filled}
  - {cachedContent: filled}
  - {cached_content: filled}
  - {document.file_id: filled}
  - {images.*.file_id: filled}
  - {input.*.type: [item_reference, reasoning, compaction]}
  - {input.*.content.*.file_id: filled}
  - {input.*.output.file_id: filled}
  - {input.*.output.*.file_id: filled}
  - {messages.*.audio.id: filled}
  - {messages.*.content.*.file_id: filled}
  - {messages.*.content.*.file.file_id: filled}
  - {messages.*.content.*.source.file_id: filled}
  - {messages.*.content.*.content.*.source.file_id: filled}
  - {contents.*.parts.*.fileData: filled}
  - {contents.*.parts.*.file_data: filled}
  - {tools.*.vector_store_ids: filled}
  - {tools.*.container.file_ids: filled}
  - {tools.*.container: filled, tools.*.container.type: empty}
  - {tools.*.input_image_mask.file_id: filled}
  - {tools.*.fileSearch: filled}
  - {tools.*.file_search.file_search_store_names: filled}

# The response headers that the decider reads. No others are sent to it. Those that are named come first, if the
# number of headers must be limited.
deciderHeaders:
  - retry-after
  - retry-after-ms
  - x-ms-retry-after-ms
  - date
  - x-should-retry
  - x-amzn-errortype
  - cf-mitigated
deciderHeaderPrefixes: [x-ratelimit-, ratelimit, anthropic-ratelimit-]

# Where a request carries its key. A route's key goes in each of these that the request has, or else in the first
# header. In `authorization` it follows "Bearer ".
keyHeaders: [authorization, x-api-key, api-key, x-goog-api-key, xi-api-key, ocp-apim-subscription-key]
otherKeySchemes: [token, key, api-key] # Deepgram's, fal's and Baseten's: a request that has one keeps it.
keyQueryParameters: [key, api_key, api-key, apikey, access_token]

# The caller's other credentials. They are dropped wherever its key is.
credentialHeaders:
  - cookie
  - proxy-authorization
  - openai-organization
  - openai-project
  - anthropic-organization-id
  - anthropic-workspace-id
  - chatgpt-account-id
  - x-goog-user-project
  - x-amz-security-token
  - x-dashscope-workspace
  - x-hf-bill-to
  - cf-aig-authorization
  - cf-access-client-id
  - cf-access-client-secret
  - helicone-auth
  - x-portkey-api-key
  - x-portkey-virtual-key
  - x-litellm-api-key
credentialQueryParameters: [code, token, sig, signature, subscription-key, x-amz-credential, x-amz-signature,
  x-amz-security-token]
# Gateways name their own, so any header or query parameter whose lower-case name matches this is a credential too.
# Its last line is any "-key" but an idempotency key, a cache key or a WebSocket's, in a syntax with no lookbehind.
credentialNamePattern: "(^|[-_])(auth|authorization|token|secret|password|credentials?|jwt|jwt-assertion)$|\
  (^|[-_])(access|api|auth|secret|session)[-_]?(key|token)$|\
  (^|[-_])(org|organization|project|tenant|workspace|account)([-_]?id)?$|\
  ([^yet]|[^c]y|[^h]e|[^e]t)[-_]key$"

# The stand-in decides when the decider cannot. Its waits start at the base delay and double.
standInRetries: 2 # for a call that the decider has never answered
standInMidSeriesRetries: 4 # for one that it has, so that the call outlasts a restart of 10 s
standInBaseDelayMs: 1000
standInJitterRatio: 0.25
standInMaxHintMs: 60000
standInAttemptMs: 1000 # what a wait must leave of the deadline

# How long a replica may be silent before the next is asked too, and how long all may be before the stand-in decides.
hedgeMs: 150
decideTimeoutMs: 500

# How much of a stream's opening is held back, and for how long. The time also bounds the wait for an error's body.
maxHeldBytes: 65536
maxHeldMs: 10000
# A larger event or whole answer is handed on unchecked.
maxEventBytes: 33554432
# A larger whole answer is not searched for an error.
maxSearchedBytes: 1048576
# The decider is sent this much of a body.
maxBodyBytes: 65536

# How many lines a client keeps, and how long it keeps one that no call uses.
maxLines: 1024
lineIdleMs: 60000
