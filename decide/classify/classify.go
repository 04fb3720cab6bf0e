// Package classify reads a failed model call: what happened, whether waiting can
// clear it, and whether the server named a wait. It knows nothing of policies.
//
// A reader walks the failure once. It notes providers' codes (providers/) and clues
// (wording/), each with the layer of wrapping in which it stood. The rules (rules.yaml)
// then rank that evidence and name a kind of failure (kinds.yaml).
package classify

import (
	"time"

	"github.com/retry-decider/decider/decide/classify/internal/phrase"
)

// Failure holds the facts of one failed attempt.
type Failure struct {
	Status     uint32 // 0 if there was no response
	Body       string
	Error      string
	RetryAfter string
	Provider   string            // a host or a name, which only selects a table of codes; often empty
	Headers    map[string]string // in any letter case
}

// Classification is what the classifier makes of a Failure. None of its strings holds text
// from the failure, so all are safe to log.
type Classification struct {
	Class     Class
	Transient bool  // waiting can clear it
	Uncertain bool  // the best evidence is weak or contradicts itself, or there is none
	Scope     Scope // what must change for the call to work at once
	// NeverBegan is set for a DNS, connect or handshake failure: the provider did no work.
	NeverBegan bool
	// Recognized is set if the body, the headers or the error text decided, and
	// not the status alone.
	Recognized bool
	Rule       string // the kind of failure, as kinds.yaml names it
	Summary    string // what happened, as a clause: "the account has no credit"
	Advice     Advice // what to do if the call is given up
	HintMs     uint32 // the wait that the server named, saturating; 0 if none
	HintSource string // where the wait was found: "retry_after" for the request's own field
}

// Classify reads a failure. now is used for a wait given as a point in time, if
// the response has no Date header. It is safe for concurrent use.
func Classify(f *Failure, now time.Time) Classification {
	return builtin().classify(f, now)
}

// Explain is [Classify], and also tells a person what decided. It is for traces,
// and slower. The evidence quotes the rules' phrases and codes, never the failure.
func Explain(f *Failure, now time.Time) (c Classification, evidence string) {
	return builtin().explain(f, now)
}

func (b *rulebook) classify(f *Failure, now time.Time) Classification {
	r := b.readers.Get().(*reader)
	wait := r.read(f, now)
	c := r.classification(r.judge(), wait)
	r.reset()
	b.readers.Put(r)
	return c
}

func (b *rulebook) explain(f *Failure, now time.Time) (Classification, string) {
	r := newReader(b)
	r.matches = map[clueID]phrase.Match{}
	wait := r.read(f, now)
	v := r.judge()
	c := r.classification(v, wait)
	return c, r.explain(v, c)
}
