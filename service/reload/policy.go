package reload

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/retry-decider/decider/decide"
)

// Config says where the policy comes from. With no File and no URL it is the built-in one.
type Config struct {
	// File is the policy's path. Beside a URL, it is in force until the URL first answers.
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
	Warnings func() []string // of Policy, worked out once
	Source   string          // safe to show
	LoadTime time.Time       // when this version came into force
	Err      error           // nil if the latest load of each source succeeded
	ErrTime  time.Time
}

// Watcher keeps a policy up to date. Set its exported fields, then call Start.
type Watcher struct {
	Config
	Log *slog.Logger
	// Publish gets each new status, one at a time.
	Publish func(Status)
	// FileReloaded and URLReloaded are told the outcome of each reload.
	FileReloaded, URLReloaded func(error)

	mu        sync.Mutex
	file, url source
	status    Status
}

// source is what has come from one place.
type source struct {
	name   string
	policy *decide.Policy // the last good one
	err    error          // of the latest load
}

// Start publishes the first status, or returns why there is no policy to start on.
// It then follows changes in the background until ctx ends.
func (w *Watcher) Start(ctx context.Context) error {
	if w.File != "" {
		err := Files(ctx, []string{w.File},
			func(contents [][]byte) error { return w.load(&w.file, w.File, contents[0]) },
			func(err error) { w.reloaded(&w.file, err, w.FileReloaded) })
		if err != nil {
			return err
		}
	}
	if w.URL != "" {
		if err := w.startURL(ctx); err != nil {
			return err
		}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.publish()
	return nil
}

func (w *Watcher) startURL(ctx context.Context) error {
	remote, err := newRemote(w.URL, w.TokenFile)
	if err != nil {
		return err
	}
	load := func(data []byte) error { return w.load(&w.url, remote.name, data) }
	if _, err := remote.poll(ctx, true, load); err != nil {
		if w.File == "" || !errors.Is(err, errDown) {
			return err
		}
		w.reloaded(&w.url, err, w.URLReloaded)
	}
	// Replicas that start together drift apart.
	poll(ctx, w.Interval-rand.N(w.Interval/10+1), func(forced bool) {
		if news, err := remote.poll(ctx, forced, load); news && ctx.Err() == nil {
			w.reloaded(&w.url, err, w.URLReloaded)
		}
	})
	return nil
}

func (w *Watcher) load(into *source, name string, data []byte) error {
	p, err := decide.Load(name, data)
	if err != nil {
		return err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	into.name, into.policy = name, p
	return nil
}

func (w *Watcher) reloaded(from *source, err error, tell func(error)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if from.err = err; err != nil {
		w.status.ErrTime = time.Now()
	}
	tell(err)
	w.publish()
}

// publish puts the best policy in force. The caller holds the lock.
func (w *Watcher) publish() {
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
		s.Warnings = sync.OnceValue(func() []string { return warnings(best.policy) })
	}
	s.Policy, s.Source, s.Err = best.policy, best.name, errors.Join(w.url.err, w.file.err)
	w.Publish(*s)
	if !isNew {
		return
	}
	w.Log.Info("policy in force", "source", s.Source, "version", s.Policy.Version())
	if first {
		w.logWarnings(*s)
	} else {
		go w.logWarnings(*s) // a large policy's take long enough to hold up the next reload
	}
}

func (w *Watcher) logWarnings(s Status) {
	for _, warning := range s.Warnings() {
		w.Log.Warn("policy warning", "version", s.Policy.Version(), "warning", warning)
	}
}

// warnings lists no more than suits a log or a reply.
func warnings(p *decide.Policy) (texts []string) {
	const most = 100
	all := p.Warnings()
	for _, warning := range all[:min(len(all), most)] {
		texts = append(texts, warning.String())
	}
	if len(all) > most {
		texts = append(texts, fmt.Sprintf("and %d more; decider check lists them all", len(all)-most))
	}
	return texts
}
