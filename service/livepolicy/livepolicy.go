// Package livepolicy keeps a policy up to date with its file and its URL.
package livepolicy

import (
	"context"
	"errors"
	"log/slog"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/retry-decider/decider/decide"
	"github.com/retry-decider/decider/service/reload"
)

// Config says where the policy comes from. With no File and no URL it is the built-in one.
type Config struct {
	// File is the policy's path. Beside a URL, it is in force until the URL first gives a good policy.
	File string
	// URL is polled for the policy.
	URL string
	// Interval is the longest time between two polls of URL.
	Interval time.Duration
	// TokenFile holds a bearer token for URL. It is read before each poll.
	TokenFile string
}

// Status is the policy in force, and how the latest reload went.
type Status struct {
	Policy   *decide.Policy
	Warnings func() []string // of Policy, as of now
	Source   string          // safe to show
	LoadTime time.Time       // when this version came into force
	Err      error           // nil if the latest load of each source succeeded
	ErrTime  time.Time
}

type watcher struct {
	Config
	poller   *reload.Poller
	log      *slog.Logger
	onStatus func(Status)

	mu        sync.Mutex
	file, url source
	status    Status
}

// source is what has come from one place.
type source struct {
	name   string
	policy *decide.Policy // the last good one
	err    error          // of the latest load
	report func(error)    // logs and counts a reload
}

// Watch passes the first status to onStatus, or returns why there is no policy to start
// on. It then passes on each new status, one at a time, until ctx ends.
func Watch(ctx context.Context, config Config, poller *reload.Poller, log *slog.Logger, onStatus func(Status)) error {
	w := &watcher{Config: config, poller: poller, log: log, onStatus: onStatus}
	w.file.report = poller.Reporter("policy_file")
	w.url.report = poller.Reporter("policy_url")
	if w.File != "" {
		err := poller.Files(ctx, []string{w.File},
			func(contents [][]byte) error { return w.load(&w.file, w.File, contents[0]) },
			func(err error) { w.reloaded(&w.file, err) })
		if err != nil {
			return err
		}
	}
	if w.URL != "" {
		if err := w.watchURL(ctx); err != nil {
			return err
		}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.publish()
	return nil
}

func (w *watcher) watchURL(ctx context.Context) error {
	remote, err := newRemote(w.URL, w.TokenFile)
	if err != nil {
		return err
	}
	load := func(data []byte) error { return w.load(&w.url, remote.name, data) }
	if _, err := remote.poll(ctx, true, load); err != nil {
		if w.File == "" {
			return err
		}
		// Whatever running replicas survive, such as a maintenance page, a new one must start in.
		w.reloaded(&w.url, err)
	}
	// Replicas that start together drift apart.
	interval := w.Interval - rand.N(w.Interval/10+1)
	w.poller.Every(ctx, interval, func(forced bool) {
		news, err := remote.poll(ctx, forced, load)
		if news && ctx.Err() == nil {
			w.reloaded(&w.url, err)
		}
	})
	return nil
}

func (w *watcher) load(into *source, name string, data []byte) error {
	p, err := decide.Load(name, data)
	if err != nil {
		return err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	into.name, into.policy = name, p
	return nil
}

func (w *watcher) reloaded(from *source, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	from.err = err
	if err != nil {
		w.status.ErrTime = time.Now()
	}
	from.report(err)
	w.publish()
}

// publish puts the best policy in force. The caller holds the lock.
func (w *watcher) publish() {
	best := w.url
	if best.policy == nil {
		best = w.file
	}
	if best.policy == nil {
		best = source{name: "builtin", policy: decide.Builtin()}
	}
	s := &w.status
	first := s.Policy == nil
	isNew := first || s.Policy.Version() != best.policy.Version() || s.Source != best.name
	if isNew {
		s.LoadTime = time.Now()
	}
	if s.Policy != best.policy {
		s.Warnings = (&warnings{file: best.policy.File()}).list
	}
	s.Policy, s.Source, s.Err = best.policy, best.name, errors.Join(w.url.err, w.file.err)
	w.onStatus(*s)
	if !isNew {
		return
	}
	w.log.Info("policy in force", "source", s.Source, "version", s.Policy.Version())
	if first {
		w.logWarnings(*s)
	} else {
		go w.logWarnings(*s) // linting a large policy takes long enough to hold up the next reload
	}
}

func (w *watcher) logWarnings(s Status) {
	for _, warning := range s.Warnings() {
		w.log.Warn("policy warning", "version", s.Policy.Version(), "warning", warning)
	}
}
