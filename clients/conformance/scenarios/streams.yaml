# SSE, in OpenAI's and Anthropic's dialects. A step with no path speaks OpenAI chat.
- name: a stream stays a stream
  steps:
    - &live
      replies: [{stream: [comment, open, text, pause, text, close]}]
      when: {output: true}
      then: release
      expect: {attempts: 1, asked: []}
    - {<<: *live, path: /v1/responses}
    - {<<: *live, path: /v1/messages}
    - {<<: *live, replies: [{stream: [open, text, pause, close], gzip: true}]}

- name: an error event before output is retried unseen
  steps:
    - &early
      replies: [{stream: [comment, open, error, pause]}, {stream: [open, text, close]}]
      expect: {attempts: 2, asked: [{status: 200, outputStarted: false}],
        answers: [{failureClass: FAILURE_CLASS_OVERLOADED}]}
    - {<<: *early, path: /v1/responses}
    - {<<: *early, path: /v1/messages}

- name: an error event is found however its lines end and its bytes are split
  steps:
    - replies:
        - stream: ["event: err", "or\r\ndata:{\"type\":\"error\",\r\n",
            "data: \"error\":{\"type\":\"overloaded_error\"}}\r", "\n\r\n"]
        - stream: [open, text, close]
      expect: {attempts: 2, answers: [{failureClass: FAILURE_CLASS_OVERLOADED}]}

- name: an error event that is given up becomes a 502 with the event's data
  steps:
    - replies: [{stream: [open, "data: {\"error\":{\"code\":\"insufficient_quota\"}}\n\n"]}]
      expect:
        attempts: 1
        status: 502
        intact: false
        body: '{"error":{"code":"insufficient_quota"}}'
        decision: {failureClass: FAILURE_CLASS_QUOTA}

- name: a stream cut before output is retried unseen
  steps:
    - &cut
      replies: [{stream: [open, reset]}, {stream: [open]}, {stream: [open, text, close]}]
      expect: {attempts: 3, asked: [{status: 200, error: "~."}, {error: ~unexpected EOF}]}
    - {<<: *cut, path: /v1/responses}
    - {<<: *cut, path: /v1/messages}

- name: a stream that is always cut before output ends in an error
  steps:
    - replies: [{stream: [open]}]
      expect: {attempts: 4, error: "~."}

- name: an error event after output is not replayed
  steps:
    - &late
      call: {context: {resumable: "true"}}
      replies: [{stream: [open, text, error]}]
      expect: {attempts: 1, retries: []}
    - {<<: *late, path: /v1/responses}
    - {<<: *late, path: /v1/messages}

- name: a stream cut after output is an error, not a success
  steps:
    - &short
      replies: [{stream: [open, text]}]
      expect: {attempts: 1, error: "~.", body: ~Hello}
    - {<<: *short, path: /v1/responses}
    - {<<: *short, path: /v1/messages}
    - {<<: *short, replies: [{stream: [open, text, pause, reset]}], when: {output: true}, then: release}
    - {<<: *short, path: /v1/messages, replies: [{stream: [text]}]} # with no message_start
    # The model's own words are no final event.
    - <<: *short
      replies:
        - stream: [open, text, "data: {\"choices\":[{\"delta\":{\"content\":\"data: [DONE] message_stop\"}}]}\n\n"]

- name: a finish reason ends a chat stream that has no DONE
  steps:
    - replies: [{stream: [open, text, "data: {\"choices\":[{\"delta\":{},\"finish_reason\": \"stop\"}]}\n\n",
        "data: {\"choices\":[],\"usage\":{}}\n\n"]}]
      expect: {attempts: 1}

- name: one choice's finish reason does not end another choice
  steps:
    - replies:
        - stream:
            - open
            - text
            - &finish "data: {\"choices\":[{\"index\":0,\"delta\":{},\"finish_reason\":\"stop\"}]}\n\n"
            - "data: {\"choices\":[{\"index\":1,\"delta\":{\"content\":\"Hi\"}}]}\n\n"
      expect: {attempts: 1, error: "~."}
    - replies:
        - stream:
            - "data: {\"choices\":[{\"index\":0,\"delta\":{\"content\":\"Y\"},\"finish_reason\":\"stop\"}]}\n\n"
            - "data: {\"choices\":[{\"index\":1,\"delta\":{\"content\":\"Hi\"}}]}\n\n"
      expect: {attempts: 1, error: "~."}
    # Azure's filter results may follow the finish reason.
    - replies: [{stream: [open, text, *finish,
        "data: {\"choices\":[{\"index\":0,\"content_filter_results\":{}}]}\n\n"]}]
      expect: {attempts: 1}

- name: a cut is noticed in a stream of text completions
  steps:
    - path: /v1/completions
      replies: [{stream: ["data: {\"object\":\"text_completion\",\"choices\":[{\"text\":\"Hello\"}]}\n\n"]}]
      expect: {attempts: 1, error: "~."}

