// Command adapter puts the Go client behind the conformance suite's adapter protocol.
package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"log"
	"net/http"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/retry-decider/decider/clients/go/retrydecider"
)

type command struct {
	retrydecider.Options
	Op, ID, Client, Via, Method, URL, Body string
	Headers                                map[string]string
	OneShot, CircuitOpen, HookThrows       bool
	DeadlineMs                             int
	Config                                 struct {
		retrydecider.Config
		TimeoutMs, StallTimeoutMs int
		WholeStreams              bool
		Routes                    []retrydecider.Route
	}
	Facts struct {
		retrydecider.Failure
		Headers map[string]string
		Error   string
	}
}

type message = map[string]any

type commandKey struct{}

var (
	writing sync.Mutex
	stdout  = json.NewEncoder(os.Stdout)
)

func main() {
	clients, cancels := map[string]*retrydecider.Decider{}, map[string]context.CancelFunc{}
	for stdin := json.NewDecoder(os.Stdin); stdin.More(); {
		var c command
		err := stdin.Decode(&c)
		if c.Op == "cancel" {
			cancels[c.ID]()
			continue
		}
		if err == nil && clients[c.Client] == nil {
			c.Config.Timeout = time.Duration(c.Config.TimeoutMs) * time.Millisecond
			c.Config.Hooks, c.Config.Defaults.Routes = hooks, c.Config.Routes
			c.Config.Defaults.StallTimeout = time.Duration(c.Config.StallTimeoutMs) * time.Millisecond
			c.Config.Defaults.WholeStreams = c.Config.WholeStreams
			clients[c.Client], err = retrydecider.New(c.Config.Config)
		}
		if err != nil {
			log.Fatal(err)
		}
		ctx := retrydecider.WithOptions(context.WithValue(context.Background(), commandKey{}, &c), c.Options)
		if c.DeadlineMs > 0 {
			ctx, cancels[c.ID] = context.WithTimeout(ctx, time.Duration(c.DeadlineMs)*time.Millisecond)
		} else {
			ctx, cancels[c.ID] = context.WithCancel(ctx)
		}
		go c.run(ctx, clients[c.Client])
	}
}

func emit(ctx context.Context, event string, m message) {
	m["id"], m["event"] = ctx.Value(commandKey{}).(*command).ID, event
	writing.Lock()
	defer writing.Unlock()
	_ = stdout.Encode(m)
}

var hooks = retrydecider.Hooks{
	OnHeld: func(ctx context.Context, a retrydecider.Attempt) {
		emit(ctx, "held", message{"attempt": a.Number})
	},
	BeforeRequest: func(ctx context.Context, a retrydecider.Attempt) error {
		emit(ctx, "beforeRequest", message{"attempt": a.Number})
		return nil
	},
	OnError: func(ctx context.Context, a retrydecider.Attempt, f *retrydecider.Failure) {
		emit(ctx, "onError", message{"attempt": a.Number})
		c := ctx.Value(commandKey{}).(*command)
		f.CircuitOpen = c.CircuitOpen
		if c.HookThrows {
			panic("the hook throws")
		}
	},
	OnSuccess: func(ctx context.Context, a retrydecider.Attempt) {
		emit(ctx, "onSuccess", message{"attempt": a.Number})
	},
	OnRetryScheduled: func(ctx context.Context, a retrydecider.Attempt, d retrydecider.Decision) {
		m := describe(d)
		m["attempt"], m["requestId"] = a.Number, a.RequestID
		emit(ctx, "retryScheduled", m)
	},
	OnRetryStarted: func(ctx context.Context, a retrydecider.Attempt, _ retrydecider.Decision) {
		emit(ctx, "retryStarted", message{"attempt": a.Number})
	},
}

func describe(d retrydecider.Decision) message {
	return message{
		"action": d.Action.String(), "reason": d.Reason.String(), "failureClass": d.FailureClass.String(),
		"delayMs": d.DelayMs, "resume": d.Resume, "standIn": d.StandIn,
		"history": d.History, "uncertain": d.Uncertain, "scope": d.Scope.String(), "route": d.Route,
		"message": d.Message,
	}
}

// statusError carries a response, as an SDK's error does.
type statusError struct{ Response *http.Response }

func (e statusError) Error() string { return e.Response.Status }

func (c *command) run(ctx context.Context, d *retrydecider.Decider) {
	result := message{}
	var err error
	if c.Via == "decide" {
		var decision retrydecider.Decision
		decision, err = d.Decide(ctx, c.failure())
		if err == nil {
			result["decision"] = describe(decision)
		}
	} else {
		err = c.fetch(ctx, d, result)
	}
	if err != nil {
		result["error"] = err.Error()
	}
	emit(ctx, "done", result)
}

func (c *command) failure() retrydecider.Failure {
	failure := c.Facts.Failure
	failure.Header = header(c.Facts.Headers)
	if c.Facts.Error != "" {
		failure.Err = errors.New(c.Facts.Error)
	}
	return failure
}

func (c *command) fetch(ctx context.Context, d *retrydecider.Decider, result message) (err error) {
	var response *http.Response
	if c.Via == "http" {
		response, err = c.send(ctx, d.Transport(nil))
	} else {
		response, err = retrydecider.Retry(ctx, d, c.sendPlain)
	}
	for _, source := range []any{response, err} {
		if decision, ok := retrydecider.DecisionOf(source); ok {
			result["decision"] = describe(decision)
		}
		if route := retrydecider.RouteOf(source); route != "" {
			result["route"] = route
		}
	}
	if response == nil {
		return err
	}
	defer response.Body.Close()
	headers := message{}
	for name := range response.Header {
		headers[strings.ToLower(name)] = response.Header.Get(name)
	}
	reader := bufio.NewReader(response.Body)
	_, readErr := reader.Peek(1)
	var body []byte
	if readErr == nil {
		emit(ctx, "output", message{})
		body, readErr = io.ReadAll(reader)
	}
	result["status"], result["headers"], result["body"] = response.StatusCode, headers, body
	if errors.Is(readErr, io.EOF) {
		return err
	}
	return cmp.Or(err, readErr)
}

// sendPlain is the function that Retry wraps. Like an SDK, it makes an error of a status.
func (c *command) sendPlain(ctx context.Context, _ *retrydecider.Attempt) (*http.Response, error) {
	response, err := c.send(ctx, http.DefaultTransport)
	if err == nil && response.StatusCode >= 400 {
		err = statusError{response}
	}
	return response, err
}

func (c *command) send(ctx context.Context, transport http.RoundTripper) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, c.Method, c.URL, strings.NewReader(c.Body))
	if err != nil {
		return nil, err
	}
	request.Header = header(c.Headers)
	if c.OneShot {
		request.GetBody = nil
	}
	client := http.Client{
		Transport:     transport,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	return client.Do(request)
}

func header(fields map[string]string) http.Header {
	h := http.Header{}
	for name, value := range fields {
		h.Set(name, value)
	}
	return h
}
