package sdktest

import "github.com/retry-decider/decider/clients/conformance/provider"

// fault is one way in which an attempt fails.
type fault struct {
	name   string
	reply  provider.Reply
	kinds  kind // the operations that can meet it
	effect effect
}

// effect is what a fault says about the call.
type effect int

const (
	// refused means that the provider did nothing, and may do better next time.
	refused effect = iota
	// unknown means that the provider may have done the work.
	unknown
	// hung is like unknown, but only a timeout ends the attempt.
	hung
	// hopeless means that no retry can succeed, though a bare SDK tries.
	hopeless
	// final means that neither a bare SDK nor the client tries again.
	final
)

func status(code int, header ...string) provider.Reply {
	reply := provider.Reply{Status: code, Body: `{"error":{"message":"Something went wrong."}}`}
	if header != nil {
		reply.Headers = map[string]string{header[0]: header[1]}
	}
	return reply
}

func halfAnswer() provider.Reply {
	headers := map[string]string{"content-type": "application/json"}
	return provider.Reply{Stream: []string{`{"id":"`, "reset"}, Headers: headers}
}

var faults = []fault{
	{"rate limit", provider.Reply{Error: "rate_limit"}, anyKind, refused},
	{"bare 429", provider.Reply{Status: 429}, anyKind, refused},
	{"429 with a wait", status(429, "retry-after", "2"), anyKind, refused},
	{"429 with a date gone by", status(429, "retry-after", "Mon, 01 Jan 2024 00:00:00 GMT"), anyKind, refused},
	{"429 with a garbled wait", status(429, "retry-after", "soon"), anyKind, refused},
	{"409", status(409), anyKind, refused},
	{"400 that asks for a retry", status(400, "x-should-retry", "true"), anyKind, refused},

	{"408", status(408), anyKind, unknown},
	{"overload", provider.Reply{Error: "overloaded"}, anyKind, unknown},
	{"500", status(500), anyKind, unknown},
	{"502 page", provider.Reply{Status: 502, Body: "<html><h1>Bad Gateway</h1></html>"}, anyKind, unknown},
	{"empty 504", provider.Reply{Status: 504}, anyKind, unknown},
	{"520", provider.Reply{Status: 520, Body: "error code: 520"}, anyKind, unknown},
	{"500 that breaks off", provider.Reply{Status: 500, Stream: []string{`{"error":`, "reset"}}, anyKind, unknown},
	{"reset", provider.Reply{Fault: "reset"}, anyKind, unknown},
	{"hang", provider.Reply{Fault: "pause"}, anyKind, hung},

	{"answer that breaks off", halfAnswer(), plain, unknown},
	{"blank 200", provider.Reply{Body: " "}, inference, unknown},
	{"overload inside a 200", provider.Reply{Error: "overloaded", Status: 200}, inference, unknown},
	{"error event", steps("open", "error"), streamed, unknown},
	{"cut before output", steps("open"), streamed, unknown},
	{"reset before output", steps("open", "reset"), streamed, unknown},

	{"empty account", provider.Reply{Error: "no_credit", Status: 429}, anyKind, hopeless},
	{"long prompt as a 500", provider.Reply{Status: 500, Body: tooLong}, inference, hopeless},

	{"bad key", provider.Reply{Error: "auth"}, anyKind, final},
	{"empty account inside a 200", provider.Reply{Error: "no_credit", Status: 200}, inference, final},
	{"503 that forbids a retry", status(503, "x-should-retry", "false"), anyKind, final},
	{"cut after output", steps("open", "text"), streamed, final},
}

const tooLong = `{"error":{"message":"The maximum context length is 8000 tokens.","code":"context_length_exceeded"}}`

// deliberateDifference returns why the client gives up at a fault that a bare SDK retries, or "" if it must not.
func deliberateDifference(op operation, f fault) string {
	switch {
	case f.effect == hopeless:
		return "a real provider refuses the same request until someone adds credit or shortens it"
	case op.kind == creating && f.mayHaveWorked():
		return "the provider may have made the object, and a retry would make and bill a second one"
	default:
		return ""
	}
}

func (f fault) mayHaveWorked() bool { return f.effect == unknown || f.effect == hung }
