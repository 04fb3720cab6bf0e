package service

import (
	"google.golang.org/grpc/encoding"
	"google.golang.org/grpc/encoding/proto"
	"google.golang.org/grpc/mem"
)

// codec encodes the decider's replies with their generated methods, which are faster than
// reflection. Health and reflection replies go to the standard codec. Package limit decodes requests.
type codec struct{ encoding.CodecV2 }

func newCodec() codec { return codec{encoding.GetCodecV2(proto.Name)} }

func (c codec) Marshal(v any) (mem.BufferSlice, error) {
	message, ok := v.(interface{ MarshalVT() ([]byte, error) })
	if !ok {
		return c.CodecV2.Marshal(v)
	}
	data, err := message.MarshalVT()
	return mem.BufferSlice{mem.SliceBuffer(data)}, err
}
