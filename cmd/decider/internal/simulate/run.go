package simulate

import (
	"slices"
	"time"
)

// Options says how to run a scenario.
type Options struct {
	Seed uint64 // of the first run; each further run takes the next
	Runs int
	// Clients is how many clients the agents are dealt among. With 0, each agent is a
	// process of its own that knows nothing of the others.
	Clients int
}

// Outcome is how a fleet fared, over all runs.
type Outcome struct {
	Tasks, Finished int
	Refused         int           // requests
	MeanTime        time.Duration // from the start of the run to the end of a finished task
	P95Time         time.Duration // by which 95% of the finished tasks had ended
	LongestCall     time.Duration // of those that succeeded, with its waits
	Load            Load          // of the first run
}

// Abandoned returns the share of tasks that did not finish.
func (o Outcome) Abandoned() float64 { return 1 - float64(o.Finished)/float64(o.Tasks) }

// Wasted returns the refused requests per finished task. With none finished it is not finite.
func (o Outcome) Wasted() float64 { return float64(o.Refused) / float64(o.Finished) }

// Load counts the requests that reached the providers in each second.
type Load []struct{ Served, Refused int32 }

func (l *Load) add(at time.Duration, refused bool) {
	second := int(at / time.Second)
	if missing := second + 1 - len(*l); missing > 0 {
		*l = append(*l, make(Load, missing)...)
	}
	if refused {
		(*l)[second].Refused++
	} else {
		(*l)[second].Served++
	}
}

// Run runs a scenario. The same arguments give the same outcome.
func Run(s *Scenario, strategy Strategy, options Options) (Outcome, error) {
	clients := s.Agents
	if options.Clients > 0 {
		clients = min(options.Clients, s.Agents)
	}
	var total Outcome
	var taskTimes []time.Duration
	for i := range options.Runs {
		f := newFleet(s, strategy, options.Seed+uint64(i), clients)
		if err := f.run(); err != nil {
			return Outcome{}, err
		}
		if i == 0 {
			total.Load = f.load
		}
		total.Tasks += s.Agents
		total.Refused += f.refused
		total.LongestCall = max(total.LongestCall, f.longestCall)
		taskTimes = append(taskTimes, f.taskTimes...)
	}
	total.Finished = len(taskTimes)
	if total.Finished > 0 {
		total.MeanTime, total.P95Time = meanAndP95(taskTimes)
	}
	return total, nil
}

func meanAndP95(times []time.Duration) (mean, p95 time.Duration) {
	var seconds float64
	for _, t := range times {
		seconds += t.Seconds()
	}
	slices.Sort(times)
	return time.Duration(seconds / float64(len(times)) * float64(time.Second)), times[len(times)*95/100]
}
