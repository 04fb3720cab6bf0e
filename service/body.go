package service

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/retry-decider/decider/decide"
	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
	"github.com/retry-decider/decider/service/convert"
	"github.com/retry-decider/decider/service/limit"
)

var (
	errTooLarge = status.Error(codes.ResourceExhausted, convert.ErrTooLarge.Error())
	errTooSlow  = status.Errorf(codes.DeadlineExceeded, "the request did not arrive within %s", readTimeout)
)

// bodyTier bounds the HTTP bodies of up to maxBytes that are in memory at once. The others wait.
type bodyTier struct {
	maxBytes int64
	places   chan struct{} // has an element for each such body; nil if they never wait
}

func newBodyTiers() []bodyTier {
	return []bodyTier{
		{maxBytes: limit.SmallBytes},
		{maxBytes: 128 << 10, places: make(chan struct{}, 64)},
		{maxBytes: decide.MaxRequestBytes, places: make(chan struct{}, 4)},
	}
}

// withBody passes a request's body, whatever its Content-Type, to use, and counts it as in
// memory until use returns. Any error of its own is a gRPC status.
func (h *httpHandler) withBody(
	w http.ResponseWriter, r *http.Request, use func([]byte) (proto.Message, error),
) (proto.Message, error) {
	var body bytes.Buffer
	for _, tier := range h.bodyTiers {
		if r.ContentLength > tier.maxBytes {
			continue
		}
		if tier.places != nil {
			select {
			case tier.places <- struct{}{}:
				defer func() { <-tier.places }()
			case <-r.Context().Done():
				return nil, status.FromContextError(r.Context().Err()).Err()
			}
			restartTimeouts(w)
		}
		// A body of unknown length moves up a tier when it outgrows one.
		body.Grow(int(max(r.ContentLength, 0)) + bytes.MinRead)
		_, err := body.ReadFrom(io.LimitReader(r.Body, tier.maxBytes+1-int64(body.Len())))
		switch {
		case errors.Is(err, os.ErrDeadlineExceeded):
			return nil, errTooSlow
		case err != nil:
			return nil, status.Error(codes.InvalidArgument, "cannot read the request: "+err.Error())
		case int64(body.Len()) <= tier.maxBytes:
			text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), body.Bytes())
			return use(text)
		}
	}
	return nil, errTooLarge
}

// restartTimeouts keeps the time that a request has waited from counting against its caller.
func restartTimeouts(w http.ResponseWriter) {
	controller := http.NewResponseController(w)
	_ = controller.SetReadDeadline(time.Now().Add(readTimeout))
	_ = controller.SetWriteDeadline(time.Now().Add(writeTimeout))
}

func (h *httpHandler) decide(ctx context.Context, text []byte) (proto.Message, error) {
	if len(text) > 2*limit.MaxEntries && countEntries(text) > limit.MaxEntries {
		return nil, limit.ErrTooManyEntries
	}
	in, err := convert.ParseRequest(text)
	if err != nil {
		return nil, status.Error(codes.InvalidArgument, err.Error())
	}
	return h.api.Decide(ctx, in)
}

// countEntries counts the members of the objects and arrays that are a request's fields.
func countEntries(text []byte) int {
	count := 0
	gjson.ParseBytes(text).ForEach(func(_, field gjson.Result) bool {
		field.ForEach(func(_, _ gjson.Result) bool {
			count++
			return true
		})
		return true
	})
	return count
}

func (h *httpHandler) report(ctx context.Context, text []byte) (proto.Message, error) {
	in := &deciderv1.ReportRequest{}
	if err := protojson.Unmarshal(text, in); err != nil {
		return nil, status.Error(codes.InvalidArgument, err.Error())
	}
	return h.api.Report(ctx, in)
}
