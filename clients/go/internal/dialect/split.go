package dialect

import (
	"bytes"
	"strings"
)

// event is one event of a stream, or a whole JSON answer.
type event struct {
	name string // of an SSE event
	data string
	end  int // the offset in the body of the byte after it
}

// A splitter finds the events in a body that arrives in pieces.
type splitter interface {
	// split returns the events that the piece completes. It reports false if the body is not in its format.
	split(piece []byte) (events []event, ok bool)
	// unfinished returns the event that the body stops in, which may have no data.
	unfinished() event
}

// sseSplitter follows the HTML standard's rules for an event stream. Libraries for it read from an io.Reader, and
// do not say where an event ends.
type sseSplitter struct {
	offset  int
	line    []byte
	afterCR bool // an LF that comes next belongs to the last line
	name    string
	data    []string
}

func (s *sseSplitter) split(piece []byte) ([]event, bool) {
	var events []event
	for _, b := range piece {
		s.offset++
		endsCRLF := s.afterCR && b == '\n'
		s.afterCR = b == '\r'
		switch {
		case endsCRLF:
		case b != '\r' && b != '\n':
			s.line = append(s.line, b)
		case len(s.line) > 0:
			s.readLine()
		default:
			events = append(events, s.takeEvent())
		}
	}
	return events, true
}

func (s *sseSplitter) unfinished() event {
	s.readLine()
	return s.takeEvent()
}

func (s *sseSplitter) readLine() {
	field, value, _ := bytes.Cut(s.line, []byte(":"))
	switch string(field) {
	case "event":
		s.name = string(bytes.TrimSpace(value))
	case "data":
		s.data = append(s.data, string(bytes.TrimSpace(value)))
	}
	s.line = s.line[:0]
}

func (s *sseSplitter) takeEvent() event {
	taken := event{name: s.name, data: strings.Join(s.data, "\n"), end: s.offset}
	s.name, s.data = "", nil
	return taken
}

// jsonSplitter finds JSON objects that stand alone, one to a line, or in an array.
type jsonSplitter struct {
	offset   int
	text     []byte // of the current object
	depth    int
	inString bool
	escaped  bool
}

func (s *jsonSplitter) split(piece []byte) ([]event, bool) {
	var events []event
	for _, b := range piece {
		s.offset++
		if s.depth == 0 && b != '{' {
			if strings.IndexByte(blanks+"[,", b) < 0 {
				return events, false
			}
			continue
		}
		s.text = append(s.text, b)
		s.track(b)
		if s.depth == 0 {
			events = append(events, event{data: string(s.text), end: s.offset})
			s.text = s.text[:0]
		}
	}
	return events, true
}

// track follows the strings and the braces of an object.
func (s *jsonSplitter) track(b byte) {
	switch {
	case s.escaped:
		s.escaped = false
	case b == '"':
		s.inString = !s.inString
	case s.inString:
		s.escaped = b == '\\'
	case b == '{':
		s.depth++
	case b == '}':
		s.depth--
	}
}

func (s *jsonSplitter) unfinished() event { return event{} }
