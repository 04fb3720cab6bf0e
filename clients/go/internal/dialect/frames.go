package dialect

import (
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"hash/crc32"

	"github.com/tidwall/gjson"
)

// A frame of an AWS event stream is a prelude (its length, its headers' length and their checksum), the headers,
// the payload and a checksum.
const (
	preludeBytes  = 12
	checksumBytes = 4
	stringHeader  = 7 // the type of a header whose value is a string
)

// frameSplitter reads Bedrock's binary stream. The SDK verifies each frame's last checksum.
type frameSplitter struct {
	offset int // of the start of buffer
	buffer []byte
}

func (s *frameSplitter) split(piece []byte) ([]event, bool) {
	var events []event
	s.buffer = append(s.buffer, piece...)
	for len(s.buffer) >= preludeBytes {
		length := int64(binary.BigEndian.Uint32(s.buffer))
		headersEnd := preludeBytes + int64(binary.BigEndian.Uint32(s.buffer[4:]))
		intact := crc32.ChecksumIEEE(s.buffer[:8]) == binary.BigEndian.Uint32(s.buffer[8:])
		if !intact || headersEnd+checksumBytes > length {
			return events, false
		}
		if int64(len(s.buffer)) < length {
			break
		}
		found := frameEvent(stringHeaders(s.buffer[preludeBytes:headersEnd]), s.buffer[headersEnd:length-checksumBytes])
		s.offset += int(length)
		s.buffer = s.buffer[length:]
		found.end = s.offset
		events = append(events, found)
	}
	return events, true
}

func (s *frameSplitter) unfinished() event { return event{} }

// stringHeaders reads headers up to the first that is not a string. Bedrock sends no others.
func stringHeaders(data []byte) map[string]string {
	headers := map[string]string{}
	for len(data) > 0 {
		nameEnd := 1 + int(data[0])
		valueStart := nameEnd + 3
		if len(data) < valueStart || data[nameEnd] != stringHeader {
			break
		}
		valueEnd := valueStart + int(binary.BigEndian.Uint16(data[nameEnd+1:]))
		if len(data) < valueEnd {
			break
		}
		headers[string(data[1:nameEnd])] = string(data[valueStart:valueEnd])
		data = data[valueEnd:]
	}
	return headers
}

// frameEvent gives a frame the JSON form in which AWS documents it, such as {"throttlingException":{"message":""}}.
func frameEvent(headers map[string]string, payload []byte) event {
	switch headers[":message-type"] {
	case "exception":
		return event{name: "error", data: nest(headers[":exception-type"], payload)}
	case "error":
		return event{name: "error", data: nest(headers[":error-code"], []byte(headers[":error-message"]))}
	}
	if headers[":event-type"] == "chunk" {
		inner, err := base64.StdEncoding.DecodeString(gjson.GetBytes(payload, "bytes").Str)
		if err == nil {
			return event{data: string(inner)}
		}
	}
	return event{data: nest(headers[":event-type"], payload)}
}

// nest returns the JSON object {name: payload}. A payload that is not JSON becomes {"message": payload}.
func nest(name string, payload []byte) string {
	var value any = json.RawMessage(payload)
	if !json.Valid(payload) {
		value = map[string]string{"message": string(payload)}
	}
	text, _ := json.Marshal(map[string]any{cmp.Or(name, "unknown"): value}) // Both kinds of value always encode.
	return string(text)
}
