package daemon

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/retry-decider/decider/service"
)

// UntilSignal ends ctx on SIGTERM, or on Ctrl-C with the cause [service.ErrInterrupted].
// Further signals do not cut the drain short, since wrappers such as timeout deliver each one twice.
func UntilSignal(ctx context.Context) context.Context {
	// A closed log pipe must not stop the process.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		received := <-signals
		if received == os.Interrupt {
			cancel(service.ErrInterrupted)
		} else {
			cancel(nil)
		}
	}()
	return ctx
}

// Hangups returns a channel that receives SIGHUP, which then no longer stops the process.
func Hangups() <-chan os.Signal {
	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP)
	return hangups
}
