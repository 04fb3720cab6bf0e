// Package simulate is the command that runs policies on a fleet of agents, in virtual
// time. Each agent makes its calls one after another, and abandons its task when a
// call finally fails.
package simulate

import (
	_ "embed"
	"math/rand/v2"
	"time"
)

// BuiltinYAML holds the scenarios that ship with the decider, in the format that users write.
//
//go:embed scenarios.yaml
var BuiltinYAML string

// Scenario is a fleet and the providers that it calls.
type Scenario struct {
	Name    string
	Agents  int
	Calls   int           // per agent
	Call    time.Duration // mean length of a successful call; each is 0.5 to 1.5 times this
	Refusal time.Duration // length of a refused call
	Start   time.Duration // agents start at random within this time
	// CallTokens are the sizes of calls. The agents take them in turn, and each keeps its own.
	CallTokens []int
	// Routes are in order of preference. There is at least one.
	Routes []Route
	// Context is sent with each request, for the policy to match on.
	Context map[string]string
}

// Route is one place that calls can go.
type Route struct {
	Name            string
	Provider, Model string
	Account         string
	Limits          []Limit // the first that refuses a request answers it
}

// Limit is one way in which a provider refuses requests.
type Limit struct {
	start func(*rand.Rand) limiter

	Status         uint32
	Body           string
	RetryAfter     bool // name the wait until the limit lets a request through, in whole seconds
	CountsRefusals bool // a refused request is charged to the limit too
}
