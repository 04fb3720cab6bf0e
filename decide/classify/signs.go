package classify

// sign is one thing that a failure may show: a kind of wording, a status, or a fact.
type sign uint8

// The signs that the code knows by name. rules.yaml describes them, and adds the rest.
const (
	// Facts that the reader works out.
	shortWait sign = iota
	namedWait
	hoursWait
	overLimit
	zeroLimit
	errorInSuccess
	blankBody
	answerShape
	hasOutput
	hasErrorText
	toldToRetry
	toldToStop
	// Cues: phrases that say how to read the text beside them.
	waitCue
	waitEndCue
	statusCue
	limitCue
	requestedCue
	quoteCue
	knownSigns
)

var knownNames = [knownSigns]string{
	"short-wait", "named-wait", "wait-of-hours", "requested-over-limit", "limit-of-zero", "error-in-success",
	"blank-body", "answer-shape", "output", "error-text", "told-to-retry", "told-to-stop",
	"wait-cue", "wait-end-cue", "status-cue", "limit-cue", "requested-cue", "quote-cue",
}

// signSet is a set of signs.
type signSet [3]uint64

const maxSigns = len(signSet{}) * 64

func (set *signSet) add(s sign)      { set[s/64] |= 1 << (s % 64) }
func (set *signSet) has(s sign) bool { return set[s/64]&(1<<(s%64)) != 0 }

func (set *signSet) addIf(s sign, shown bool) {
	if shown {
		set.add(s)
	}
}

func (set *signSet) addAll(other *signSet) {
	for i := range set {
		set[i] |= other[i]
	}
}

func (set *signSet) meets(other *signSet) bool {
	return set[0]&other[0]|set[1]&other[1]|set[2]&other[2] != 0
}

// condition holds if a failure shows a sign from each set of when, and none of unless.
type condition struct {
	when   []signSet
	unless signSet
}

func (c *condition) holds(shown *signSet) bool {
	for i := range c.when {
		if !c.when[i].meets(shown) {
			return false
		}
	}
	return !c.unless.meets(shown)
}
