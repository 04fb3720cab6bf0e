package provider

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
)

// frame writes one message of an AWS event stream. Its kind is event or exception.
func frame(kind, name, payload string) string {
	const stringHeader, overheadBytes = 7, 16
	var headers []byte
	for _, header := range [][2]string{
		{":message-type", kind}, {":" + kind + "-type", name}, {":content-type", "application/json"},
	} {
		headers = append(headers, byte(len(header[0])))
		headers = append(headers, header[0]...)
		headers = append(headers, stringHeader)
		headers = binary.BigEndian.AppendUint16(headers, uint16(len(header[1])))
		headers = append(headers, header[1]...)
	}
	out := binary.BigEndian.AppendUint32(nil, uint32(overheadBytes+len(headers)+len(payload)))
	out = binary.BigEndian.AppendUint32(out, uint32(len(headers)))
	out = binary.BigEndian.AppendUint32(out, crc32.ChecksumIEEE(out))
	out = append(append(out, headers...), payload...)
	return string(binary.BigEndian.AppendUint32(out, crc32.ChecksumIEEE(out)))
}

func plainError(status int, field, message string) failure {
	return failure{status, fmt.Sprintf(`{%q:%q}`, field, message)}
}

const bedrockUsage = `"usage":{"inputTokens":1,"outputTokens":1,"totalTokens":2},"metrics":{"latencyMs":1}`

var bedrockThrottle = plainError(429, "message", "Too many requests, please wait before trying again.")

// bedrock is the Converse API.
var bedrock = dialect{
	success: `{"output":{"message":{"role":"assistant","content":[{"text":"Hello"}]}},"stopReason":"end_turn",` +
		bedrockUsage + "}",
	errors: map[string]failure{
		"rate_limit": bedrockThrottle,
		"no_credit":  plainError(429, "message", "Too many tokens per day, please wait before trying again."),
		"overloaded": plainError(503, "message", "Bedrock is unable to process your request."),
		"auth":       plainError(403, "message", "The security token included in the request is invalid."),
	},
	streamType: "application/vnd.amazon.eventstream",
	steps: map[string]string{
		"open": frame("event", "messageStart", `{"role":"assistant"}`),
		"text": frame("event", "contentBlockDelta", `{"contentBlockIndex":0,"delta":{"text":"Hello"}}`),
		"close": frame("event", "contentBlockStop", `{"contentBlockIndex":0}`) +
			frame("event", "messageStop", `{"stopReason":"end_turn"}`) +
			frame("event", "metadata", "{"+bedrockUsage+"}"),
		"error": frame("exception", "throttlingException", bedrockThrottle.body),
	},
}
