// Package reload loads files again when they change. The first load must succeed.
// After it, the last good content stays in force.
//
// It polls by path and uses no file events, which editors, ConfigMap swaps and
// network volumes each lose in their own way.
package reload

import (
	"context"
	"log/slog"
	"os"
	"strings"
	"sync"
	"time"
)

// Poller runs the polls of one process. It is safe for concurrent use.
type Poller struct {
	log   *slog.Logger
	count func(subject string) func(error)

	mu    sync.Mutex
	polls []chan struct{} // each wakes one poll
}

// NewPoller returns a Poller that logs each reload and passes its outcome to
// count(subject). The Reloads method of the metrics fits count.
func NewPoller(log *slog.Logger, count func(subject string) func(error)) *Poller {
	return &Poller{log: log, count: count}
}

// Reporter returns a function that logs and counts each reload of subject.
func (p *Poller) Reporter(subject string) func(error) {
	count := p.count(subject)
	return func(err error) {
		count(err)
		if err != nil {
			p.log.Error("reload failed; the last good version stays in force", "subject", subject, "error", Brief(err))
		} else {
			p.log.Info("reloaded", "subject", subject)
		}
	}
}

// ForceOn forces every poll on each of signals, until ctx ends. A command passes
// the channel on which it receives SIGHUP. It returns at once.
func (p *Poller) ForceOn(ctx context.Context, signals <-chan os.Signal) {
	go func() {
		for {
			select {
			case <-signals:
				p.force()
			case <-ctx.Done():
				return
			}
		}
	}()
}

func (p *Poller) force() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, wake := range p.polls {
		select {
		case wake <- struct{}{}:
		default: // it is already due
		}
	}
}

// Every calls check at each interval, and when polls are forced, until ctx ends.
// It returns at once.
func (p *Poller) Every(ctx context.Context, interval time.Duration, check func(forced bool)) {
	wake := make(chan struct{}, 1)
	p.mu.Lock()
	p.polls = append(p.polls, wake)
	p.mu.Unlock()
	go func() {
		for {
			select {
			case <-time.After(interval):
				check(false)
			case <-wake:
				check(true)
			case <-ctx.Done():
				return
			}
		}
	}()
}

// Brief shortens the error of a load, which may list thousands of problems, for a
// log line or a reply.
func Brief(err error) string {
	const maxBytes = 4000
	text := err.Error()
	if len(text) > maxBytes {
		text = text[:maxBytes] + "..."
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}
