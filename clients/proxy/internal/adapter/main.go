// Command adapter puts the proxy behind the conformance suite's adapter protocol. Each of the suite's
// clients is a proxy on a loopback port, and each call is a plain HTTP request to it.
package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/retry-decider/decider/clients/go/retrydecider"
	"github.com/retry-decider/decider/clients/proxy"
)

type command struct {
	Op, ID, Client, Method, URL, Body, RequestID string
	Headers, Context                             map[string]string
	Idempotent                                   bool
	DeadlineMs                                   int
	Config                                       struct {
		retrydecider.Config
		TimeoutMs, StallTimeoutMs int
		WholeStreams              bool
		Routes                    []retrydecider.Route
	}
}

type message = map[string]any

var (
	writing sync.Mutex
	stdout  = json.NewEncoder(os.Stdout)

	// proxies holds the address of each client's proxy for each upstream.
	proxies = map[[2]string]string{}
)

func main() {
	cancels := map[string]context.CancelFunc{}
	for stdin := json.NewDecoder(os.Stdin); stdin.More(); {
		var c command
		if err := stdin.Decode(&c); err != nil {
			log.Fatal(err)
		}
		if c.Op == "cancel" {
			cancels[c.ID]()
			continue
		}
		var ctx context.Context
		ctx, cancels[c.ID] = context.WithCancel(context.Background())
		request, err := c.newRequest(ctx)
		if err != nil {
			log.Fatal(err)
		}
		go c.run(request)
	}
}

// newRequest returns the command's request, with the proxy in place of the provider and the options in headers.
func (c *command) newRequest(ctx context.Context) (*http.Request, error) {
	target, err := url.Parse(c.URL)
	if err != nil {
		return nil, err
	}
	target.Host, err = c.proxyFor(target.Scheme + "://" + target.Host)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, c.Method, target.String(), strings.NewReader(c.Body))
	if err != nil {
		return nil, err
	}
	for name, value := range c.Headers {
		request.Header.Set(name, value)
	}
	for key, value := range c.Context {
		request.Header.Add("X-Decider-Context", key+"="+value)
	}
	request.Header.Set("X-Decider-Request-Id", c.RequestID)
	if c.DeadlineMs > 0 {
		request.Header.Set("X-Decider-Deadline-Ms", strconv.Itoa(c.DeadlineMs))
	}
	if c.Idempotent {
		request.Header.Set("X-Decider-Idempotent", "true")
	}
	return request, nil
}

// proxyFor returns the address of the client's proxy, which it starts on first use.
func (c *command) proxyFor(upstream string) (string, error) {
	key := [2]string{c.Client, upstream}
	if addr := proxies[key]; addr != "" {
		return addr, nil
	}
	c.Config.Timeout = time.Duration(c.Config.TimeoutMs) * time.Millisecond
	c.Config.Defaults.StallTimeout = time.Duration(c.Config.StallTimeoutMs) * time.Millisecond
	c.Config.Defaults.WholeStreams = c.Config.WholeStreams
	p, err := proxy.New(proxy.Config{Client: c.Config.Config})
	if err != nil {
		return "", err
	}
	if c.Config.Routes == nil {
		err = p.SetUpstream(upstream)
	} else {
		err = p.SetRoutes(c.Config.Routes)
	}
	proxies[key] = httptest.NewServer(p).Listener.Addr().String()
	return proxies[key], err
}

func (c *command) emit(event string, m message) {
	m["id"], m["event"] = c.ID, event
	writing.Lock()
	defer writing.Unlock()
	_ = stdout.Encode(m)
}

func (c *command) run(request *http.Request) {
	result := message{}
	if err := c.fetch(request, result); err != nil {
		result["error"] = err.Error()
	}
	c.emit("done", result)
}

func (c *command) fetch(request *http.Request, result message) error {
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	reader := bufio.NewReader(response.Body)
	_, err = reader.Peek(1)
	var body []byte
	if err == nil {
		c.emit("output", message{})
		body, err = io.ReadAll(reader)
	}
	if route := retrydecider.RouteOf(response); route != "" {
		result["route"] = route
	}
	if response.Header.Get("X-Decider-Reason") != "" {
		result["decision"] = decisionIn(response.Header)
	}
	if strings.Contains(string(body), `"decider_proxy_error"`) {
		return errors.New(string(body)) // The provider gave no response.
	}

	headers := message{}
	for name := range response.Header {
		headers[strings.ToLower(name)] = response.Header.Get(name)
	}
	result["status"], result["headers"], result["body"] = response.StatusCode, headers, body
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// decisionIn reads the decision from the headers of a call that failed.
func decisionIn(header http.Header) message {
	text := header.Get("X-Decider-Message")
	return message{
		"action":       "ACTION_FAIL",
		"reason":       "REASON_" + strings.ToUpper(header.Get("X-Decider-Reason")),
		"failureClass": "FAILURE_CLASS_" + strings.ToUpper(header.Get("X-Decider-Class")),
		"message":      text,
		"standIn":      strings.Contains(text, "stand-in"),
	}
}
