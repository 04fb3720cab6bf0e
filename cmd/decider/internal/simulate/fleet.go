package simulate

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"time"
)

// maxRequests ends a run that unlimited retries would never let finish.
const maxRequests = 20_000_000

var errTooManyRequests = errors.New(
	"the fleet has not finished after 20,000,000 requests; make it smaller, or limit the policy's retries")

// horizon is the virtual time at which a run stops. A task unfinished then counts as abandoned.
const horizon = 7 * 24 * time.Hour

// Strategy is a way to send calls and handle their failures: a policy, or a model of another library.
type Strategy interface {
	newClient(f *fleet) client
}

// A client is what the agents of one process share.
type client interface {
	// begin takes a new call. The client makes its attempts with [fleet.send], and
	// abandons the agent's task by making no more.
	begin(c *call)
}

// fleet is one run of a scenario, from start to end.
type fleet struct {
	*Scenario
	clock
	seed      uint64
	rng       *rand.Rand
	providers []*provider // of each route
	err       error       // ends the run

	load              Load
	requests, refused int
	taskTimes         []time.Duration // of the finished tasks
	longestCall       time.Duration
}

// call is one of an agent's calls, over all its attempts.
type call struct {
	client   client
	agent    int
	number   int // among the agent's calls, from 0
	tokens   int
	began    time.Duration
	attempts uint32
}

func newFleet(s *Scenario, strategy Strategy, seed uint64, clientCount int) *fleet {
	f := &fleet{Scenario: s, seed: seed, rng: rand.New(rand.NewPCG(seed, 0))}
	for _, route := range s.Routes {
		f.providers = append(f.providers, newProvider(route.Limits, f.rng))
	}
	clients := make([]client, clientCount)
	for i := range clients {
		clients[i] = strategy.newClient(f)
	}
	for agent := range s.Agents {
		first := call{client: clients[agent%clientCount], agent: agent, tokens: s.CallTokens[agent%len(s.CallTokens)]}
		f.after(time.Duration(f.rng.Float64()*float64(s.Start)), func() { f.begin(first) })
	}
	return f
}

func (f *fleet) run() error {
	for f.err == nil && f.step(horizon) {
		if f.requests > maxRequests {
			return errTooManyRequests
		}
	}
	return f.err
}

func (f *fleet) begin(c call) {
	c.began = f.now
	c.attempts = 0
	c.client.begin(&c)
}

// send makes an attempt on a route. done gets the refusal, or nil, when the answer has come.
// After a success the agent goes on to its next call.
func (f *fleet) send(c *call, route int, done func(*refusal)) {
	c.attempts++
	f.requests++
	length := time.Duration((0.5 + f.rng.Float64()) * float64(f.Call))
	refused := f.providers[route].answer(f.now, f.now+length, c.tokens)
	f.load.add(f.now, refused != nil)
	if refused != nil {
		f.refused++
		f.after(f.Refusal, func() { done(refused) })
		return
	}
	f.after(length, func() {
		done(nil)
		f.finish(*c)
	})
}

func (f *fleet) finish(c call) {
	f.longestCall = max(f.longestCall, f.now-c.began)
	c.number++
	if c.number == f.Calls {
		f.taskTimes = append(f.taskTimes, f.now)
		return
	}
	f.begin(c)
}

func (f *fleet) requestID(c *call) string { return fmt.Sprintf("%d-%d-%d", f.seed, c.agent, c.number) }
