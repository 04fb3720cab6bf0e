package limit

import (
	"context"
	"math"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
)

// gRPC reads all that a connection sends, up to 64 KiB for each of its calls, whether or
// not the handlers keep up. So the bound on bytes is kept by not reading.
//
// A connection may hold SmallBytes of its unfinished calls. To read more it takes a place
// in the first tier, then in the second too, and so on. The last tier has no limit but
// gRPC's own, so some connection can always finish its calls.
var tierSizes = [...]struct{ maxBytes, places int }{
	{maxBytes: 128 << 10, places: 96},  // a question from the project's clients
	{maxBytes: 1280 << 10, places: 12}, // a question of the largest size
	{maxBytes: math.MaxInt, places: 2}, // 16 MiB of stream windows, and largeBytesPerConn
}

const (
	// SmallBytes is the size up to which a request never waits for those of other connections.
	SmallBytes = 8 << 10

	// largeBytesPerConn bounds a connection's messages that are larger than a stream's window.
	largeBytesPerConn = 2 << 20

	// A connection is closed if one of its messages takes longer than this to arrive.
	// Time in which the server does not read is not counted.
	maxArrival    = 10 * time.Second
	sweepInterval = 500 * time.Millisecond
)

// tier has an element in places for each connection that is in it.
type tier struct {
	places  chan struct{}
	waiting atomic.Int32
}

// reader is a gRPC connection that is read only while there is room for its bytes.
type reader struct {
	*conn
	limits *GRPC
	large  *semaphore.Weighted // of largeBytesPerConn
	wake   chan struct{}       // tells a paused Read that it may need no place after all

	mu       sync.Mutex
	calls    []*call       // unfinished, oldest first
	lastCall time.Time     // when the latest one ended
	total    int           // bytes read so far
	lastRead int           // bytes of the latest read
	held     int           // at least the bytes of calls that are in memory
	places   int           // it has a place in tiers[:places]
	paused   bool          // Read waits for a place
	gaveBack chan struct{} // if not nil, closed when it has given back all its places
}

// call is the context of one gRPC call.
type call struct {
	context.Context
	reader   *reader
	offset   int           // the reader's total before the call began
	arriving atomic.Bool   // the server waits for its message
	waited   time.Duration // for that message; guarded by the reader's lock
}

// readerAddr is the address of a reader's peer. gRPC shows a call nothing else of its connection.
type readerAddr struct {
	net.Addr
	reader *reader
}

func (r *reader) RemoteAddr() net.Addr { return readerAddr{r.conn.RemoteAddr(), r} }

func (r *reader) Read(p []byte) (int, error) {
	if err := r.awaitRoom(); err != nil {
		return 0, err
	}
	n, err := r.conn.Read(p)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.total += n
	r.lastRead = n
	if len(r.calls) > 0 {
		r.held += n
	}
	return n, err
}

// awaitRoom returns once the reader has a place in each tier that its bytes need.
func (r *reader) awaitRoom() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	for r.places < r.placesNeeded() {
		if r.isClosed() { // nothing would give the place back
			return net.ErrClosed
		}
		next := r.places
		r.paused = true
		r.mu.Unlock()
		taken := r.take(&r.limits.tiers[next])
		r.mu.Lock()
		r.paused = false
		if taken && r.places == next {
			r.places++
			r.settle()
		} else if taken { // it gave back a lower place meanwhile
			<-r.limits.tiers[next].places
		}
	}
	return nil
}

// take waits for a place in t. It returns false if the place may no longer be needed.
func (r *reader) take(t *tier) bool {
	t.waiting.Add(1)
	defer t.waiting.Add(-1)
	select {
	case t.places <- struct{}{}:
		return true
	case <-r.wake:
		return false
	case <-r.closed:
		return false
	}
}

// placesNeeded and the other methods that take no lock need their caller to hold it.
func (r *reader) placesNeeded() int {
	if r.held <= SmallBytes {
		return 0
	}
	needed := 1
	for r.held > tierSizes[needed-1].maxBytes {
		needed++
	}
	return needed
}

// settle gives back the places that finished calls no longer need.
func (r *reader) settle() {
	// held counts frames that no call keeps, but no call keeps any that came before it.
	if len(r.calls) == 0 {
		r.held = 0
	} else {
		r.held = min(r.held, r.total-r.calls[0].offset)
	}
	needed := r.placesNeeded()
	for r.places > needed {
		r.places--
		<-r.limits.tiers[r.places].places
	}
	if r.places == 0 && r.gaveBack != nil {
		close(r.gaveBack)
		r.gaveBack = nil
	}
	if r.paused && r.places == needed {
		select {
		case r.wake <- struct{}{}:
		default:
		}
	}
}

// begin is called between two reads, as soon as a call's headers have been parsed.
func (r *reader) begin(ctx context.Context) *call {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.calls) > MaxStreams {
		r.dropEnded()
	}
	if len(r.calls) == 0 {
		r.held = r.lastRead
	}
	c := &call{Context: ctx, reader: r, offset: r.total - r.lastRead}
	c.arriving.Store(true)
	r.calls = append(r.calls, c)
	return c
}

// finish is called when the server is done with a call's message, which had size bytes.
// If it returns a channel, the reply must wait until that is closed.
func (r *reader) finish(c *call, size int) <-chan struct{} {
	r.mu.Lock()
	defer r.mu.Unlock()
	if i := slices.Index(r.calls, c); i >= 0 {
		r.calls = slices.Delete(r.calls, i, i+1)
		r.held -= size
		r.callsEnded()
	}
	if size <= SmallBytes || !r.othersWait() {
		return nil
	}
	// Each reply lets the client send another call, so a busy one would never give back its places.
	if r.gaveBack == nil {
		r.gaveBack = make(chan struct{})
	}
	return r.gaveBack
}

func (r *reader) callsEnded() {
	if len(r.calls) == 0 {
		r.lastCall = time.Now()
	}
	r.settle()
}

// othersWait reports whether some connection waits for a place like one of this one's.
func (r *reader) othersWait() bool {
	for i := range r.places {
		if r.limits.tiers[i].waiting.Load() > 0 {
			return true
		}
	}
	return false
}

// dropEnded forgets the calls that gRPC has ended itself, such as those to an unknown method.
func (r *reader) dropEnded() {
	before := len(r.calls)
	r.calls = slices.DeleteFunc(r.calls, func(c *call) bool { return c.Err() != nil })
	if len(r.calls) < before {
		r.callsEnded()
	}
}

// sweep is called each sweepInterval. It reports whether a message is overdue.
func (r *reader) sweep() (overdue bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.dropEnded()
	for _, c := range r.calls {
		if c.arriving.Load() && !r.paused {
			c.waited += sweepInterval
			overdue = overdue || c.waited > maxArrival
		}
	}
	return overdue
}

// idleSince reports when the connection's last call ended. idle is false if it has a call.
func (r *reader) idleSince() (since time.Time, idle bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.lastCall, len(r.calls) == 0
}

func (r *reader) callCount() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.calls)
}

// Close gives back the connection's places.
func (r *reader) Close() error {
	err := r.conn.Close()
	r.limits.forget(r)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.calls = nil
	r.settle()
	return err
}
