package logscan

import (
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"github.com/retry-decider/decider/cmd/decider/internal/textout"
)

// progress redraws one line on a terminal, and elsewhere adds a line now and then.
type progress struct {
	out        io.Writer
	terminal   bool
	drawn      bool // the terminal's current line is ours
	shown      time.Time
	totalBytes int64 // 0 if unknown
	readBytes  atomic.Int64
}

func newProgress(out io.Writer, totalBytes int64) *progress {
	return &progress{out: out, terminal: textout.IsTerminal(out), shown: time.Now(), totalBytes: totalBytes}
}

func (p *progress) show(lines int64) {
	interval := 5 * time.Second
	if p.terminal {
		interval = time.Second / 2
	}
	if time.Since(p.shown) < interval {
		return
	}
	text := "read " + textout.Count(lines, "line")
	if p.totalBytes > 0 {
		text += fmt.Sprintf(" (%d%%)", min(100, 100*p.readBytes.Load()/p.totalBytes))
	}
	if !p.terminal {
		text += "\n"
	}
	p.erase()
	fmt.Fprint(p.out, text)
	p.shown, p.drawn = time.Now(), p.terminal
}

func (p *progress) erase() {
	if p.drawn {
		fmt.Fprint(p.out, "\r\x1b[K")
	}
}

// countingReader adds the bytes that are read to count.
type countingReader struct {
	io.ReadCloser
	count *atomic.Int64
}

func (r countingReader) Read(p []byte) (int, error) {
	n, err := r.ReadCloser.Read(p)
	r.count.Add(int64(n))
	return n, err
}
