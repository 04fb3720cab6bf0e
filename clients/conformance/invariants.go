package conformance

import (
	"errors"
	"fmt"
	"strings"
)

// This file has what every call must satisfy, whatever its step expects.

const (
	maxBodyBytes = 64 << 10
	// timerSlackMs allows for timers that round down.
	timerSlackMs = 2
)

// checkAttempts holds each retry to the same request, and to the wait that was announced.
func (c *call) checkAttempts() error {
	requests := c.script.Requests()
	body, _ := c.command["body"].(string)
	headers, _ := c.command["headers"].(object)
	key, _ := headers["authorization"].(string)
	for i, request := range requests {
		unchanged := request.Body == body && request.Headers["authorization"] == key
		if !unchanged && !c.hasRoutes {
			return fmt.Errorf("attempt %d lost its body or its key", i+1)
		}
	}
	delays := c.announcedDelays()
	for i := 1; i < len(requests); i++ {
		delayMs, announced := delays[i]
		if !announced && c.hasHooks {
			return fmt.Errorf("retry %d was not announced", i)
		}
		waitedMs := requests[i].AtMs - requests[i-1].AtMs
		if waitedMs+timerSlackMs < delayMs {
			return fmt.Errorf("retry %d waited %d ms, not %d ms", i, waitedMs, delayMs)
		}
	}
	return nil
}

// announcedDelays returns the wait after each failed attempt, by its number: the hooks', or else the decider's.
func (c *call) announcedDelays() map[int]int64 {
	delays := map[int]int64{}
	if c.hasHooks {
		for i, retry := range c.observeAdapter()["retries"].([]any) {
			delayMs, _ := retry.(object)["delayMs"].(float64)
			delays[i+1] = int64(delayMs)
		}
		return delays
	}
	exchanges, _ := c.recorder.recorded(c.requestID())
	for _, e := range exchanges {
		delays[int(e.question.Attempt)] = int64(e.answer.GetDelayMs())
	}
	return delays
}

// checkQuestions holds the client to the decider's answers, and to what it may tell the decider.
func (c *call) checkQuestions() error {
	exchanges, reports := c.recorder.recorded(c.requestID())
	if strings.Contains(fmt.Sprint(reports), secret) {
		return fmt.Errorf("a secret reached the decider: %v", reports)
	}
	retries := c.observeAdapter()["retries"].([]any)
	var problems []error
	for i, e := range exchanges {
		question := e.question
		if strings.Contains(question.String(), secret) {
			return fmt.Errorf("a secret reached the decider: %.1000s", question)
		}
		if len(question.Body) > maxBodyBytes {
			return fmt.Errorf("asked[%d]: a body of %d bytes", i, len(question.Body))
		}
		if question.RequestId != exchanges[0].question.RequestId {
			return fmt.Errorf("asked[%d]: the request id changed", i)
		}
		if i > 0 && exchanges[i-1].answer != nil && question.Attempt == exchanges[i-1].question.Attempt+1 {
			want := object{"history": exchanges[i-1].answer.History}
			problems = append(problems, match(fmt.Sprintf("asked[%d]", i), want, asObject(question)))
		}
		if e.answer != nil && int(question.Attempt) <= len(retries) {
			want := object{
				"attempt": question.Attempt, "requestId": question.RequestId,
				"delayMs": float64(e.answer.DelayMs), "reason": e.answer.Reason.String(),
			}
			retry := question.Attempt - 1
			problems = append(problems, match(fmt.Sprintf("retries[%d]", retry), want, retries[retry]))
		}
	}
	return errors.Join(problems...)
}

// checkSentAfter holds the call's first attempt to a time after that of an earlier call.
func (c *call) checkSentAfter(earlier *call, minMs int64) error {
	ours, theirs := c.script.Requests(), earlier.script.Requests()
	if len(ours) == 0 || len(theirs) == 0 {
		return errors.New("notBefore: a call was never sent")
	}
	waitedMs := ours[0].AtMs - theirs[0].AtMs
	if waitedMs+timerSlackMs < minMs {
		return fmt.Errorf("notBefore: sent after %d ms, not %d ms", waitedMs, minMs)
	}
	return nil
}
