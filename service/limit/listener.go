// Package limit bounds the memory that callers can make the server use: the
// connections of each port, and the gRPC calls and bytes in flight.
//
// Past a bound, callers wait in TCP's buffers and are not refused.
package limit

import (
	"log/slog"
	"net"
	"sync"
	"sync/atomic"
	"time"
)

// roomInterval is how often a full listener looks for room.
const roomInterval = 10 * time.Millisecond

// Listener keeps a bounded number of connections open. The others wait to be accepted.
type Listener struct {
	net.Listener
	maxConns int
	log      *slog.Logger
	open     atomic.Int64
	closed   atomic.Bool
	warned   time.Time // only Accept uses it
}

// NewListener limits inner to maxConns connections.
func NewListener(inner net.Listener, maxConns int, log *slog.Logger) *Listener {
	return &Listener{Listener: inner, maxConns: maxConns, log: log}
}

// Accept returns the next connection, once there is room for it.
func (l *Listener) Accept() (net.Conn, error) {
	accepted, err := l.accept(func() bool { return false })
	if err != nil {
		return nil, err
	}
	return accepted, nil
}

// accept calls makeRoom, which reports whether it closed a connection, while the listener is full.
func (l *Listener) accept(makeRoom func() bool) (*conn, error) {
	inner, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	for l.Len() >= l.maxConns && !l.closed.Load() {
		if time.Since(l.warned) > time.Minute {
			l.warned = time.Now()
			l.log.Warn("the limit of --max-connections is reached", "address", l.Addr(), "limit", l.maxConns)
		}
		closedOne := makeRoom()
		if !closedOne {
			time.Sleep(roomInterval)
		}
	}
	l.open.Add(1)
	return &conn{Conn: inner, listener: l, closed: make(chan struct{})}, nil
}

// Close stops accepting. Open connections stay open.
func (l *Listener) Close() error {
	l.closed.Store(true)
	return l.Listener.Close()
}

// Len returns the number of open connections.
func (l *Listener) Len() int { return int(l.open.Load()) }

// Crowded reports whether over three quarters of the connections are in use. An HTTP
// server that then keeps no more alive always has the last quarter for new callers.
func (l *Listener) Crowded() bool { return l.Len() > l.maxConns*3/4 }

// conn is a connection that a Listener counts.
type conn struct {
	net.Conn
	listener *Listener
	closed   chan struct{}
	once     sync.Once
}

func (c *conn) Close() error {
	c.once.Do(func() {
		c.listener.open.Add(-1)
		close(c.closed)
	})
	return c.Conn.Close()
}

func (c *conn) isClosed() bool {
	select {
	case <-c.closed:
		return true
	default:
		return false
	}
}

// CloseWrite lets net/http deliver a refusal before it hangs up on the rest of a request.
func (c *conn) CloseWrite() error {
	if half, ok := c.Conn.(interface{ CloseWrite() error }); ok {
		return half.CloseWrite()
	}
	return nil
}
