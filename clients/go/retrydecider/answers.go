package retrydecider

import (
	"bytes"
	"cmp"
	"regexp"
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
	if _, known := a.accounts[id]; known {
		return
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

// reasoningID finds the id of a reasoning item, in a whole answer or in an event.
var reasoningID = regexp.MustCompile(`"id":\s*"(rs_[\w-]+)"`)

// answerIDs finds, in the start of an answer or of its stream, the ids by which a later call can refer to it.
func answerIDs(start []byte) []string {
	object := start[max(0, bytes.IndexByte(start, '{')):]
	ids := []string{cmp.Or(gjson.GetBytes(object, "response.id").Str, gjson.GetBytes(object, "id").Str)}
	if found := reasoningID.FindSubmatch(start); found != nil {
		ids = append(ids, string(found[1]))
	}
	return ids
}

// referredIDs returns the ids of the answer that a request's body continues, and of the items that it sends back.
func referredIDs(body []byte) []string {
	ids := []string{gjson.GetBytes(body, "previous_response_id").Str}
	for _, id := range gjson.GetBytes(body, "input.#.id").Array() {
		ids = append(ids, id.Str)
	}
	return ids
}
