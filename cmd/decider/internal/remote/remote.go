// Package remote lets a command ask a running server, and has the flags that choose one.
package remote

import (
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/retry-decider/decider/service/dial"
)

// rpcTimeout bounds each call that a command makes to a server.
const rpcTimeout = 5 * time.Second

// connect dials the server at addr with the environment's credentials.
func connect(addr string) (*grpc.ClientConn, error) {
	config, err := dial.FromEnv()
	if err != nil {
		return nil, err
	}
	config.Addr = addr
	return config.Dial()
}

// Ask makes one call to the server at addr.
func Ask[Reply any](
	cmd *cobra.Command, addr string, call func(context.Context, *grpc.ClientConn) (*Reply, error),
) (*Reply, error) {
	conn, err := connect(addr)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	ctx, cancel := context.WithTimeout(cmd.Context(), rpcTimeout)
	defer cancel()
	reply, err := call(ctx, conn)
	if err != nil {
		return nil, errors.New(addr + ": " + DescribeError(err))
	}
	return reply, nil
}

// DescribeError describes an error that may be a gRPC status, so that a bad request reads
// the same whoever found it.
func DescribeError(err error) string {
	s, isStatus := status.FromError(err)
	switch {
	case !isStatus || s.Code() == codes.InvalidArgument:
		return s.Message()
	case s.Code() == codes.Unavailable || s.Code() == codes.DeadlineExceeded:
		return "the server did not answer (" + s.Code().String() + "): " + s.Message()
	default:
		return "the server refused (" + s.Code().String() + "): " + s.Message()
	}
}
