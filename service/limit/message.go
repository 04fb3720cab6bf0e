package limit

import (
	"context"
	"encoding/binary"
	"errors"
	"io"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/mem"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	"github.com/retry-decider/decider/decide"
)

// MaxEntries is far more map and list entries than a valid request has. An entry of two
// bytes takes a hundred once decoded, so more are refused before that.
const MaxEntries = 1024

// ErrTooManyEntries refuses a request with more than MaxEntries.
var ErrTooManyEntries = status.Error(codes.InvalidArgument, "context, headers or routes has far too many entries")

// stream is grpc-go's own stream. Its public API reads a message in one step, which invites
// the caller to send all of it before the server knows its size. Every test of a call
// fails if a release of grpc-go changes these methods.
type stream interface {
	ReadMessageHeader(header []byte) error
	Read(n int) (mem.BufferSlice, error)
}

func streamOf(ctx context.Context) stream { return grpc.ServerTransportStreamFromContext(ctx).(stream) }

// message is the request of a unary call.
type message struct {
	call     *call
	stream   stream
	size     int   // in bytes, once it has arrived
	reserved int64 // of the connection's bytes for large messages
}

func (m *message) decode(into any) error {
	size, err := readSize(m.stream, decide.MaxRequestBytes)
	if errors.Is(err, io.EOF) {
		return status.Error(codes.Internal, "the call has no request message")
	}
	if err != nil {
		return err
	}
	if size > streamWindow {
		m.call.arriving.Store(false)
		if err := m.call.reader.large.Acquire(m.call, int64(size)); err != nil {
			return status.FromContextError(err).Err()
		}
		m.reserved = int64(size)
		m.call.arriving.Store(true)
	}
	data, err := readData(m.stream, size)
	if err != nil {
		return err
	}
	m.call.arriving.Store(false)
	m.size = size
	return unmarshal(data, into)
}

func (m *message) release() {
	if m.reserved > 0 {
		m.call.reader.large.Release(m.reserved)
	}
}

// smallMessages is a stream that refuses a message above SmallBytes.
type smallMessages struct{ grpc.ServerStream }

func (s smallMessages) RecvMsg(into any) error {
	raw := streamOf(s.Context())
	size, err := readSize(raw, SmallBytes)
	if err != nil {
		return err
	}
	data, err := readData(raw, size)
	if err != nil {
		return err
	}
	return unmarshal(data, into)
}

// readSize reads the prefix of a message: a byte that marks it as compressed, and its size.
func readSize(s stream, maxBytes uint32) (int, error) {
	var prefix [5]byte
	if err := s.ReadMessageHeader(prefix[:]); err != nil {
		return 0, err
	}
	if prefix[0] != 0 {
		return 0, status.Error(codes.Internal, "the message is marked as compressed, but the call names no compression")
	}
	size := binary.BigEndian.Uint32(prefix[1:])
	if size > maxBytes {
		return 0, status.Errorf(codes.ResourceExhausted, "received message larger than max (%d vs. %d)", size, maxBytes)
	}
	return int(size), nil
}

func readData(s stream, size int) ([]byte, error) {
	frames, err := s.Read(size)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, status.Error(codes.Internal, "the message is shorter than its stated size")
	}
	if err != nil {
		return nil, err
	}
	// A small frame has a buffer of its own, which no pool will reuse, so it needs no copy.
	if len(frames) == 1 {
		if own, unpooled := frames[0].(mem.SliceBuffer); unpooled {
			return own, nil
		}
	}
	defer frames.Free()
	return frames.Materialize(), nil
}

// unmarshal uses the generated methods of the decider's messages, which are faster than
// reflection and take a body that is cut inside a UTF-8 sequence. The message's strings
// then point into data, so whatever keeps one for long must clone it.
func unmarshal(data []byte, into any) error {
	if len(data) > 2*MaxEntries && countFields(data) > MaxEntries {
		return ErrTooManyEntries
	}
	var err error
	if generated, ok := into.(interface{ UnmarshalVTUnsafe([]byte) error }); ok {
		err = generated.UnmarshalVTUnsafe(data)
	} else {
		err = proto.Unmarshal(data, into.(proto.Message))
	}
	if err != nil {
		return status.Errorf(codes.Internal, "failed to unmarshal the received message: %v", err)
	}
	return nil
}

// countFields counts the fields of an encoded message, as far as it is valid.
func countFields(data []byte) int {
	for count := 0; ; count++ {
		_, _, size := protowire.ConsumeField(data)
		if size < 0 {
			return count
		}
		data = data[size:]
	}
}
