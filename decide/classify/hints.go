package classify

import (
	"strings"
	"time"

	"github.com/retry-decider/decider/decide/classify/internal/wait"
)

// hint is a wait that the server named.
type hint struct {
	ms     uint32
	source string
}

// The places where a wait may stand, most trusted first.
const (
	inMillisHeader = iota
	inRequestField
	inRetryAfterHeader
	inField
	inResetField
	inProse
	inResetHeader
	waitPlaces
)

const (
	shortWaitMs = 2 * 60_000 // up to here a limit is a throttle, whatever its window
	hoursWaitMs = 60 * 60_000
	longestWait = 64 // bytes; no wait takes more to write
	proseSource = "the message"
)

// noteWait keeps the longest wait of each place. Several limits may be spent at
// once, and the order of headers must not matter.
func (r *reader) noteWait(place int, source string, d time.Duration) {
	ms := wait.Millis(d)
	if ms > r.waits[place].ms {
		r.waits[place] = hint{ms, source}
	}
}

// hint returns the most trusted wait, and notes its length among the facts.
func (r *reader) hint() hint {
	r.noteWait(inRequestField, "retry_after", wait.Value(r.failure.RetryAfter, time.Second, r.clock))
	// Google states one wait twice, and cuts the field down to whole seconds.
	field, prose := r.waits[inField].ms, r.waits[inProse].ms
	if field%1000 == 0 && prose/1000 == field/1000 && prose > field {
		r.waits[inField] = hint{}
	}
	for _, h := range r.waits {
		if h.ms > 0 {
			r.showFact(namedWait)
			r.showFactIf(shortWait, h.ms <= shortWaitMs)
			r.showFactIf(hoursWait, h.ms >= hoursWaitMs)
			return h
		}
	}
	return hint{}
}

// spanBefore returns the end of text from where a span such as 1分30秒 starts.
func spanBefore(text string) string {
	text = text[max(0, len(text)-longestWait):]
	return text[len(strings.TrimRight(text, "0123456789. 毫秒分钟小时天之后再请重尝试鐘時後請嘗試")):]
}

// waitInProse reads the span or the time that follows words such as "try again in".
func (r *reader) waitInProse(text string) {
	text = strings.TrimLeft(text[:min(len(text), longestWait)], ` :=~"'\`)
	if text == "" || !isDigit(text[0]) || r.waits[inProse].ms > 0 {
		return
	}
	d, _ := wait.Span(text)
	if d == 0 { // a point in time, or a number that stands alone, as in a quoted "Retry-After: 30"
		if end := strings.IndexAny(text, `"',;\`); end >= 0 {
			text = text[:end]
		}
		d = wait.Reset(strings.TrimRight(text, ".)"), r.clock)
	}
	r.noteWait(inProse, proseSource, d)
}

// clock is the server's time, which spares a wait from the skew between two clocks.
func (r *reader) clock() time.Time {
	if !r.dated {
		r.dated = true
		if at, ok := wait.Instant(r.header("date")); ok {
			r.now = at
		}
	}
	return r.now
}
