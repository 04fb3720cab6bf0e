package dialect

import (
	"bytes"
	"net/http"
	"slices"
	"strings"
)

// A Verdict tells a client what to do with a response. After any but Hold and Output it does not change.
type Verdict string

// The verdicts.
const (
	// Hold means that there is no output yet. Keep the response from the application, and read on.
	Hold Verdict = "hold"
	// Output means that the stream has begun. Hand on what was held, and feed each piece before handing it on.
	Output Verdict = "output"
	// Complete means that there is nothing more to check. Hand on everything.
	Complete Verdict = "complete"
	// Failed means a failure before output. Ask the decider, with [ResponseCheck.Body] as the body.
	Failed Verdict = "failed"
	// FailedAfterOutput means a failing finish reason after output. Hand on the body up to
	// [ResponseCheck.FailureEnd], and then raise an error: an SDK stops reading at the final event that follows.
	FailedAfterOutput Verdict = "failed_after_output"
	// Cut means that the body ended early. Ask the decider if nothing was handed on, and otherwise raise an error.
	Cut Verdict = "cut"
)

const (
	blanks        = " \t\r\n"
	byteOrderMark = "\uFEFF"
)

// sseStarts are the ways in which an SSE stream can begin.
var sseStarts = []string{":", "data:", "event:", "id:", "retry:"}

// ResponseCheck finds the failures in the body of a 2xx response. It is given the decompressed body in pieces, and
// its verdict does not depend on where they are split.
type ResponseCheck struct {
	verdict    Verdict
	body       string
	failureEnd int

	status         int
	mediaType      string
	maybePlainText bool // the media type promises neither JSON nor a stream
	isStream       bool
	holdLimit      int  // bytes
	wholeStream    bool // output does not end the hold

	size     int      // bytes fed so far
	start    []byte   // the first bytes that are not blank, until they show the format
	splitter splitter // nil until the format is known
	lastEnd  int      // where the latest event ended

	knownDialect bool // an event has shown that a final event must come
	sawOutput    bool
	choices      choices
}

// NewResponseCheck starts the check of a response with a 2xx status. If there is nothing to check, as for a call
// that is no inference call or for audio, its verdict is Complete from the start.
func NewResponseCheck(request RequestInfo, status int, contentType string) *ResponseCheck {
	mediaType, _, _ := strings.Cut(strings.ToLower(contentType), ";")
	mediaType = strings.TrimSpace(mediaType)
	c := &ResponseCheck{
		verdict: Hold, status: status, mediaType: mediaType, holdLimit: MaxHeldBytes, choices: choices{},
	}
	c.isStream = mediaType == SSEType || mediaType == BinaryStreamType || slices.Contains(JSONStreamTypes, mediaType)
	if mediaType == BinaryStreamType {
		c.splitter = &frameSplitter{}
	}

	isJSON := strings.HasSuffix(mediaType, "json")
	c.maybePlainText = !c.isStream && (mediaType == "" || strings.HasPrefix(mediaType, "text/"))
	checkable := c.isStream || isJSON || (c.maybePlainText && !request.Transcription)
	if !request.Inference || !checkable {
		c.verdict = Complete
	}
	return c
}

// HoldWholeStream makes the verdict stay Hold until the stream ends or passes limit bytes. A failure, a cut or a
// malformed event anywhere in that part then counts as before output. Call it before Feed.
func (c *ResponseCheck) HoldWholeStream(limit int) {
	c.wholeStream, c.holdLimit = true, limit
}

// Verdict returns the verdict so far.
func (c *ResponseCheck) Verdict() Verdict { return c.verdict }

// Body returns the answer, or the event's data, that showed a failure. It is empty for a blank response.
func (c *ResponseCheck) Body() string { return c.body }

// FailureEnd returns the offset in the body at which the event that showed a failure ends.
func (c *ResponseCheck) FailureEnd() int { return c.failureEnd }

// IsStream reports whether the body is a stream, as far as is known. A client holds a stream for at most MaxHeldMs.
// It holds a whole answer until it is there, since gateways send blanks for minutes while the model works.
func (c *ResponseCheck) IsStream() bool { return c.isStream }

// Release tells the check that the client has handed on what it held, because the time was up.
func (c *ResponseCheck) Release() Verdict {
	if c.verdict == Hold {
		c.verdict = Output
	}
	return c.verdict
}

