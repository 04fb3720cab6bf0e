package classify

import (
	"slices"
	"strings"
)

// sighting is a provider's code that the failure holds. Whether it counts depends on
// what the rest of the failure shows.
type sighting struct {
	code  *code
	field *field // nil for a finish reason
	layer level
}

// codeEvidence is the code that counts for most, if any does.
type codeEvidence struct {
	sighting
	decisive bool // it has one meaning, and its provider is shown
	named    bool // the caller named its provider
}

// noteField takes a value in a field that some provider's file names. It reports
// whether the value is a caller's own label, whose words prove nothing.
func (r *reader) noteField(f *field, value string) (isLabel bool) {
	for i := range f.envelopes {
		e := &f.envelopes[i]
		fits := e.equals == nil || slices.Contains(e.equals, value)
		if fits && !slices.Contains(r.envelopes, e) {
			r.envelopes = append(r.envelopes, e)
		}
	}
	if !f.holdsCodes {
		return false
	}
	for _, c := range r.lookUp(r.book.providers.codes, value) {
		if !slices.Contains(c.provider.codeFields, f) || (c.provider.callerCodes && c.text != value) {
			continue
		}
		r.noteSighting(c, f)
		isLabel = isLabel || c.provider.callerCodes
	}
	return isLabel
}

// lookUp returns the rows for a code, in any letter case. A code such as
// InvalidFile.Size that is not listed falls back on its first part.
func (r *reader) lookUp(table map[string][]*code, text string) []*code {
	lower := r.lowerCase(text)
	if codes := table[string(lower)]; codes != nil {
		return codes
	}
	if dot := strings.IndexByte(text, '.'); dot >= 0 {
		return table[string(lower[:dot])]
	}
	return nil
}

// noteSighting keeps each code and field once, in its innermost layer.
func (r *reader) noteSighting(c *code, f *field) {
	for i := range r.sightings {
		if s := &r.sightings[i]; s.code == c && s.field == f {
			s.layer = max(s.layer, r.layer)
			return
		}
	}
	r.sightings = append(r.sightings, sighting{c, f, r.layer})
}

// finishReason takes the reason why an answer ended. Answers seldom show their
// provider, and no two providers give a reason different meanings, so any table counts.
func (r *reader) finishReason(reason string) {
	r.showFact(answerShape)
	codes := r.lookUp(r.book.providers.finishReasons, reason)
	for _, c := range codes {
		r.noteSighting(c, nil)
	}
	if len(codes) > 0 {
		return
	}
	switch string(r.lowerCase(reason)) {
	case "stop", "end_turn", "complete", "stop_sequence", "eos", "eos_token", "tool_calls", "tool_use", "tool_call",
		"function_call":
	default:
		r.showFact(oddFinish)
		r.scan("finish reason", reason)
	}
}

// bestCode weighs the codes, once the whole failure has been read.
func (r *reader) bestCode() (best codeEvidence) {
	for _, s := range r.sightings {
		candidate, counts := r.weigh(s)
		if counts && (best.code == nil || candidate.beats(best)) {
			best = candidate
		}
	}
	return best
}

func (r *reader) weigh(s sighting) (e codeEvidence, counts bool) {
	c, p := s.code, s.code.provider
	e = codeEvidence{sighting: s, decisive: !c.ambiguous, named: p == r.provider}
	switch {
	case s.field == nil:
		// An answer that has output is not empty, and one that reached its limit is no failure.
		return e, !r.shows(hasOutput) || (c.kind.Class != InvalidRequest && c.kind.Class != EmptyResponse)
	case e.named || r.envelopeShows(p):
		return e, true
	case !slices.Contains(p.shownByCodeIn, s.field):
		return e, false
	case !isDigit(c.text[0]):
		return e, !c.ambiguous || p.callerCodes
	case r.status < 400:
		e.decisive = false // anyone may use a number, and no status bears this one out
		return e, !c.ambiguous
	}
	return e, !c.ambiguous && (c.status == r.status || c.status == r.failure.Status)
}

func (r *reader) envelopeShows(p *provider) bool {
	return slices.ContainsFunc(r.envelopes, func(e *envelope) bool {
		return e.provider == p && (e.status == 0 || r.status == 0 || e.status == r.status)
	})
}

func (e codeEvidence) beats(other codeEvidence) bool {
	switch {
	case e.decisive != other.decisive:
		return e.decisive
	case e.layer != other.layer:
		return e.layer > other.layer
	case e.named != other.named:
		return e.named
	case e.field == nil || other.field == nil: // an error's code says more than a finish reason
		return e.field != nil
	}
	return slices.Index(e.code.provider.codeFields, e.field) < slices.Index(other.code.provider.codeFields, other.field)
}
