package limit

import (
	"context"
	"maps"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/peer"
	"google.golang.org/grpc/status"
	"google.golang.org/grpc/tap"
)

const (
	// MaxStreams is the number of calls at once on one connection. gRPC clients queue the rest.
	MaxStreams = 256
	// streamWindow is what a caller can send of a message before the server asks for it.
	// gRPC allows no less.
	streamWindow     = 64 << 10
	connectionWindow = 1 << 20

	// maxCalls bounds the goroutines of calls that wait for their messages.
	// A connection may always have minCallsPerConn, so that others cannot shut it out.
	maxCalls        = 6000
	minCallsPerConn = 2

	// minIdle is how long a connection must go without a call before it gives way to a new one.
	minIdle = time.Second
	// firstCallTime is how long a new connection has for its first call before it counts as idle.
	firstCallTime = 3 * time.Second
)

var errTooManyCalls = status.Errorf(codes.Unavailable, "the decider already has %d calls in progress", maxCalls)

// GRPC bounds the calls and the bytes in flight on a gRPC server. The server must have its
// [GRPC.Options], serve its [GRPC.Listener], and register each service through [GRPC.Service].
type GRPC struct {
	tiers   [len(tierSizes)]tier
	calls   atomic.Int32
	stopped chan struct{}

	mu      sync.Mutex
	readers map[*reader]struct{}
}

// NewGRPC returns the limits of one server. Call Stop when it has stopped.
func NewGRPC() *GRPC {
	g := &GRPC{readers: map[*reader]struct{}{}, stopped: make(chan struct{})}
	for i, size := range tierSizes {
		g.tiers[i].places = make(chan struct{}, size.places)
	}
	go func() {
		for {
			select {
			case <-time.After(sweepInterval):
				g.sweep()
			case <-g.stopped:
				return
			}
		}
	}()
	return g
}

// Stop ends the work that the limits do in the background.
func (g *GRPC) Stop() { close(g.stopped) }

func (g *GRPC) allReaders() []*reader {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.Collect(maps.Keys(g.readers))
}

// sweep closes the connections whose messages are overdue.
func (g *GRPC) sweep() {
	for _, r := range g.allReaders() {
		overdue := r.sweep()
		if overdue {
			_ = r.Close()
		}
	}
}

// closeIdle closes the connection that has been idle longest, if one has been for minIdle.
// Its client connects again when it needs to.
func (g *GRPC) closeIdle() bool {
	var longest *reader
	earliest := time.Now().Add(-minIdle)
	for _, r := range g.allReaders() {
		since, idle := r.idleSince()
		if idle && since.Before(earliest) {
			longest, earliest = r, since
		}
	}
	if longest == nil {
		return false
	}
	_ = longest.Close()
	return true
}

// Options returns the settings that the limits rest on.
func (g *GRPC) Options() []grpc.ServerOption {
	return []grpc.ServerOption{
		grpc.InTapHandle(beginCall),
		grpc.MaxConcurrentStreams(MaxStreams),
		// Static windows also save a ping for each burst of data.
		grpc.StaticStreamWindowSize(streamWindow),
		grpc.StaticConnWindowSize(connectionWindow),
		grpc.ReadBufferSize(SmallBytes),
		grpc.ChainStreamInterceptor(g.limitStream),
	}
}

// Listener returns a listener whose connections are read only while there is room for their bytes.
// When inner is full, a new connection takes the place of an idle one.
func (g *GRPC) Listener(inner *Listener) net.Listener { return grpcListener{inner, g} }

type grpcListener struct {
	*Listener
	limits *GRPC
}

func (l grpcListener) Accept() (net.Conn, error) {
	accepted, err := l.accept(l.limits.closeIdle)
	if err != nil {
		return nil, err
	}
	r := &reader{
		conn:     accepted,
		lastCall: time.Now().Add(firstCallTime),
		limits:   l.limits,
		large:    semaphore.NewWeighted(largeBytesPerConn),
		wake:     make(chan struct{}, 1),
	}
	l.limits.mu.Lock()
	defer l.limits.mu.Unlock()
	l.limits.readers[r] = struct{}{}
	return r, nil
}

func (g *GRPC) forget(r *reader) {
	g.mu.Lock()
	defer g.mu.Unlock()
	delete(g.readers, r)
}

type callKey struct{}

func (c *call) Value(key any) any {
	if key == (callKey{}) {
		return c
	}
	return c.Context.Value(key)
}

func beginCall(ctx context.Context, _ *tap.Info) (context.Context, error) {
	caller, _ := peer.FromContext(ctx)
	return caller.Addr.(readerAddr).reader.begin(ctx), nil
}

// Service returns the service with the message of each unary call read within the limits.
func (g *GRPC) Service(service *grpc.ServiceDesc) *grpc.ServiceDesc {
	limited := *service
	limited.Methods = slices.Clone(service.Methods)
	for i, method := range service.Methods {
		limited.Methods[i].Handler = g.limitUnary(method.Handler)
	}
	return &limited
}

func (g *GRPC) limitUnary(handler grpc.MethodHandler) grpc.MethodHandler {
	return func(server any, ctx context.Context, _ func(any) error, next grpc.UnaryServerInterceptor) (any, error) {
		c := ctx.Value(callKey{}).(*call)
		calls := g.calls.Add(1)
		defer g.calls.Add(-1)
		if calls > maxCalls && c.reader.callCount() > minCallsPerConn {
			c.reader.finish(c, 0)
			return nil, errTooManyCalls
		}
		message := &message{call: c, stream: streamOf(ctx)}
		reply, err := handler(server, ctx, message.decode, next)
		message.release()
		turn := c.reader.finish(c, message.size)
		if turn != nil {
			select {
			case <-turn:
			case <-ctx.Done():
			}
		}
		return reply, err
	}
}

// limitStream is for health watches and reflection. They last long, and have only small messages.
func (g *GRPC) limitStream(server any, s grpc.ServerStream, _ *grpc.StreamServerInfo, next grpc.StreamHandler) error {
	c := s.Context().Value(callKey{}).(*call)
	c.reader.finish(c, 0)
	calls := g.calls.Add(1)
	defer g.calls.Add(-1)
	if calls > maxCalls {
		return errTooManyCalls
	}
	return next(server, smallMessages{s})
}
