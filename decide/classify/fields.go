package classify

import (
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/retry-decider/decider/decide/classify/internal/wait"
)

// maxDepth bounds how far the reader follows objects, arrays and JSON inside
// strings. Each level passes over its text once, so time stays linear.
const maxDepth = 16

// place is where in a document a value stands.
type place struct {
	key     string
	field   *field // nil unless a provider's file names this path, or one below it
	role    role
	depth   int
	inError bool // outside an error, only the outermost fields can describe one
}

func (r *reader) topOfDocument(depth int, inError bool) place {
	return place{field: &r.book.providers.body, depth: depth, inError: inError}
}

// document reads the object or array that starts text, and returns what follows it.
// The value may be cut short or malformed.
func (r *reader) document(text string, at place) (rest string) {
	first := gjson.Get(text, "..0").Raw // gjson's path for the first of several values
	if first == "" {
		return ""
	}
	r.members(first, at)
	return text[len(first):]
}

func (r *reader) members(text string, at place) {
	at.depth++
	end := 1
	gjson.Parse(text).ForEach(func(key, member gjson.Result) bool {
		inner := at
		if key.Type == gjson.String {
			inner.key, inner.role, inner.field = key.Str, roleOf(key.Str), at.field.child(key.Str)
		}
		if inner.role == errorRole && isExceptionKey(key.Str) {
			r.code(key.Str, place{field: at.field.child(exceptionKey)})
		}
		r.value(&member, inner)
		end = min(member.Index+len(member.Raw), len(text))
		return true
	})
	// gjson drops a string that is cut short, which is most often the message.
	if key, value, found := strings.Cut(text[end:], ":"); found {
		at.role = roleOf(strings.Trim(key, "\", \t\r\n"))
		if at.role == errorRole || at.role == messageRole || at.role == causeRole {
			at.field = nil
			r.scalar(gjson.Parse(value+`"`).Str, at)
		}
	}
}

func (r *reader) value(v *gjson.Result, at place) {
	r.showFactIf(answerShape, at.role == answersRole || at.role == outputRole)
	layer := r.layer
	if at.role == causeRole {
		r.layer++
	}
	switch {
	case at.depth > maxDepth:
	case at.role == outputRole:
		r.output(v, at)
	case v.Type == gjson.String:
		r.scalar(v.Str, at)
	case v.Type == gjson.JSON && at.role != ignoredRole:
		r.showFactIf(errorInSuccess, at.role == errorRole && len(v.Raw) > len("{}") && r.succeeded())
		at.inError = at.inError || at.role == errorRole || at.role == statusRole
		r.members(v.Raw, at)
	case v.Type != gjson.JSON && v.Type != gjson.Null:
		r.scalar(v.Raw, at)
	}
	r.layer = layer
}

func (r *reader) scalar(text string, at place) {
	isOwn := at.inError || at.depth <= 1 // it describes the error, and not a part of an answer
	switch {
	case text == "":
		return
	case at.role == codeRole && isOwn:
		r.code(text, at)
		return
	case at.field != nil:
		r.noteField(at.field, text)
	}
	switch {
	case at.role == finishRole:
		r.finishReason(text)
	case at.role == errorRole && text != "false" && text != "0":
		r.showFactIf(errorInSuccess, r.succeeded())
		r.text(text, at.depth)
	case at.key == "response": // Ollama's answer; elsewhere an object
		r.showFact(hasOutput)
	case !isOwn:
	case (at.role == messageRole || at.role == causeRole) && text != r.previous:
		r.previous, r.hasMessage = text, true
		r.text(text, at.depth)
	case at.role == limitRole:
		r.markedNumber(limitMarker, text)
	case at.role == retryRole:
		r.noteAdvice(text)
	case at.role == secondsRole:
		r.noteWait(inField, "a field of the body", wait.Value(text, time.Second, r.clock))
	case at.role == millisRole:
		r.noteWait(inField, "a field of the body", wait.Value(text, time.Millisecond, r.clock))
	case at.role == resetRole:
		r.noteWait(inResetField, "a reset time in the body", wait.Reset(text, r.clock))
	}
}

// code reads a value that names the error or gives its status.
func (r *reader) code(text string, at place) {
	if at.key == "__type" { // AWS may put a namespace first
		text = text[strings.LastIndexByte(text, '#')+1:]
	}
	if at.field != nil && r.noteField(at.field, text) {
		return
	}
	digits, isLabel := strings.CutPrefix(text, "HTTP_")
	number, rest := wholeNumber(digits)
	switch {
	case isLabel && len(digits) == len("502") && rest == "":
		r.labelStatus = uint32(number)
	case rest == "":
		r.noteStatus(number)
	case text == "error", text == "failed":
		r.showFactIf(errorInSuccess, r.succeeded())
	case at.key == "reason" && at.inError && r.succeeded() && !r.shows(errorInSuccess):
		r.finishReason(text) // why a response is incomplete
	case at.key == "blockReason", at.key == "status":
		r.scanCode(at.key, text)
	default:
		r.scanCode("", text)
	}
}

// scanCode finds the clues in a code. There a name such as ThrottlingException is no wrapper's.
func (r *reader) scanCode(label, text string) {
	layer := r.layer
	r.inCode = true
	r.scan(label, text)
	r.inCode, r.layer = false, layer
}

// output notes whether the model wrote anything, without reading what.
func (r *reader) output(v *gjson.Result, at place) {
	if v.Type != gjson.JSON {
		r.showFactIf(hasOutput, strings.TrimSpace(v.Str) != "")
		return
	}
	if at.depth >= maxDepth {
		return
	}
	v.ForEach(func(key, member gjson.Result) bool {
		switch role := roleOf(key.Str); {
		case role == finishRole && at.key == "delta" && member.Str != "": // the end of a stream
			r.finishReason(member.Str)
		case role == finishRole, role == ignoredRole:
		case key.Str != "type" && key.Str != "role" && key.Str != "id" && key.Str != "status":
			r.output(&member, place{depth: at.depth + 1})
		}
		return true
	})
}
