package wire

import (
	"errors"
	"strings"

	"google.golang.org/protobuf/encoding/protojson"

	"github.com/retry-decider/decider/decide"
	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
)

// ErrTooLarge refuses a request in JSON that gRPC would refuse for its size.
var ErrTooLarge = errors.New("the request is larger than the limit of 1 MiB; send the first 64 KiB of the body")

// ParseRequest reads a DecideRequest in protobuf JSON. An unknown field is an error.
func ParseRequest(data []byte) (*deciderv1.DecideRequest, error) {
	in := &deciderv1.DecideRequest{}
	if err := protojson.Unmarshal(data, in); err != nil {
		// The library varies the space in its prefix on purpose.
		return nil, errors.New("not a DecideRequest in JSON: " + strings.TrimLeft(strings.TrimPrefix(err.Error(), "proto:"), " \u00a0"))
	}
	if in.SizeVT() > decide.MaxRequestBytes {
		return nil, ErrTooLarge
	}
	return in, nil
}

// AppendResponse appends a DecideResponse in protobuf JSON, on one line.
func AppendResponse(out []byte, response *deciderv1.DecideResponse) ([]byte, error) {
	return protojson.MarshalOptions{}.MarshalAppend(out, response)
}
