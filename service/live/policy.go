package live

import (
	"context"
	"errors"
	"log/slog"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/retry-decider/decider/decide"
	"github.com/retry-decider/decider/decide/policy"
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
	Warnings func() policy.Problems // of Policy, worked out once
	Source   string                 // safe to show
	LoadTime time.Time              // when this version came into force
	Err      error                  // nil if the latest load of each source succeeded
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

	mu              sync.Mutex
	status          Status
	fileErr, urlErr error
	urlAnswered     bool
}

// Start publishes the first status, or returns why there is no policy to start on.
// It then follows changes in the background until ctx ends.
func (w *Watcher) Start(ctx context.Context) error {
	if w.File == "" && w.URL == "" {
		w.install(decide.Builtin(), "builtin", false)
		return nil
	}
	if w.File != "" {
		err := Files(ctx, []string{w.File},
			func(contents [][]byte) error { return w.load(w.File, contents[0], false) },
			func(err error) { w.record(&w.fileErr, err, w.FileReloaded) })
		if err != nil || w.URL == "" {
			return err
		}
	}
	return w.startURL(ctx)
}

func (w *Watcher) startURL(ctx context.Context) error {
	source, err := newRemote(w.URL, w.TokenFile)
	if err != nil {
		return err
	}
	load := func(data []byte) error { return w.load(source.name, data, true) }
	if _, err := source.poll(ctx, true, load); err != nil {
		if w.File == "" || !errors.Is(err, errDown) {
			return err
		}
		w.record(&w.urlErr, err, w.URLReloaded)
	}
	// Replicas that start together drift apart.
	poll(ctx, w.Interval-rand.N(w.Interval/10+1), func(forced bool) {
		if news, err := source.poll(ctx, forced, load); news && ctx.Err() == nil {
			w.record(&w.urlErr, err, w.URLReloaded)
		}
	})
	return nil
}

func (w *Watcher) load(source string, data []byte, fromURL bool) error {
	p, err := decide.Load(source, data)
	if err == nil {
		w.install(p, source, fromURL)
	}
	return err
}

func (w *Watcher) install(p *decide.Policy, source string, fromURL bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.urlAnswered && !fromURL {
		return
	}
	w.urlAnswered = fromURL
	s := &w.status
	isNew := s.Policy == nil || s.Policy.Version() != p.Version() || s.Source != source
	s.Policy, s.Source, s.Warnings = p, source, sync.OnceValue(p.Warnings)
	if isNew {
		s.LoadTime = time.Now()
	}
	w.Publish(*s)
	if isNew {
		w.Log.Info("policy in force", "source", source, "version", p.Version())
		for _, warning := range s.Warnings() {
			w.Log.Warn("policy warning", "warning", warning.String())
		}
	}
}

// record stores the outcome of one source's reload in slot, and passes it on.
func (w *Watcher) record(slot *error, err error, reloaded func(error)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	*slot = err
	if err != nil {
		w.status.ErrTime = time.Now()
	}
	w.status.Err = errors.Join(w.urlErr, w.fileErr)
	reloaded(err)
	w.Publish(w.status)
}
