package reload

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"
)

// watched is a file and its watch, on a clock that moves only with each poll.
type watched struct {
	*watch
	t      *testing.T
	path   string
	now    time.Time
	passed []string // the contents that the watch has passed on
}

func newWatched(t *testing.T) *watched {
	w := &watched{t: t, path: filepath.Join(t.TempDir(), "file"), now: time.Now()}
	w.write("first")
	w.watch = newWatch([]string{w.path})
	t.Cleanup(w.dropEarlier)
	return w
}

func (w *watched) check(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

// write closes the file, so that only time can show whether more is to come.
func (w *watched) write(content string) {
	w.check(os.WriteFile(w.path, []byte(content), 0o600))
	w.check(os.Chtimes(w.path, w.now, w.now))
}

func (w *watched) step(forced bool) {
	w.now = w.now.Add(fileInterval)
	if next := w.poll(w.now, forced); next != nil {
		w.check(next.err)
		w.passed = append(w.passed, string(next.contents[0]))
	}
}

func (w *watched) wantAfterASecond(want ...string) {
	w.t.Helper()
	for range time.Second / fileInterval {
		w.step(false)
	}
	if !slices.Equal(w.passed, want) {
		w.t.Errorf("loaded %q, want %q", w.passed, want)
	}
}

func TestSavesThatRenameAwayAndWriteInPartsAreLoadedWhole(t *testing.T) {
	w := newWatched(t)
	for n := range 30 {
		w.check(os.Rename(w.path, w.path+strconv.Itoa(n)))
		w.write("half")
		w.step(false)
		w.write("whole")
	}
	w.wantAfterASecond("whole")
}

func TestPollsThatAllCatchTheSameHalfLoadNothing(t *testing.T) {
	w := newWatched(t)
	for range 30 {
		w.write("half")
		w.step(false)
		w.write("whole")
	}
	w.wantAfterASecond("whole")
}

func TestForcedPollWaitsForAWriteInPlace(t *testing.T) {
	w := newWatched(t)
	w.write("half")
	w.step(true)
	w.step(false)
	w.write("whole")
	w.wantAfterASecond("whole")
}

func TestForcedPollLoadsAnUnchangedFileAgain(t *testing.T) {
	w := newWatched(t)
	w.step(true)
	w.wantAfterASecond("first")
}

func TestFileThatItsWriterNeverClosesIsStillLoaded(t *testing.T) {
	w := newWatched(t)
	file, err := os.OpenFile(w.path, os.O_WRONLY, 0)
	w.check(err)
	defer file.Close()
	w.write("second")
	w.step(false)
	w.now = w.now.Add(maxWriterPause)
	w.wantAfterASecond("second")
	w.write("third") // the open file now says nothing of a change
	w.wantAfterASecond("second", "third")
}