// Feed takes the next piece of the body.
func (c *ResponseCheck) Feed(piece []byte) Verdict {
	if c.settled() {
		return c.verdict
	}
	c.size += len(piece)
	if c.splitter == nil {
		piece = c.detectFormat(piece)
	}
	if c.splitter != nil {
		c.readEvents(piece)
	}
	c.releaseIfPast(c.size)
	if !c.settled() && c.size-c.lastEnd > MaxEventBytes {
		c.verdict = Complete
	}
	return c.verdict
}

// End takes the clean end of the body. If the connection breaks instead, the client has that error to report.
func (c *ResponseCheck) End() Verdict {
	if !c.settled() && c.splitter != nil {
		// A last event that lacks its blank line still counts, if its data is whole.
		last := c.splitter.unfinished()
		_, wellFormed := last.parse()
		if wellFormed {
			c.readEvent(last)
		}
	}
	if c.settled() {
		return c.verdict
	}
	isBlank := c.size == 0 || (c.splitter == nil && len(c.start) == 0)
	switch {
	case isBlank && c.status != http.StatusOK: // A 202 or a 204 need not have a body.
		c.verdict = Complete
	case isBlank && c.verdict == Hold:
		c.verdict = Failed
	case c.choices.allFinished():
		c.verdict = Complete
	case !c.knownDialect && (c.sawOutput || c.maybePlainText): // Nothing says how this body should end.
		c.verdict = Complete
	default:
		c.verdict = Cut
	}
	return c.verdict
}

func (c *ResponseCheck) settled() bool { return c.verdict != Hold && c.verdict != Output }

func (c *ResponseCheck) releaseIfPast(offset int) {
	if c.isStream && offset > c.holdLimit {
		c.Release()
	}
}

// detectFormat chooses the splitter by the first bytes, since gateways mislabel both streams and whole answers.
// It returns the bytes for the splitter.
func (c *ResponseCheck) detectFormat(piece []byte) []byte {
	c.start = bytes.TrimLeft(append(c.start, piece...), blanks+byteOrderMark)
	start := string(c.start[:min(len(c.start), len("event:"))])
	startsWith := func(prefix string) bool { return strings.HasPrefix(start, prefix) }
	mayGrowInto := func(prefix string) bool { return strings.HasPrefix(prefix, start) }

	skipped := c.size - len(c.start)
	c.releaseIfPast(skipped)
	switch {
	case startsWith("{") || startsWith("["):
		c.splitter = &jsonSplitter{offset: skipped}
		c.isStream = slices.Contains(JSONStreamTypes, c.mediaType)
	case slices.ContainsFunc(sseStarts, startsWith):
		c.splitter = &sseSplitter{offset: skipped}
		c.isStream = true
	case mayGrowInto(byteOrderMark) || slices.ContainsFunc(sseStarts, mayGrowInto):
		return nil
	default:
		c.verdict = Complete
	}
	piece, c.start = c.start, nil
	return piece
}

func (c *ResponseCheck) readEvents(piece []byte) {
	events, ok := c.splitter.split(piece)
	for _, e := range events {
		c.lastEnd = e.end
		c.releaseIfPast(e.end)
		if c.isStream {
			c.readEvent(e)
		} else {
			c.readAnswer(e)
		}
		if c.settled() {
			return
		}
	}
	if !ok {
		c.verdict = Complete
	}
}

// readAnswer judges a whole answer, or the first element of an array.
func (c *ResponseCheck) readAnswer(e event) {
	if len(e.data) > MaxSearchedBytes || c.verdict != Hold {
		c.verdict = Complete
		return
	}
	fields, _ := e.parse()
	kind := kindOf(e, fields)
	if kind == errorEvent || kind == failedFinishEvent || fields.hasShape(EmptyAnswerShapes) {
		c.fail(Failed, e)
		return
	}
	c.verdict = Complete
}

func (c *ResponseCheck) readEvent(e event) {
	fields, wellFormed := e.parse()
	kind := kindOf(e, fields)
	held := c.verdict == Hold
	c.knownDialect = c.knownDialect || fields.hasShape(EventShapes)
	choiceFinished := c.choices.note(fields, kind)

	switch {
	case held && (kind == errorEvent || kind == failedFinishEvent):
		c.fail(Failed, e)
	case kind == failedFinishEvent:
		c.fail(FailedAfterOutput, e)
	case kind == errorEvent || kind == finalEvent:
		c.verdict = Complete
	case held && c.wholeStream && c.knownDialect && kind == outputEvent && !wellFormed:
		c.verdict = Cut
	case kind == outputEvent || choiceFinished:
		c.sawOutput = true
		if !c.wholeStream {
			c.Release()
		}
	}
}

func (c *ResponseCheck) fail(verdict Verdict, e event) {
	c.verdict, c.body, c.failureEnd = verdict, e.data, e.end
}
