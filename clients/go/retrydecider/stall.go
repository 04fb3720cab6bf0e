package retrydecider

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"time"
)

// stallError ends an attempt that was silent for [Options.StallTimeout]. It is a [net.Error].
type stallError struct{ limit time.Duration }

func (e stallError) Error() string {
	return fmt.Sprintf("the request timed out: the provider sent nothing for %s", e.limit)
}
func (stallError) Timeout() bool   { return true }
func (stallError) Temporary() bool { return true }

// sendWithStallTimeout sends a request, and fails it or its body after a silence of limit.
func sendWithStallTimeout(send sendFunc, request *http.Request, limit time.Duration) (*http.Response, error) {
	ctx, cancel := context.WithCancelCause(request.Context())
	body := &stallBody{ctx: ctx, cancel: cancel, limit: limit}
	body.timer = time.AfterFunc(limit, func() { cancel(stallError{limit}) })
	response, err := send(request.WithContext(ctx))
	body.timer.Stop()
	if err != nil {
		defer cancel(nil)
		return nil, body.explain(err)
	}
	// An upgraded connection may be silent for as long as it likes, and its body must stay writable.
	if response.StatusCode != http.StatusSwitchingProtocols {
		body.ReadCloser, response.Body = response.Body, body
	}
	return response, nil
}

// stallBody runs its timer only during a Read, so that a slow reader is no stall.
type stallBody struct {
	io.ReadCloser
	ctx    context.Context
	cancel context.CancelCauseFunc
	timer  *time.Timer
	limit  time.Duration
}

func (b *stallBody) Read(p []byte) (int, error) {
	b.timer.Reset(b.limit)
	n, err := b.ReadCloser.Read(p)
	b.timer.Stop()
	return n, b.explain(err)
}

func (b *stallBody) Close() error {
	defer b.cancel(nil)
	return b.ReadCloser.Close()
}

// explain replaces the error that a stall caused, which may only say "context canceled".
func (b *stallBody) explain(err error) error {
	stall := stallError{b.limit}
	if err != nil && context.Cause(b.ctx) == error(stall) { //nolint:errorlint // a cause is never wrapped
		return stall
	}
	return err
}
