package service

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"

	"github.com/retry-decider/decider/decide"
	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
	"github.com/retry-decider/decider/service/convert"
)

// Only so many HTTP bodies above smallBody are in memory at once. The others wait,
// and small ones never do.
const (
	smallBody      = 96 << 10
	maxLargeBodies = 8
)

var errTooLarge = status.Error(codes.ResourceExhausted, convert.ErrTooLarge.Error())

// parseBody reads a request's body, whatever its Content-Type. Any error is a gRPC status.
func parseBody[M any](r *http.Request, large chan struct{}, parse func([]byte) (*M, error)) (*M, error) {
	if r.ContentLength > decide.MaxRequestBytes {
		return nil, errTooLarge
	}
	var body bytes.Buffer
	_, err := body.ReadFrom(io.LimitReader(r.Body, smallBody))
	if body.Len() == smallBody {
		large <- struct{}{} // readTimeout bounds the wait, since it ends each read ahead of this one
		defer func() { <-large }()
		_, err = body.ReadFrom(io.LimitReader(r.Body, decide.MaxRequestBytes+1-smallBody))
	}
	switch {
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, status.Errorf(codes.DeadlineExceeded, "the request did not arrive within the limit of %s", readTimeout)
	case err != nil:
		return nil, status.Error(codes.InvalidArgument, "cannot read the request: "+err.Error())
	case body.Len() > decide.MaxRequestBytes:
		return nil, errTooLarge
	}
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), body.Bytes())
	in, err := parse(text)
	if err != nil {
		return nil, status.Error(codes.InvalidArgument, err.Error())
	}
	return in, nil
}

func parseReport(text []byte) (*deciderv1.ReportRequest, error) {
	in := &deciderv1.ReportRequest{}
	return in, protojson.Unmarshal(text, in)
}
