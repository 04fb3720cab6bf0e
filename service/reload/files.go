package reload

import (
	"context"
	"os"
	"slices"
	"time"
)

const (
	fileInterval = 100 * time.Millisecond
	// settleTime is how long a file must stay the same before it is loaded. Half a
	// YAML file is often valid, so a file must not be loaded while it is written.
	settleTime = 400 * time.Millisecond
	// maxUnsettled is how long a run of quick renames can keep all of its files out.
	maxUnsettled = 800 * time.Millisecond
	// A file that a writer has open is waited for, but not for ever, since some
	// programs never close the files that they write.
	maxWriterPause        = 30 * time.Second
	maxWriterPauseAtStart = time.Second
)

// Files passes the contents of paths to load, and returns any error. Then, until
// ctx ends, it does the same after each finished change and each forced poll, and
// tells reloaded how that went. A file may have at most 1 MiB.
func (p *Poller) Files(ctx context.Context, paths []string, load func([][]byte) error, reloaded func(error)) error {
	if slices.ContainsFunc(paths, readsOnce) {
		return read(paths).passTo(load)
	}
	w := newWatch(paths)
	if err := w.loaded.passTo(load); err != nil {
		return err
	}
	p.Every(ctx, fileInterval, func(forced bool) {
		if next := w.poll(time.Now(), forced); next != nil {
			reloaded(next.passTo(load))
		}
	})
	return nil
}

// readsOnce reports whether path is a pipe, as the shell's <(...) gives, or the like.
func readsOnce(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular()
}

// watch tells when a change to some files is finished.
type watch struct {
	paths  []string
	loaded *snapshot // the last one passed on, whether or not it was valid
	latest *snapshot
	since  time.Time // when the files last changed
	forced bool      // load latest once it settles, even if it equals loaded

	// alwaysOpen is set while the loaded files look open for writing. That then says
	// nothing of a change: a program keeps them open, or they are on a network volume.
	alwaysOpen bool

	// earlier is a change that waits to be loaded. Its files are kept open, to see
	// whether they are written to even after others have taken their paths.
	earlier      *openFiles
	earlierSince time.Time
}

func newWatch(paths []string) *watch {
	deadline := time.Now().Add(maxWriterPauseAtStart)
	for findWriters(paths) == someWriter && time.Now().Before(deadline) {
		time.Sleep(fileInterval)
	}
	first := read(paths)
	return &watch{paths: paths, loaded: first, latest: first, alwaysOpen: findWriters(paths) == someWriter}
}

// poll reads the files, and returns what to load, or nil.
func (w *watch) poll(now time.Time, forced bool) *snapshot {
	current := read(w.paths)
	if !current.untouchedSince(w.latest) {
		w.since = now
	}
	w.latest = current
	w.forced = w.forced || forced

	if current.sameContents(w.loaded) && !w.forced {
		w.dropEarlier()
		w.loaded = current
		w.alwaysOpen = w.alwaysOpen && findWriters(w.paths) == someWriter
		return nil
	}
	if w.isFinished(now.Sub(w.since)) {
		w.dropEarlier()
		w.loaded, w.forced = current, false
		w.alwaysOpen = findWriters(w.paths) == someWriter
		return current
	}
	return w.pollEarlier(now)
}

// isFinished reports whether latest, which has stayed the same for quiet, is whole.
func (w *watch) isFinished(quiet time.Duration) bool {
	switch findWriters(w.paths) {
	case someWriter:
		if !w.alwaysOpen {
			return quiet >= maxWriterPause
		}
	case noWriter:
		// The writer may have finished only after latest was read.
		if !read(w.paths).untouchedSince(w.latest) {
			return false
		}
		// A new file that its writer has closed needs no wait, if someone says that it is ready.
		if w.forced && w.latest.replaces(w.loaded) {
			return true
		}
	}
	return quiet >= settleTime
}

// pollEarlier returns an earlier change that has proved whole, or nil.
func (w *watch) pollEarlier(now time.Time) *snapshot {
	if w.earlier == nil {
		w.earlier, w.earlierSince = keepOpen(w.paths), now
		return nil
	}
	if now.Sub(w.earlierSince) < maxUnsettled {
		return nil
	}
	defer w.dropEarlier()
	if !w.latest.replaces(w.earlier.first) || !w.earlier.isFinished() {
		return nil
	}
	w.loaded = w.earlier.first
	return w.loaded
}

func (w *watch) dropEarlier() {
	if w.earlier != nil {
		w.earlier.close()
		w.earlier = nil
	}
}
