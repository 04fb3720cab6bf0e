package convert

import (
	"bytes"
	"errors"
	"regexp"
	"strings"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/retry-decider/decider/decide"
	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
	"github.com/retry-decider/decider/internal/safejson"
)

// ErrTooLarge refuses a request in JSON that gRPC would refuse for its size.
var ErrTooLarge = errors.New("the request is larger than the limit of 1 MiB; send the first 64 KiB of the body")

// ParseRequest reads a DecideRequest in protobuf JSON. An unknown field is an error.
func ParseRequest(data []byte) (*deciderv1.DecideRequest, error) {
	in := &deciderv1.DecideRequest{}
	err := protojson.Unmarshal(data, in)
	if err != nil {
		err = protojson.Unmarshal(wholeCharacters(data), in)
	}
	if err != nil {
		// The library varies the space in its prefix on purpose, and calls any entry of a map "value".
		problem := strings.TrimLeft(strings.TrimPrefix(err.Error(), "proto:"), " \u00a0")
		problem = strings.Replace(problem,
			"invalid value for string field value", "a value in context or headers must be in quotes", 1)
		return nil, errors.New("not a DecideRequest in JSON: " + problem)
	}
	if in.SizeVT() > decide.MaxRequestBytes {
		return nil, ErrTooLarge
	}
	return in, nil
}

// surrogates finds the escapes of a pair, or of half of one. \\ is matched so that
// its second half starts no escape.
var surrogates = regexp.MustCompile(`(?i)\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w|\\ud[89a-f]\w\w`)

// wholeCharacters replaces what is left of a character where a body was cut: some of
// its bytes or, from JavaScript, half of a surrogate pair.
func wholeCharacters(data []byte) []byte {
	const replacement = "\uFFFD"
	return surrogates.ReplaceAllFunc(bytes.ToValidUTF8(data, []byte(replacement)), func(escape []byte) []byte {
		if len(escape) == len(`\ud83d`) {
			return []byte(replacement)
		}
		return escape
	})
}

// MarshalJSON writes a message of the API in protobuf JSON, on one line that is safe to print.
func MarshalJSON(message proto.Message) ([]byte, error) {
	text, err := protojson.Marshal(message)
	return safejson.Escape(text), err
}
