package classify

import (
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/retry-decider/decider/decide/classify/internal/wait"
	"github.com/retry-decider/decider/decide/internal/jsonbody"
)

// maxDepth bounds how far the reader follows objects, arrays and JSON inside
// strings. Each level passes over its text once, so time stays linear.
const maxDepth = 16

// role is what a JSON field means to the reader.
type role uint8

const (
	other       role = iota // its value means nothing, but fields below it may
	ignored                 // neither it nor anything below it is the error's own
	errorField              // holds an error, as text or as an object
	wording                 // text that describes the error
	code                    // names the error; read together with its key, as in "error_code 17"
	finish                  // why an answer ended
	answers                 // holds a list of answers
	output                  // what the model wrote
	verdict                 // whether the server thinks that a retry can work
	waitSeconds             // a wait in seconds, or with its own unit
	waitMillis
	resetTime
)

// roleOf ignores letter case, "_" and "-" in key.
func roleOf(key string) role {
	var buffer [24]byte
	name := buffer[:0]
	for i := 0; i < len(key) && len(name) < len(buffer); i++ {
		if key[i] != '_' && key[i] != '-' {
			name = append(name, key[i]|0x20)
		}
	}
	switch string(name) {
	case "error", "errors", "err", "lasterror", "errormessage", "errormsg", "errmsg", "exception", "detail", "fault":
		return errorField
	case "message", "msg", "statusmsg", "statusmessage", "details", "raw", "title", "cause", "body", "responsebody",
		"errordescription", "originalmessage", "innererror", "quotaid", "quotalimit", "statustext":
		return wording
	case "code", "type", "status", "reason", "errorcode", "errcode", "errortype", "statuscode", "httpcode", "httpstatus",
		"httpstatuscode", "limitsource", "quotavalue", "quotalimitvalue":
		return code
	case "finishreason", "stopreason", "donereason", "blockreason":
		return finish
	case "choices", "candidates", "usagemetadata": // Gemini may send the last alone
		return answers
	case "content", "text", "delta", "output", "outputtext", "completion", "generatedtext", "refusal", "toolcalls", "functioncall",
		"contentblock", "item", "part", "audio", "images":
		return output
	case "failedgeneration", "reasoning", "reasoningcontent", "links", "usage", "logprobs", "stack", "traceback",
		"format", "verbosity", "thinking", "signature", "thoughtsignature", "encryptedcontent":
		return ignored
	case "retryable":
		return verdict
	case "retrydelay", "retryafter", "retryafterseconds", "quotaresetdelay", "resetsinseconds", "resetseconds", "estimatedtime":
		return waitSeconds
	case "retryafterms":
		return waitMillis
	case "resetsat", "resetat", "quotaresettimestamp", "xratelimitreset":
		return resetTime
	}
	if jsonbody.IsEcho(key) {
		return ignored
	}
	if strings.HasSuffix(key, "Exception") { // Bedrock's stream events, such as throttlingException
		return errorField
	}
	return other
}

// place is where in a document a value stands.
type place struct {
	key     string
	role    role
	depth   int
	inError bool // outside an error, only the outermost fields can describe one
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
	end := 1
	gjson.Parse(text).ForEach(func(key, member gjson.Result) bool {
		inner := at
		if inner.depth++; key.Type == gjson.String {
			inner.key, inner.role = key.Str, roleOf(key.Str)
		}
		r.value(&member, inner)
		end = min(member.Index+len(member.Raw), len(text))
		return true
	})
	// gjson drops a string that is cut short, which is most often the message.
	if key, value, found := strings.Cut(text[end:], ":"); found {
		at.depth++
		if at.role = roleOf(strings.Trim(key, "\", \t\r\n")); at.role == errorField || at.role == wording {
			r.scalar(gjson.Parse(value+`"`).Str, at)
		}
	}
}

func (r *reader) value(v *gjson.Result, at place) {
	r.signs.addIf(answerShape, at.role == answers || at.role == output)
	switch {
	case at.role == ignored || at.depth > maxDepth:
	case at.role == output:
		r.output(v, at)
	case v.Type == gjson.JSON:
		r.signs.addIf(errorInSuccess, at.role == errorField && len(v.Raw) > len("{}") && r.succeeded())
		at.inError = at.inError || at.role == errorField || at.key == "base_resp" || at.key == "incomplete_details"
		r.members(v.Raw, at)
	case v.Type == gjson.String:
		r.scalar(v.Str, at)
	case v.Type != gjson.Null:
		r.scalar(v.Raw, at)
	}
}

func (r *reader) scalar(text string, at place) {
	switch {
	case text == "":
	case at.role == finish:
		r.signs.add(answerShape)
		r.labeled(at.key, text)
	case at.role == errorField && text != "false" && text != "0":
		r.signs.addIf(errorInSuccess, r.succeeded())
		r.text(text, at.depth)
	case at.key == "response": // Ollama's answer; elsewhere an object
		r.signs.add(hasOutput)
	case !at.inError && at.depth > 1:
	case at.role == wording && text != r.previous:
		r.previous = text
		r.text(text, at.depth)
	case at.role == code:
		r.code(at.key, text)
	case at.role == verdict:
		r.verdict(text)
	case at.role == waitSeconds:
		r.noteWait(inField, "a field of the body", wait.Value(text, time.Second, r.clock))
	case at.role == waitMillis:
		r.noteWait(inField, "a field of the body", wait.Value(text, time.Millisecond, r.clock))
	case at.role == resetTime:
		r.noteWait(inResetField, "a reset time in the body", wait.Reset(text, r.clock))
	}
}

func (r *reader) code(key, text string) {
	if key == "code" && text[0] >= 'A' && text[0] <= 'Z' {
		if rule := r.book.coarse[text]; rule != nil {
			r.coarse = rule
			return
		}
		if digits, ok := strings.CutPrefix(text, "HTTP_"); ok && len(digits) == 3 {
			status, _ := wholeNumber(digits)
			r.coarseStatus = uint32(status)
			return
		}
	}
	if !isDigit(text[0]) && key != "status" {
		key = "" // a name speaks for itself
	}
	r.labeled(key, text)
}

// output notes whether the model wrote anything, without reading what.
func (r *reader) output(v *gjson.Result, at place) {
	if v.Type != gjson.JSON {
		r.signs.addIf(hasOutput, strings.TrimSpace(v.Str) != "")
		return
	}
	v.ForEach(func(key, member gjson.Result) bool {
		switch role := roleOf(key.Str); {
		case role == finish:
			r.scalar(member.Str, place{key: key.Str, role: finish})
		case role == ignored, key.Str == "type", key.Str == "role", key.Str == "id", key.Str == "status", at.depth >= maxDepth:
		default:
			r.output(&member, place{depth: at.depth + 1})
		}
		return true
	})
}

// verdict notes a server's "true" or "false" on retrying.
func (r *reader) verdict(text string) {
	r.signs.addIf(toldToRetry, strings.EqualFold(text, "true"))
	r.signs.addIf(toldToStop, strings.EqualFold(text, "false"))
}
