package retrydecider

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/retry-decider/decider/clients/go/internal/dialect"
)

var (
	// ErrStreamCut is what reading a stream of a known dialect gives, in place
	// of io.EOF, if the stream ends before its final event.
	ErrStreamCut = fmt.Errorf("stream ended before its final event: %w", io.ErrUnexpectedEOF)
	// ErrStreamFailed is what reading a stream gives after output, if its finish reason says that the provider failed.
	ErrStreamFailed = errors.New("the stream's finish reason says that the provider had an internal error")
)

const (
	// maxHold bounds the time for which the start of a stream, or an error, is kept from the application.
	maxHold = dialect.MaxHeldMs * time.Millisecond
	// minProxiedHold lets a quick error be found however little is left of a proxied call's time.
	// A longer hold ends this much before that time does.
	minProxiedHold = time.Second
	// maxErrorBytes of an error are read ahead. That much is still there if the call ends with an earlier
	// attempt's error, which may quote a long prompt.
	maxErrorBytes = 1 << 20
)

// holding says for how long a 2xx is kept from the application.
type holding struct {
	wholeStream bool          // output does not end the hold
	limit       time.Duration // if not 0, it shortens maxHold, and bounds the wait for a whole answer too
}

// checkResponse reads as much of a response as shows whether it is a failure. Either way the
// application can still read the whole body. It returns the new body, or nil if nothing was read.
func checkResponse(response *http.Response, request dialect.RequestInfo, hold holding) (*checkedBody, *Failure) {
	if response.StatusCode >= http.StatusBadRequest {
		return readError(response)
	}
	if response.StatusCode/100 != 2 {
		return nil, nil
	}
	check := dialect.NewResponseCheck(request, response.StatusCode, response.Header.Get("Content-Type"))
	if check.Verdict() == dialect.Complete {
		return nil, nil
	}
	if hold.wholeStream {
		check.HoldWholeStream(MaxWholeStream)
	}
	body := newCheckedBody(response, check)
	body.awaitVerdict(hold)
	body.isStream = check.IsStream()

	switch {
	case check.Verdict() == dialect.Failed:
		body.errorData = check.Body()
		return body, &Failure{Status: response.StatusCode, Header: response.Header, Body: check.Body()}
	case body.broken() != nil && !body.hasOutput:
		return body, &Failure{Status: response.StatusCode, Header: response.Header, Err: body.err}
	}
	check.Release()
	if body.isStream && check.Verdict() != dialect.Complete {
		// With a length, a proxy's caller would take a cut stream for a whole one.
		forgetLength(response)
	}
	return body, nil
}

// readError reads the start of a response whose status is an error.
func readError(response *http.Response) (*checkedBody, *Failure) {
	body := newCheckedBody(response, nil)
	timeUp := time.After(maxHold)
	for body.canReadAhead() && body.size < maxErrorBytes {
		body.takeBefore(timeUp)
	}
	failure := &Failure{Status: response.StatusCode, Header: response.Header, Err: body.broken()}
	failure.Body, body.start = string(body.start), nil
	return body, failure
}

func forgetLength(response *http.Response) {
	response.ContentLength = -1
	response.Header.Del("Content-Length")
}

// checkedBody is a response's body whose start has been read ahead, and whose rest is checked
// as it passes. The application reads the bytes as they came, compressed or not.
type checkedBody struct {
	io.ReadCloser
	pieces  *pieceReader           // nil once there is nothing more to look at
	check   *dialect.ResponseCheck // nil for an error's body
	pending chan piece             // a read that outlasted the hold

	held  bytes.Buffer // read, and not yet handed on
	start []byte       // about the first 64 KiB, decompressed
	size  int          // of all that was read, decompressed
	err   error        // what the application gets after the held bytes, once that is known

	isStream  bool
	hasOutput bool   // the check had stopped holding before the body ended
	errorData string // the answer, or the event's data, that showed a failure inside a 2xx
}

func newCheckedBody(response *http.Response, check *dialect.ResponseCheck) *checkedBody {
	encoding := strings.ToLower(strings.TrimSpace(response.Header.Get("Content-Encoding")))
	body := &checkedBody{
		ReadCloser: response.Body,
		pieces:     newPieceReader(response.Body, encoding, response.ContentLength),
		check:      check,
	}
	response.Body = body
	return body
}

