package conformance

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"
)

// trial is one run of a scenario.
type trial struct {
	*lab
	scenario
	proxy    *proxy
	deciders []decider // what the client talks to: the proxy, or the scenario's replicas
	addrs    []string
	calls    int
}

type decider interface {
	Start() error
	Stop()
}

func (t *trial) listen() error {
	t.proxy = &proxy{upstream: t.upstream, addr: "127.0.0.1:0"}
	if t.Serve == nil {
		if err := t.proxy.Start(); err != nil {
			return err
		}
		t.deciders, t.addrs = []decider{t.proxy}, []string{t.proxy.addr}
	}
	for _, flags := range t.Serve {
		replica, err := t.serve(t.expandAll(flags))
		if err != nil {
			return err
		}
		t.deciders, t.addrs = append(t.deciders, replica), append(t.addrs, replica.Addr)
	}
	return nil
}

func (t *trial) stop() {
	for _, d := range t.deciders {
		d.Stop()
	}
}

func (t *trial) expand(text string) string {
	return strings.NewReplacer("$DIR", t.dir, "$UPSTREAM", t.addr, "$ADDR", strings.Join(t.addrs, ",")).Replace(text)
}

func (t *trial) expandAll(texts []string) (expanded []string) {
	for _, text := range texts {
		expanded = append(expanded, t.expand(text))
	}
	return expanded
}

func (t *trial) run() (err error) {
	adapter := t.adapter
	if t.Env != nil {
		if adapter, err = startAdapter(t.Adapter, t.expandAll(t.Env)); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, adapter.close()) }()
	}
	for i, s := range t.Steps {
		if err := t.runStep(adapter, s); err != nil {
			return fmt.Errorf("step %d: %w", i+1, err)
		}
	}
	return nil
}

func (t *trial) runStep(adapter *adapter, s step) (err error) {
	switch s.Decider {
	case "stop":
		t.deciders[0].Stop()
	case "start":
		err = t.deciders[0].Start()
	case "hang":
		t.proxy.hung.Store(true)
	}
	for i := 0; i <= s.Repeat && err == nil; i++ {
		err = t.newCall(adapter, s).run(s)
		for end := time.Now().Add(patience); err != nil && s.Eventually && time.Now().Before(end); {
			time.Sleep(5 * tick)
			err = t.newCall(adapter, s).run(s)
		}
	}
	return err
}

func (t *trial) newCall(adapter *adapter, s step) *call {
	t.calls++
	// The wait for a decision is long, so that a loaded machine does not call in the stand-in.
	config := overlay(object{"addr": "$ADDR", "timeoutMs": 15000}, t.Config)
	for key, value := range config {
		if text, ok := value.(string); ok {
			config[key] = t.expand(text)
		}
	}
	script := t.provider.Script(s.Replies...)
	command := object{
		"op": "call", "id": fmt.Sprint(t.Name, " #", t.calls), "client": t.Name, "config": config, "via": "http",
		"method":    "POST",
		"url":       script.URL + cmp.Or(s.Path, "/v1/chat/completions") + "?key=" + secret,
		"headers":   object{"content-type": "application/json", "authorization": "Bearer " + secret},
		"body":      `{"messages":[{"role":"user","content":"` + secret + `","model":"inner"}],"model":"mock-1"}`,
		"requestId": fmt.Sprint("r", t.calls),
	}
	return &call{command: overlay(command, s.Call), adapter: adapter, script: script, proxy: t.proxy}
}
