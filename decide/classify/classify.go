// Package classify reads a failed model call: what happened, whether waiting can
// clear it, and whether the server named a wait. It knows nothing of policies.
package classify

import (
	"fmt"
	"strings"
	"time"
)

// Failure holds the facts of one failed attempt.
type Failure struct {
	Status     uint32 // 0 if there was no response
	Body       string
	Error      string
	RetryAfter string
	Provider   string            // often empty
	Headers    map[string]string // in any letter case
}

// Classification is the classifier's reading of a Failure. None of its strings holds text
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
	Rule       string // the name of the rule that decided
	Summary    string // what happened, as a clause: "the account has no credit"
	Advice     Advice // what to do if the call is given up
	HintMs     uint32 // the wait that the server named, saturating; 0 if none
	HintSource string // where the wait was found: "retry_after" for the request's own field
}

// Classify reads a failure. now is used for a wait given as a point in time, if
// the response has no Date header. It is safe for concurrent use.
func Classify(f *Failure, now time.Time) Classification {
	r := reader{book: builtin(), failure: *f, now: now}
	result, _ := r.classify()
	return result
}

// Explain is [Classify], and also tells a person what decided. It is for traces,
// and slower. The evidence quotes the rules' phrases, never the failure.
func Explain(f *Failure, now time.Time) (c Classification, evidence string) {
	r := reader{book: builtin(), failure: *f, now: now, phrases: map[sign]string{}}
	result, rule := r.classify()
	var clues []string
	for s, name := range r.book.names {
		switch s := sign(s); {
		case !rule.asks.has(s) || !r.signs.has(s) || r.book.statusSigns.has(s):
		case r.phrases[s] != "":
			clues = append(clues, fmt.Sprintf("%q", r.phrases[s]))
		default:
			clues = append(clues, strings.ReplaceAll(name, "-", " "))
		}
	}
	if rule == r.coarse {
		clues = append(clues, "the caller's own error code")
	}
	if result.Rule != rule.Rule {
		clues = append(clues, "the server's word on retrying")
	}
	switch r.status {
	case 0:
		clues = append(clues, "no response")
	case f.Status:
		clues = append(clues, fmt.Sprintf("status %d", r.status))
	default:
		clues = append(clues, fmt.Sprintf("status %d inside the error", r.status))
	}
	return result, strings.Join(clues, ", ")
}

// classify gathers the facts, then applies the first rule that fits them.
func (r *reader) classify() (Classification, *rule) {
	hint := r.gather()
	rule := r.choose()
	result := rule.Classification
	result.Recognized = r.isWorded(rule) || rule == r.coarse || r.status != r.failure.Status
	result.Scope = rule.Class.UsualScope()
	result.NeverBegan = r.book.neverBegan.holds(&r.signs)
	if rule.Class != Transport || hint.source != proseSource { // "connection reset after 30s" is no wait
		result.HintMs, result.HintSource = hint.ms, hint.source
	}
	result.Uncertain = rule.Rule == "error-in-success" || (rule.Class == Unknown && !r.signs.has(hasOutput))
	if r.isOverruled(rule) {
		result.Transient, result.Recognized, result.Rule = !rule.Transient, true, "server-verdict"
		result.Summary = rule.overruled
	}
	return result, rule
}

// isOverruled reports whether the server's own word on retrying goes against a rule.
// Gateways say "retry" on every 429, so that does not refill an account which the body shows to be empty.
func (r *reader) isOverruled(rule *rule) bool {
	retry := r.signs.has(toldToRetry)
	if retry == r.signs.has(toldToStop) || retry == rule.Transient || rule.Class == Canceled {
		return false
	}
	return !retry || rule.Class != Quota || r.status != 429
}

// choose returns the first rule that holds. The coarse code that a caller gave the
// error counts only where the error's own words and status say less.
func (r *reader) choose() *rule {
	rule := r.book.first(&r.signs)
	switch coarse := r.coarse; {
	case coarse == nil:
	case rule.Class == Canceled && coarse.Class == Timeout, // the caller's own timer aborted the call
		rule.Class == Transport && coarse.Class == Canceled, // an abort cuts the stream
		!r.isWorded(rule) && (r.status < 400 || r.status == 400 && !coarse.Transient):
		return coarse
	}
	return rule
}

// isWorded reports whether more than the status made a rule hold.
func (r *reader) isWorded(rule *rule) bool { return rule.telling.meets(&r.signs) }