- name: Azure's first chunk and empty parts are not output
  steps:
    - replies:
        - stream: ["data: {\"choices\":[],\"object\":\"\",\"prompt_filter_results\":[{\"prompt_index\":0}]}\n\n",
            open, error]
        - &whole {stream: [open, text, close]}
      expect: {attempts: 2}
    - path: /v1/responses
      replies:
        - stream:
            - open
            - "data: {\"type\":\"response.output_item.added\",\"item\":{\"type\":\"reasoning\",\"summary\":[],\
                \"encrypted_content\":\"e30\"}}\n\n"
            - "data: {\"type\":\"response.reasoning_summary_part.added\",\"part\":{\"type\":\"summary_text\",\
                \"text\":\"\"}}\n\n"
            - "data: {\"type\":\"response.content_part.added\",\"part\":{\"type\":\"reasoning_text\",\
                \"text\":\"\"}}\n\n"
            - error
        - *whole
      expect: {attempts: 2}

- name: reasoning and the start of a tool call are output
  steps:
    - &shown
      replies: [{stream: [open,
        "data: {\"choices\":[{\"delta\":{\"content\":null,\"reasoning_content\":\"Hm\"}}]}\n\n", error]}]
      expect: {attempts: 1, asked: []}
    - {<<: *shown, replies: [{stream: [open, "data: {\"choices\":[{\"delta\":{\"tool_calls\":[{\"index\":0}]}}]}\n\n",
        error]}]}
    - {<<: *shown, replies: [{stream: [open, "data: {\"choices\":[{\"message\":{\"content\":\"Hi\"}}]}\n\n", error]}]}
    - <<: *shown
      path: /v1/messages
      replies: [{stream: [open,
        "data: {\"type\":\"content_block_start\",\"content_block\":{\"type\":\"tool_use\",\"name\":\"f\",\
        \"input\":{}}}\n\n", error]}]

- name: a tool that the provider has begun to run is not run again
  steps:
    - <<: *shown
      path: /v1/responses
      replies: [{stream: [open,
        "data: {\"type\":\"response.output_item.added\",\"item\":{\"type\":\"web_search_call\",\
        \"status\":\"in_progress\"}}\n\n", error]}]

- name: a stream that completes with no output is handed on
  steps:
    - {replies: [{stream: [open, close]}], expect: {attempts: 1}}
    - {replies: [{stream: [open, close]}], expect: {attempts: 1}, path: /v1/messages}

- name: a stream of unknown dialect passes untouched
  steps:
    - replies: [{stream: ["data: {\"token\":\"a\"}\n\n", pause, "data: b\n\n"]}]
      when: {output: true}
      then: release
      expect: {attempts: 1, asked: []}
    - {path: /mcp, replies: [{stream: [": nothing to say\n\n"]}], expect: {attempts: 1, asked: []}}

- name: a JSON error that claims to be a stream is retried
  steps:
    - replies: [{stream: ['{"error":{"message":', '"Overloaded","code":503}}']}, *whole]
      expect: {attempts: 2, asked: [{status: 200, body: ~Overloaded}]}

- name: a plain answer that only claims to be a stream passes untouched
  steps:
    - replies: [{headers: {content-type: text/event-stream}}]
      expect: {attempts: 1, asked: []}
    - replies: [{stream: ["Hello", " there"]}]
      expect: {attempts: 1, asked: []}

- name: a JSON array that is streamed, as Gemini's is, stays a stream
  steps:
    - replies: [{stream: ['[{"candidates":[{"text":"a"}]}', pause, ',{"candidates":[]}]'],
        headers: {content-type: application/json}}]
      when: {output: true}
      then: release
      expect: {attempts: 1, asked: []}

- name: events that claim to be JSON stay a stream
  steps:
    - replies: [{stream: [open, text, pause, close], headers: {content-type: application/json}}]
      when: {output: true}
      then: release
      expect: {attempts: 1, asked: []}

- name: no more than 64 KiB of a stream is held back
  steps:
    - replies: [{stream: [open, comment, pause, error], size: 80000}]
      when: {output: true}
      then: release
      expect: {attempts: 1, retries: []}

- name: lines may end in a bare CR
  steps:
    - replies: [{stream: ["data: {\"choices\":[{\"delta\":{\"content\":\"Hi\"}}]}\r\r", "data: [DONE]\r\r"]}]
      expect: {attempts: 1, status: 200, asked: []}

- name: what follows the final event does not matter
  steps:
    - {replies: [{stream: [open, text, close, comment], size: 40000}], expect: {attempts: 1, status: 200}}
    - {replies: [{stream: [open, text, close, text]}], expect: {attempts: 1, status: 200}}

- name: a last event with no blank line can end a stream, but is not handed on as output
  steps:
    - replies: [{stream: ["data: {\"choices\":[{\"delta\":{\"content\":\"Hi\"},\"finish_reason\":\"stop\"}]}"]}]
      expect: {attempts: 1, status: 200}
    - replies: [{stream: ["data: {\"choices\":[{\"delta\":{\"content\":\"Hi\"}}]}\n"]}, *whole]
      expect: {attempts: 2, status: 200}

- name: a long stream
  steps:
    - replies: [{stream: [open, text, close], size: 2000000}]
      expect: {attempts: 1}

- name: cancel while a stream is held back
  steps:
    - replies: [{stream: [open, pause]}]
      when: {attempts: 1}
      then: cancel
      expect: {attempts: 1, error: "~.", asked: []}

- name: cancel after output
  steps:
    - replies: [{stream: [open, text, pause]}]
      when: {output: true}
      then: cancel
      expect: {attempts: 1, error: "~.", asked: []}
