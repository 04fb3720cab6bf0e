// Package classify reads a failed model call: what happened, whether waiting can
// clear it, and whether the server named a wait. It knows nothing of policies.
package classify

import "time"

// Failure holds the facts of one failed attempt.
type Failure struct {
	Status     uint32 // 0 if there was no response
	Body       string
	Error      string
	RetryAfter string
	Provider   string            // often empty
	Headers    map[string]string // in any letter case
}

// Result is the classifier's reading of a Failure. None of its strings holds text
// from the failure, so all are safe to log.
type Result struct {
	Class     Class
	Transient bool // waiting can clear it
	// NeverBegan is set for a DNS, connect or handshake failure: the provider did no work.
	NeverBegan bool
	// Recognized is set if the body, the headers or the error text decided, and
	// not the status alone.
	Recognized bool
	Rule       string // the name of the rule that decided
	Summary    string // what happened, as a clause: "the account has no credit"
	Advice     Advice // what to do if the call is given up
	HintMs     uint32 // the wait that the server named, saturating; 0 if none
	HintSource string // where the wait was found: "retry_after" for the request's own field
}

// Classify reads a failure. now is used for a wait given as a point in time, if
// the response has no Date header. It is safe for concurrent use.
func Classify(f *Failure, now time.Time) Result {
	r := Result{Rule: "status", Class: Unknown, Summary: "the call failed", Advice: InspectError}
	switch s := f.Status; {
	case s == 429:
		r.Class = RateLimit
	case s == 408 || s == 504:
		r.Class = Timeout
	case s == 503 || s == 529:
		r.Class = Overloaded
	case s >= 500:
		r.Class = Server
	case s == 401 || s == 403:
		r.Class = Auth
	case s == 404:
		r.Class = NotFound
	case s >= 400:
		r.Class = InvalidRequest
	}
	readText(f, &r)
	r.HintMs, r.HintSource = readHint(f, now)
	r.Transient = r.Class.NormallyTransient()
	return r
}

// Evidence tells a person what made [Classify] choose its rule. It is for traces,
// and slower than Classify.
func Evidence(*Failure, time.Time) string { return "the status" }
