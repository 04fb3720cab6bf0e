package conformance

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/retry-decider/decider/clients/conformance/provider"
	"github.com/retry-decider/decider/internal/testbin"
)

const (
	// secret is in each call's key, URL query and prompt. It must reach neither the decider nor a log.
	secret = "hunter2"
	// patience bounds every wait. Only a failing scenario uses it up.
	patience = testbin.Patience
	tick     = 20 * time.Millisecond
)

// call is one command under way, and the three places that see it: the adapter, the provider and the recorder.
type call struct {
	command  object
	adapter  *adapter
	script   *provider.Script
	recorder *recorder

	hasHooks  bool
	hasRoutes bool
}

// requestID is "" if the client chooses it.
func (c *call) requestID() string {
	id, _ := c.command["requestId"].(string)
	return id
}

// observe gathers the call so far.
func (c *call) observe() object {
	seen := c.observeAdapter()
	maps.Copy(seen, c.observeProvider())
	maps.Copy(seen, c.observeDecider())
	return seen
}

// observeAdapter returns the fields of the `done` message, and what the events before it showed.
func (c *call) observeAdapter() object {
	seen := object{}
	var hooks []string
	var retries []any
	for _, message := range c.adapter.messagesOf(c.command["id"]) {
		event := fmt.Sprint(message["event"])
		switch event {
		case "done":
			maps.Copy(seen, message)
			seen[event] = true
		case "output", "held":
			seen[event] = true
		default:
			hooks = append(hooks, fmt.Sprint(event, ":", message["attempt"]))
		}
		if event == "retryScheduled" {
			retries = append(retries, message)
		}
	}
	seen["hooks"], seen["retries"] = strings.Join(hooks, " "), retries

	encoded, _ := seen["body"].(string)
	body, _ := base64.StdEncoding.DecodeString(encoded)
	seen["body"] = string(body)
	seen["intact"] = seen["done"] == true && bytes.Equal(body, c.script.Sent())
	return seen
}

func (c *call) observeProvider() object {
	var sent []any
	for _, request := range c.script.Requests() {
		headers := object{}
		for name, value := range request.Headers {
			headers[name] = value
		}
		sent = append(sent, object{
			"origin": request.Origin, "path": request.Path, "query": request.Query,
			"headers": headers, "body": request.Body,
		})
	}
	return object{"attempts": len(sent), "sent": sent, "open": c.script.Open()}
}

func (c *call) observeDecider() object {
	var asked, answers, reported []any
	exchanges, reports := c.recorder.recorded(c.requestID())
	for _, e := range exchanges {
		asked = append(asked, asObject(e.question))
		if e.answer != nil {
			answers = append(answers, asObject(e.answer))
		}
	}
	for _, report := range reports {
		reported = append(reported, asObject(report))
	}
	return object{"asked": asked, "answers": answers, "reports": reported, "pending": c.recorder.pending.Load()}
}

// await polls until check passes.
func (c *call) await(limit time.Duration, check func() error) error {
	end := time.Now().Add(limit)
	for {
		err := check()
		if err == nil || time.Now().After(end) {
			return err
		}
		select {
		case <-c.adapter.exited:
			return errors.New("the adapter exited")
		case <-time.After(tick):
		}
	}
}

// follow takes the call through a step.
func (c *call) follow(s step) error {
	err := c.await(patience, func() error { return match("", s.When, c.observe()) })
	if err != nil {
		return fmt.Errorf("waiting to %s: %w", s.Then, err)
	}
	switch s.Then {
	case "continue":
		return nil
	case "cancel":
		c.adapter.send(object{"op": "cancel", "id": c.command["id"]})
	case "hang":
		c.recorder.hung.Store(true)
		c.script.Release()
	case "release":
		c.script.Release()
	}
	err = c.await(patience, func() error { return match("", object{"done": true}, c.observeAdapter()) })
	if err != nil {
		return fmt.Errorf("the call did not end, after %q: %w", c.observeAdapter()["hooks"], err)
	}
	return errors.Join(c.checkExpected(s.Expect), c.checkAttempts(), c.checkQuestions())
}

// lateKeys are the observations that may still change after the call's end.
var lateKeys = []string{"open", "pending", "reports"}

func (c *call) checkExpected(stated object) error {
	expect := object{"open": 0}
	if stated["error"] == nil {
		expect["error"], expect["intact"] = nil, true
	}
	maps.Copy(expect, stated)
	if !c.hasHooks {
		for _, key := range hookKeys {
			delete(expect, key)
		}
	}

	settled := maps.Clone(expect)
	for _, key := range lateKeys {
		delete(settled, key)
	}
	if err := match("", settled, c.observe()); err != nil {
		return err
	}
	return c.await(patience/2, func() error { return match("", expect, c.observe()) })
}
