package classify

import (
	"strings"

	"github.com/retry-decider/decider/decide/internal/jsonbody"
)

// role is what a JSON field means to the reader.
type role uint8

const (
	otherRole   role = iota // its value means nothing, but fields below it may
	ignoredRole             // neither it nor anything below it is the error's own
	errorRole               // holds an error, as text or as an object
	statusRole              // holds an object that says how the call went, whether well or badly
	messageRole             // text that describes the error
	causeRole               // the error that this one wraps
	codeRole                // names the error, or gives its status
	limitRole               // the size of a limit
	finishRole              // why an answer ended
	answersRole             // holds a list of answers
	outputRole              // what the model wrote
	retryRole               // whether the server thinks that a retry can work
	secondsRole             // a wait in seconds, or with its own unit
	millisRole              // a wait in milliseconds
	resetRole               // the time at which a limit resets
)

// longestKey is in bytes, and is more than any key below.
const longestKey = 24

// roleOf ignores letter case, "_" and "-" in key.
func roleOf(key string) role {
	var buffer [longestKey]byte
	name := buffer[:0]
	for i := 0; i < len(key) && len(name) < longestKey; i++ {
		if key[i] != '_' && key[i] != '-' {
			name = append(name, key[i]|0x20)
		}
	}
	switch string(name) {
	case "error", "errors", "err", "lasterror", "errormessage", "errormsg", "errmsg", "exception", "detail", "fault":
		return errorRole
	case "baseresp", "incompletedetails", "header", "promptfeedback":
		return statusRole
	case "message", "msg", "statusmsg", "statusmessage", "details", "title", "errordescription", "description",
		"quotaid", "quotalimit", "statustext", "errordetail", "errordetails":
		return messageRole
	case "raw", "cause", "body", "responsebody", "originalmessage", "originalerror", "innererror", "upstreamerror":
		return causeRole
	case "code", "type", "status", "reason", "errorcode", "errcode", "errortype", "statuscode", "httpcode",
		"httpstatus", "httpstatuscode", "originalstatuscode", "upstreamstatus", "limitsource", "blockreason",
		":exceptiontype":
		return codeRole
	case "quotavalue", "quotalimitvalue":
		return limitRole
	case "finishreason", "nativefinishreason", "stopreason", "donereason":
		return finishRole
	case "choices", "candidates", "usagemetadata": // Gemini may send the last alone
		return answersRole
	case "content", "text", "delta", "output", "outputtext", "completion", "generatedtext", "refusal", "toolcalls",
		"functioncall", "contentblock", "item", "part", "audio", "images":
		return outputRole
	case "failedgeneration", "reasoning", "reasoningcontent", "links", "usage", "logprobs", "stack", "traceback",
		"format", "verbosity", "thinking", "signature", "thoughtsignature", "encryptedcontent":
		return ignoredRole
	case "retryable":
		return retryRole
	case "retrydelay", "retryafter", "retryafterseconds", "quotaresetdelay", "resetsinseconds", "resetseconds",
		"estimatedtime":
		return secondsRole
	case "retryafterms":
		return millisRole
	case "resetsat", "resetat", "quotaresettimestamp", "xratelimitreset":
		return resetRole
	}
	switch {
	case jsonbody.IsEcho(key):
		return ignoredRole
	case isExceptionKey(key):
		return errorRole
	}
	return otherRole
}

// isExceptionKey reports whether a key names its error, as in Bedrock's {"throttlingException": {...}}.
func isExceptionKey(key string) bool { return strings.HasSuffix(key, "Exception") }
