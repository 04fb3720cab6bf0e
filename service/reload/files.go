// Package reload keeps the policy and other files up to date while the service runs.
// The first load must succeed. After it, the last good content stays in force.
//
// It polls by path and uses no file events, which editors, ConfigMap swaps and
// network volumes each lose in their own way. SIGHUP makes every poll happen at once.
package reload

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/retry-decider/decider/decide/policy"
	"github.com/retry-decider/decider/service/policyfile"
)

// A change is loaded once it has been read this many times in a row, so that a
// file is not taken while it is being written: 0.4 to 0.6 s after the last write.
const (
	fileInterval = 200 * time.Millisecond
	equalReads   = 3
)

// Files passes the contents of paths to load, and returns any error. Then, until
// ctx ends, it does the same after each change, and tells reloaded how that went.
func Files(ctx context.Context, paths []string, load func(contents [][]byte) error, reloaded func(error)) error {
	taken := read(paths)
	if err := taken.passTo(load); err != nil {
		return err
	}
	if slices.ContainsFunc(paths, readsOnce) {
		return nil
	}
	seen, times := taken, 0
	poll(ctx, fileInterval, func(forced bool) {
		now := read(paths)
		// A file that another replaces while it waits hands on its count. Otherwise a
		// run of quick renames would keep all of them out until it ended.
		if !now.equal(seen) && (seen.equal(taken) || !now.replaces(seen)) {
			times = 0
		}
		seen = now
		if times++; forced || times >= equalReads && !seen.equal(taken) {
			taken = seen
			reloaded(taken.passTo(load))
		}
	})
	return nil
}

// readsOnce reports whether path is a pipe, as the shell's <(...) gives, or the like.
func readsOnce(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular()
}

// poll starts calling check at each interval and on SIGHUP, until ctx ends.
func poll(ctx context.Context, interval time.Duration, check func(forced bool)) {
	hangup := make(chan os.Signal, 1)
	signal.Notify(hangup, syscall.SIGHUP)
	go func() {
		defer signal.Stop(hangup)
		for {
			select {
			case <-time.After(interval):
				check(false)
			case <-hangup:
				check(true)
			case <-ctx.Done():
				return
			}
		}
	}()
}

// reading is the contents of some files, or why one could not be read.
type reading struct {
	contents [][]byte
	first    os.FileInfo // of the first path, if all were read
	err      error
}

func read(paths []string) (r reading) {
	for _, path := range paths {
		data, err := readFile(path)
		if err != nil {
			return reading{err: err}
		}
		r.contents = append(r.contents, data)
	}
	r.first, _ = os.Stat(paths[0])
	return r
}

func readFile(path string) ([]byte, error) {
	data, err := policyfile.Read(path)
	if len(data) > policy.MaxBytes {
		return nil, fmt.Errorf("%s is larger than the limit of 1 MiB", path)
	}
	return data, err
}

func (r reading) equal(other reading) bool {
	return slices.EqualFunc(r.contents, other.contents, bytes.Equal) && fmt.Sprint(r.err) == fmt.Sprint(other.err)
}

// replaces reports whether r is of a new file at the same path.
func (r reading) replaces(earlier reading) bool {
	return r.first != nil && earlier.first != nil && !os.SameFile(r.first, earlier.first)
}

func (r reading) passTo(load func([][]byte) error) error {
	if r.err != nil {
		return r.err
	}
	return load(r.contents)
}
