package retrydecider

import (
	"bytes"
	"cmp"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

const (
	// maxAnswers is how many ids a client remembers.
	maxAnswers = 10_000
	maxIDBytes = 256
)

// answers remembers which account gave each recent answer that did not come from the
// first route, so that a call that continues one goes to the account that holds it.
type answers struct {
	mu       sync.Mutex
	accounts map[string]account
	order    []string // the oldest first
}

func (a *answers) remember(id string, from account) {
	if id == "" || len(id) > maxIDBytes {
		return
	}
	id = strings.Clone(id) // lets go of the response
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.accounts == nil {
		a.accounts = map[string]account{}
	}
	if len(a.order) == maxAnswers {
		delete(a.accounts, a.order[0])
		a.order = a.order[1:]
	}
	a.accounts[id] = from
	a.order = append(a.order, id)
}

func (a *answers) accountOf(id string) (account, bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	from, ok := a.accounts[id]
	return from, ok
}

// answerID finds the id in the start of an answer, or of a stream whose first event describes it.
func answerID(start []byte) string {
	object := start[max(0, bytes.IndexByte(start, '{')):]
	return cmp.Or(gjson.GetBytes(object, "response.id").Str, gjson.GetBytes(object, "id").Str)
}

// previousAnswerID returns the id of the answer that a request's body continues, or "".
func previousAnswerID(body []byte) string { return gjson.GetBytes(body, "previous_response_id").Str }
