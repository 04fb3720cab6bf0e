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
)

const (
	// secret is in each call's key, URL query and prompt. It must reach neither the decider nor a log.
	secret = "hunter2"
	// patience bounds every wait. Only a failing scenario uses it up.
	patience = 20 * time.Second
	tick     = 20 * time.Millisecond
)

// call is one command under way, and the three places that see it.
type call struct {
	command object
	adapter *adapter
	script  *provider.Script
	proxy   *proxy
}

// observe gathers the call so far: the fields of the adapter's `done` message, and those named here.
func (c *call) observe() object {
	id := c.command["requestId"]
	seen := object{
		"attempts": len(c.script.Requests()), // requests that the provider received
		"open":     c.script.Open(),          // its replies still under way
		"asked":    c.proxy.recorded("asked", id),
		"answers":  c.proxy.recorded("answers", id),
		"reports":  c.proxy.recorded("reports", id),
		"pending":  c.proxy.pending.Load(), // Decide calls still under way
	}
	var hooks []string
	var retries []any
	for _, message := range c.adapter.messagesOf(c.command["id"]) {
		switch event := fmt.Sprint(message["event"]); event {
		case "done":
			maps.Copy(seen, message)
			fallthrough
		case "output":
			seen[event] = true
		case "retryScheduled":
			retries = append(retries, message)
			fallthrough
		default:
			hooks = append(hooks, fmt.Sprint(event, ":", message["attempt"]))
		}
	}
	seen["hooks"], seen["retries"] = strings.Join(hooks, " "), retries
	encoded, _ := seen["body"].(string)
	body, _ := base64.StdEncoding.DecodeString(encoded)
	seen["body"], seen["intact"] = string(body), seen["done"] == true && bytes.Equal(body, c.script.Sent())
	return seen
}

// await polls until the call matches pattern.
func (c *call) await(pattern object, limit time.Duration) error {
	for end := time.Now().Add(limit); ; {
		err := match("", pattern, c.observe())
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

func (c *call) run(s step) error {
	c.adapter.send(c.command)
	if err := c.await(s.When, patience); err != nil {
		return fmt.Errorf("waiting to %s: %w", s.Then, err)
	}
	switch s.Then {
	case "continue":
		return nil
	case "cancel":
		c.adapter.send(object{"op": "cancel", "id": c.command["id"]})
	case "hang":
		c.proxy.hung.Store(true)
		fallthrough
	case "release":
		c.script.Release()
	}
	if err := c.await(object{"done": true}, patience); err != nil {
		return fmt.Errorf("the call did not end, after %q: %w", c.observe()["hooks"], err)
	}
	expect := object{"open": 0}
	if s.Expect["error"] == nil {
		expect["error"], expect["intact"] = nil, true
	}
	maps.Copy(expect, s.Expect)
	// Reports and closed connections may come after the call's end, but a decision does not change.
	if err := match("decision", expect["decision"], c.observe()["decision"]); err != nil && expect["decision"] != nil {
		return err
	}
	return errors.Join(c.await(expect, patience/2), c.checkAttempts(), c.checkQuestions())
}

// checkAttempts holds each retry to the same request and to the wait that was announced.
func (c *call) checkAttempts() error {
	requests, retries := c.script.Requests(), c.observe()["retries"].([]any)
	if len(requests) > len(retries)+1 {
		return fmt.Errorf("%d requests, but only %d retries were announced", len(requests), len(retries))
	}
	for i, request := range requests {
		if body, _ := c.command["body"].(string); request.Body != body || request.Headers["authorization"] != "Bearer "+secret {
			return fmt.Errorf("attempt %d lost its body or its key", i+1)
		}
		if i == 0 {
			continue
		}
		delay, _ := retries[i-1].(object)["delayMs"].(float64)
		// Timers may round down.
		if waited := request.AtMs - requests[i-1].AtMs; float64(waited+2) < delay {
			return fmt.Errorf("retry %d waited %d ms, not %v ms", i, waited, delay)
		}
	}
	return nil
}

// checkQuestions holds the client to the decider's answers, and to what it may tell the decider.
func (c *call) checkQuestions() error {
	seen := c.observe()
	asked, answers := seen["asked"].([]any), seen["answers"].([]any)
	if strings.Contains(fmt.Sprint(asked, seen["reports"]), secret) {
		return fmt.Errorf("a secret reached the decider: %.1000s", fmt.Sprint(asked))
	}
	var problems []error
	for i, question := range asked {
		problems = append(problems, match(fmt.Sprintf("asked[%d]", i), object{"requestId": asked[0].(object)["requestId"]}, question))
		if size := question.(object)["bodyBytes"].(int); size > 64<<10 {
			problems = append(problems, fmt.Errorf("asked[%d]: a body of %d bytes", i, size))
		}
	}
	for i, retry := range seen["retries"].([]any) {
		if i < len(answers) {
			answer := answers[i].(object)
			delay, _ := answer["delayMs"].(float64)
			want := object{"attempt": i + 1, "delayMs": delay, "reason": answer["reason"], "requestId": asked[0].(object)["requestId"]}
			problems = append(problems, match(fmt.Sprintf("retries[%d]", i), want, retry))
		}
	}
	return errors.Join(problems...)
}
