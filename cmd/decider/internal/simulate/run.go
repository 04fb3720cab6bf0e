package simulate

import (
	"container/heap"
	"errors"
	"math"
	"math/rand/v2"
	"strconv"
	"time"

	"github.com/retry-decider/decider/decide"
)

// maxRequests ends a run that unlimited retries would never let finish.
const maxRequests = 20_000_000

// horizon is the virtual time at which a run stops. A task unfinished then counts as abandoned.
const horizon = 7 * 24 * time.Hour

// Decider is the engine's entry point, as [*decide.Policy] has it.
type Decider interface {
	Decide(req *decide.Request, now time.Time) (decide.Decision, error)
}

// Options says how to run a scenario.
type Options struct {
	Seed uint64 // of the first run; each further run takes the next
	Runs int
	// SharedClient has all agents use one client, which sends the decider its
	// counters. Otherwise each agent is a process that knows nothing of the others.
	SharedClient bool
}

// Outcome is how a fleet fared, over all runs.
type Outcome struct {
	Tasks, Finished int
	Refused         int           // requests
	TaskTime        time.Duration // mean, of the finished tasks
	Load            Load          // of the first run
}

// Abandoned returns the share of tasks that did not finish.
func (o Outcome) Abandoned() float64 { return 1 - float64(o.Finished)/float64(o.Tasks) }

// Wasted returns the refused requests per finished task. With none finished it is not finite.
func (o Outcome) Wasted() float64 { return float64(o.Refused) / float64(o.Finished) }

// Load counts the requests that reached the provider in each second.
type Load []struct{ Served, Refused int32 }

// Run runs a scenario. The same arguments give the same outcome.
func Run(s *Scenario, decider Decider, options Options) (Outcome, error) {
	var total Outcome
	var seconds float64
	for i := range options.Runs {
		r := newRun(s, decider, options.Seed+uint64(i), options.SharedClient)
		if err := r.play(); err != nil {
			return Outcome{}, err
		}
		if i == 0 {
			total.Load = r.load
		}
		total.Tasks += s.Agents
		total.Finished += r.finished
		total.Refused += r.refused
		seconds += r.taskSeconds
	}
	total.TaskTime = time.Duration(seconds / float64(max(1, total.Finished)) * float64(time.Second))
	return total, nil
}

// run is one fleet from start to end.
type run struct {
	*Scenario
	decider Decider
	seed    uint64
	rng     *rand.Rand
	gates   []gate
	queue   queue
	client  *counters // nil if each agent has its own

	load              Load
	finished, refused int
	taskSeconds       float64
}

// agent is an agent's next request.
type agent struct {
	id, done  int
	attempt   uint32
	at, began time.Duration
}

func newRun(s *Scenario, decider Decider, seed uint64, sharedClient bool) *run {
	r := &run{Scenario: s, decider: decider, seed: seed, rng: rand.New(rand.NewPCG(seed, 0))}
	if sharedClient {
		r.client = &counters{}
	}
	for _, limit := range s.Limits {
		r.gates = append(r.gates, limit.newGate(r))
	}
	for id := range s.Agents {
		at := time.Duration(r.rng.Float64() * float64(s.Start))
		r.queue = append(r.queue, agent{id: id, attempt: 1, at: at, began: at})
	}
	heap.Init(&r.queue)
	return r
}

func (r *run) play() error {
	for requests := 0; len(r.queue) > 0 && r.queue[0].at < horizon; requests++ {
		if requests == maxRequests {
			return errors.New("the fleet has not finished after 20,000,000 requests; make it smaller, or limit the policy's retries")
		}
		goesOn, err := r.request(&r.queue[0])
		switch {
		case err != nil:
			return err
		case goesOn:
			heap.Fix(&r.queue, 0)
		default:
			heap.Pop(&r.queue)
		}
	}
	return nil
}

// request sends an agent's request and moves the agent on to its next, if it has one.
func (r *run) request(a *agent) (goesOn bool, err error) {
	second := int(a.at / time.Second)
	if missing := second + 1 - len(r.load); missing > 0 {
		r.load = append(r.load, make(Load, missing)...)
	}
	for i, gate := range r.gates {
		if wait, refused := gate.refuses(a.at); refused {
			r.refused++
			r.load[second].Refused++
			r.client.record(a, true)
			return r.retry(a, &r.Limits[i], wait)
		}
	}
	r.load[second].Served++
	r.client.record(a, false)
	end := a.at + time.Duration((0.5+r.rng.Float64())*float64(r.Call))
	for _, gate := range r.gates {
		gate.admit(a.at, end)
	}
	*a = agent{id: a.id, done: a.done + 1, attempt: 1, at: end, began: end}
	if a.done == r.Calls {
		r.finished++
		r.taskSeconds += end.Seconds()
	}
	return a.done < r.Calls, nil
}

// retry asks the decider about a refusal.
func (r *run) retry(a *agent, limit *Limit, wait time.Duration) (goesOn bool, err error) {
	now := a.at + r.Refusal
	req := decide.Request{
		Status: limit.Status, Body: limit.Body, Attempt: a.attempt,
		Provider: r.Provider, Model: r.Model, Context: r.Context,
		RequestID: strconv.FormatUint(r.seed, 10) + "-" + strconv.Itoa(a.id) + "-" + strconv.Itoa(a.done),
		ElapsedMs: uint32((now - a.began).Milliseconds()),
	}
	if limit.RetryAfter {
		req.RetryAfter = strconv.Itoa(max(1, int(math.Ceil(wait.Seconds()))))
	}
	r.client.fill(&req)
	decision, err := r.decider.Decide(&req, time.Unix(0, 0).Add(now))
	if err != nil || decision.Action != decide.Retry {
		return false, err
	}
	a.attempt++
	a.at = now + time.Duration(decision.DelayMs)*time.Millisecond
	r.client.wait()
	return true, nil
}

// queue is a heap of agents by the time of their next request.
type queue []agent

func (q queue) Len() int           { return len(q) }
func (q queue) Less(i, j int) bool { return q[i].at < q[j].at }
func (q queue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *queue) Push(a any)        { *q = append(*q, a.(agent)) }

func (q *queue) Pop() any {
	*q = (*q)[:len(*q)-1]
	return nil
}