func (b *checkedBody) canReadAhead() bool { return b.pieces != nil && b.pending == nil }

// awaitVerdict reads until the check stops holding the body, or the time is up.
func (b *checkedBody) awaitVerdict(hold holding) {
	began := time.Now()
	var timeUp <-chan time.Time
	for b.canReadAhead() && b.check.Verdict() == dialect.Hold {
		if b.check.IsStream() && !hold.wholeStream {
			if timeUp == nil {
				timeUp = time.After(min(maxHold, cmp.Or(hold.limit, maxHold)))
			}
			b.takeBefore(timeUp)
			continue
		}
		// A timer would cost each small answer a goroutine. Half of the limit is left for the next blank to arrive.
		b.take(b.pieces.next())
		if hold.limit != 0 && time.Since(began) > hold.limit/2 {
			return
		}
	}
}

// takeBefore takes the next piece, or leaves its read pending once the time is up.
func (b *checkedBody) takeBefore(timeUp <-chan time.Time) {
	// A Read has no timeout, so it runs on the side. Closing the body ends it.
	pieces, read := b.pieces, make(chan piece, 1)
	go func() { read <- pieces.next() }()
	select {
	case next := <-read:
		b.take(next)
	case <-timeUp:
		b.pending = read
	}
}

// take holds the next piece of the body, and checks it.
func (b *checkedBody) take(next piece) {
	b.held.Write(next.raw)
	if b.size < dialect.MaxBodyBytes {
		b.start = append(b.start, next.plain...)
	}
	b.size += len(next.plain)
	compressed := b.pieces.isCompressed()
	b.err = next.err
	if next.err != nil || next.last {
		b.pieces = nil
	}
	if b.check == nil {
		return
	}

	verdict := b.check.Feed(next.plain)
	b.hasOutput = verdict != dialect.Hold && verdict != dialect.Cut
	if next.ended {
		verdict = b.check.End()
	}
	switch verdict {
	case dialect.Hold, dialect.Output:
		return
	case dialect.Cut:
		b.err = ErrStreamCut
	case dialect.FailedAfterOutput:
		// What follows must not be handed on: an SDK would stop at a final event, and never see the error.
		unwanted := b.size - b.check.FailureEnd()
		if compressed {
			unwanted = len(next.raw)
		}
		b.held.Truncate(max(0, b.held.Len()-unwanted))
		b.err = ErrStreamFailed
	}
	b.pieces = nil
}

// broken returns the error that cut the body short, if one did.
func (b *checkedBody) broken() error {
	if errors.Is(b.err, io.EOF) {
		return nil
	}
	return b.err
}

// keepOnlyHeld frees the connection of a failed response. What was read of its body stays readable.
func (b *checkedBody) keepOnlyHeld(response *http.Response) {
	_ = b.Close()
	b.ReadCloser = http.NoBody
	b.pieces, b.pending, b.check, b.start = nil, nil, nil, nil
	if b.err == nil {
		b.err = io.EOF
	}
	if response.ContentLength != int64(b.held.Len()) {
		forgetLength(response)
	}
}

// keepOnlyErrorData makes a failed stream into the JSON of its error event, which is what an SDK reads an error from.
func (b *checkedBody) keepOnlyErrorData(response *http.Response) {
	b.keepOnlyHeld(response)
	b.held.Reset()
	b.held.WriteString(b.errorData)
	b.err = io.EOF
	forgetLength(response)
	response.Header.Del("Content-Encoding")
	response.Header.Set("Content-Type", "application/json")
}

func (b *checkedBody) Read(p []byte) (int, error) {
	for b.held.Len() == 0 {
		switch {
		case b.err != nil:
			return 0, b.err
		case b.pending != nil:
			b.take(<-b.pending)
			b.pending = nil
		case b.pieces != nil:
			b.take(b.pieces.next())
		default:
			return b.ReadCloser.Read(p)
		}
	}
	return b.held.Read(p)
}
