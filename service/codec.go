package service

import (
	"google.golang.org/grpc/encoding"
	"google.golang.org/grpc/encoding/proto"
	"google.golang.org/grpc/mem"
)

// codec uses the generated methods of the decider's messages, which are faster
// than reflection and take a body that is cut inside a UTF-8 sequence. Health and
// reflection messages go to the standard codec.
type codec struct{ encoding.CodecV2 }

func newCodec() codec { return codec{encoding.GetCodecV2(proto.Name)} }

type generated interface {
	MarshalVT() ([]byte, error)
	UnmarshalVTUnsafe([]byte) error
}

func (c codec) Marshal(v any) (mem.BufferSlice, error) {
	message, ok := v.(generated)
	if !ok {
		return c.CodecV2.Marshal(v)
	}
	data, err := message.MarshalVT()
	return mem.BufferSlice{mem.SliceBuffer(data)}, err
}

func (c codec) Unmarshal(data mem.BufferSlice, v any) error {
	message, ok := v.(generated)
	if !ok {
		return c.CodecV2.Unmarshal(data, v)
	}
	// The message's strings point into this one copy, which nothing else uses, and
	// so need no allocations of their own. Whatever keeps one for long must clone it.
	return message.UnmarshalVTUnsafe(data.Materialize())
}
