package conformance

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/retry-decider/decider/internal/testbin"
)

// decideTimeoutMs is long, so that a loaded machine does not call in the stand-in.
const decideTimeoutMs = 15000

// scenarioRun is one run of a scenario.
type scenarioRun struct {
	*fixture
	scenario
	upstream upstream
	recorder *recorder
	deciders []decider // what the client talks to: the recorder, or the scenario's replicas
	addrs    []string
	calls    []*call
	named    map[string]*call
}

type decider interface {
	start() error
	stop()
}

func (r *scenarioRun) listen() error {
	r.upstream = r.testPolicy
	if r.Builtin {
		r.upstream = r.builtinPolicy
	}
	r.recorder = &recorder{upstream: r.upstream.client, addr: testbin.FixedAddr()}
	if r.Serve == nil {
		if err := r.recorder.start(); err != nil {
			return err
		}
		r.onClose(r.recorder.stop)
		r.deciders, r.addrs = []decider{r.recorder}, []string{r.recorder.addr}
	}
	for _, flags := range r.Serve {
		replica, err := r.startReplica(append(r.expandAll(flags), "--policy", r.policyPath())...)
		if err != nil {
			return err
		}
		r.deciders, r.addrs = append(r.deciders, replica), append(r.addrs, replica.addr)
	}
	return nil
}

// expand returns a copy of a JSON value with the scenario's variables filled in.
func (r *scenarioRun) expand(value any) any {
	switch value := value.(type) {
	case string:
		return strings.NewReplacer(
			"$DIR", r.dir, "$UPSTREAM", r.upstream.addr, "$ADDR", strings.Join(r.addrs, ","),
			"$FIRST", r.provider.URL, "$SECOND", r.provider.SecondURL, "$REFUSED", r.refusedURL,
		).Replace(value)
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = r.expand(item)
		}
		return items
	case object:
		fields := object{}
		for key, field := range value {
			fields[key] = r.expand(field)
		}
		return fields
	default:
		return value
	}
}

func (r *scenarioRun) expandAll(texts []string) (expanded []string) {
	for _, text := range texts {
		expanded = append(expanded, r.expand(text).(string))
	}
	return expanded
}

func (r *scenarioRun) run() (err error) {
	adapter := r.adapter
	if r.Env != nil {
		adapter, err = startAdapter(r.Adapter, r.expandAll(r.Env))
		if err != nil {
			return err
		}
		defer func() { err = errors.Join(err, adapter.close()) }()
	}
	for i, s := range r.Steps {
		if err := r.runStep(adapter, s); err != nil {
			return fmt.Errorf("step %d: %w", i+1, err)
		}
	}
	return r.checkRequestIDs()
}

func (r *scenarioRun) runStep(adapter *adapter, s step) (err error) {
	switch s.Decider {
	case "stop":
		r.deciders[0].stop()
	case "start":
		err = r.deciders[0].start()
	case "hang":
		r.recorder.hung.Store(true)
	}
	for i := 0; i <= s.Repeat && err == nil; i++ {
		end := time.Now().Add(patience)
		err = r.runCall(adapter, s)
		for err != nil && s.Eventually && time.Now().Before(end) {
			time.Sleep(5 * tick)
			err = r.runCall(adapter, s)
		}
	}
	return err
}

func (r *scenarioRun) runCall(adapter *adapter, s step) error {
	c := r.named[s.Resume]
	if c == nil {
		c = r.newCall(adapter, s)
		adapter.send(c.command)
	}
	if s.Name != "" {
		r.named[s.Name] = c
	}
	if err := c.follow(s); err != nil {
		return err
	}
	if s.NotBefore != nil {
		return c.checkSentAfter(r.named[s.NotBefore.Call], s.NotBefore.AfterMs)
	}
	return nil
}

func (r *scenarioRun) newCall(adapter *adapter, s step) *call {
	number := len(r.calls) + 1
	script := r.provider.Script(s.Replies...)
	command := object{
		"op":        "call",
		"id":        fmt.Sprint(r.Name, " #", number),
		"client":    r.Name,
		"config":    override(object{"addr": "$ADDR", "timeoutMs": decideTimeoutMs}, r.Config),
		"via":       "http",
		"method":    "POST",
		"url":       script.URL + cmp.Or(s.Path, "/v1/chat/completions") + "?key=" + secret,
		"headers":   object{"content-type": "application/json", "authorization": "Bearer " + secret},
		"body":      `{"messages":[{"role":"user","content":"` + secret + `","model":"inner"}],"model":"mock-1"}`,
		"requestId": fmt.Sprint("r", number),
	}
	command = r.expand(override(command, s.Call)).(object)
	url, _ := command["url"].(string)
	command["url"] = strings.Replace(url, "$SCRIPT", strings.TrimPrefix(script.URL, r.provider.URL), 1)
	c := &call{
		command:   command,
		adapter:   adapter,
		script:    script,
		recorder:  r.recorder,
		hasHooks:  !slices.Contains(r.Without, "hooks"),
		hasRoutes: r.needs("routes"),
	}
	r.calls = append(r.calls, c)
	return c
}

// checkRequestIDs refuses a question under an id that no call has, which every step's `asked` would have missed.
func (r *scenarioRun) checkRequestIDs() error {
	exchanges, _ := r.recorder.recorded("")
	for _, e := range exchanges {
		owns := func(c *call) bool { return c.requestID() == "" || c.requestID() == e.question.RequestId }
		if !slices.ContainsFunc(r.calls, owns) {
			return fmt.Errorf("a question has the request id %q, which no call has", e.question.RequestId)
		}
	}
	return nil
}
