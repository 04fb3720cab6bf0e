package classify

import (
	"embed"
	"sync"

	"github.com/retry-decider/decider/decide/classify/internal/phrase"
)

//go:embed kinds.yaml rules.yaml wording providers
var dataFiles embed.FS

// builtin loads the data files on first use.
var builtin = sync.OnceValue(func() *rulebook {
	book, err := load(dataFiles)
	if err != nil {
		panic(err) // the files are part of the program, and the tests load them
	}
	return book
})

// rulebook is the data files, ready to use.
type rulebook struct {
	kinds      map[string]*kind
	clues      []*clue
	phrases    []wordingPhrase // by the id that index knows each by
	index      *phrase.Index
	wrappers   []string            // exception classes that say nothing of their cause
	rules      []*rule             // in order; the last holds for any failure
	doubts     map[string]*[]*clue // the lists that rules share, by name
	neverBegan condition
	providers  providerTable

	// The clues that each status shows, as the response's own and as one that its error states.
	ofStatus, ofStated [maxStatus + 1][]*clue

	readers sync.Pool
}

const maxStatus = 599

// kind is one kind of failure, as kinds.yaml describes it.
type kind struct {
	Classification
	modelIfNamed bool    // the scope is the model, if the error is about one
	refinedBy    []*kind // the kinds that wording may put in its place when a code gave it
	overruled    string  // the summary if the server's own word on retrying is the opposite
}

// clue is one thing that a failure may show: a group of phrases, a status, or a fact.
type clue struct {
	id       clueID
	name     string
	isStatus bool    // the response's own
	subject  []*rule // the rules whose first condition names it
}

// wordingPhrase is one entry of a file in wording/.
type wordingPhrase struct {
	clue        *clue
	weak        bool
	inClassName className
}

// className says how a phrase counts when it is part of an exception's class name.
type className uint8

const (
	weakInClassName className = iota
	generalInClassName
	specificInClassName
)

var classNameChoices = []string{"weak", "general", "specific"}

// condition holds if a failure shows a clue from each list of when, and no exception.
type condition struct {
	when           [][]*clue
	unless         []*clue // these count only in the layer of the first clue, or further in
	unlessAnywhere []*clue
}

// rule is one entry of rules.yaml.
type rule struct {
	condition
	kind      *kind
	rank      rank
	order     int
	uncertain bool     // always
	doubtedBy *[]*clue // any of these makes it uncertain
	guess     bool     // the failure does not count as recognized
	vague     bool     // a code or a weak word that agrees with it may name the kind
}

// clueID is a clue's place in rulebook.clues.
type clueID int

// The clues that the code knows by name.
const (
	// Facts that the reader works out. rules.yaml describes them.
	namedWait clueID = iota
	shortWait
	hoursWait
	overLimit
	zeroLimit
	errorInSuccess
	blankBody
	answerShape
	hasOutput
	oddFinish
	hasErrorText
	plainSuccess
	providerQuotaIsRate
	factCount

	// Groups of wording/markers.yaml.
	waitAfter clueID = iota - 1
	waitBefore
	statusMarker
	limitMarker
	requestedMarker
	causeMarker
	denialMarker
	asideMarker
	asideEndMarker
	quoteMarker
	aboutModel
	knownClueCount
)

// isMarker reports whether the clue's phrases only say how to read the text beside them.
func (id clueID) isMarker() bool { return id >= waitAfter && id <= quoteMarker }

var knownClueNames = [knownClueCount]string{
	namedWait:           "named-wait",
	shortWait:           "short-wait",
	hoursWait:           "wait-of-hours",
	overLimit:           "requested-over-limit",
	zeroLimit:           "limit-of-zero",
	errorInSuccess:      "error-in-success",
	blankBody:           "blank-body",
	answerShape:         "answer-shape",
	hasOutput:           "output",
	oddFinish:           "odd-finish",
	hasErrorText:        "error-text",
	plainSuccess:        "plain-success",
	providerQuotaIsRate: "provider-quota-is-rate",
	waitAfter:           "wait-after",
	waitBefore:          "wait-before",
	statusMarker:        "status",
	limitMarker:         "limit",
	requestedMarker:     "requested",
	causeMarker:         "cause",
	denialMarker:        "denial",
	asideMarker:         "aside",
	asideEndMarker:      "aside-end",
	quoteMarker:         "quotation",
	aboutModel:          "about-model",
}
