package retrydecider

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/retry-decider/decider/clients/go/internal/dialect"
	"github.com/retry-decider/decider/internal/testbin"
)

const linedPolicy = `retry: {base: {maxRetries: 5, baseDelayMs: 100, maxDelayMs: 600000, line: true}}`

// sendThrough makes one call to a model, and reports whether it was answered.
func sendThrough(ctx context.Context, d *Decider, model string, send sendFunc) bool {
	body := strings.NewReader(`{"model":"` + model + `"}`)
	request, _ := http.NewRequestWithContext(ctx, "POST", "http://provider.test"+chatPath, body)
	response, err := d.Middleware(request, send)
	return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
}

func answer(*http.Request) (*http.Response, error) {
	return respond(200, "application/json", strings.NewReader(`{"text":"Hello"}`)), nil
}

func TestHeldCallsAreVisibleAndGoOldestFirstWithAllTheirRetries(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log bytes.Buffer
		var held atomic.Int32
		var order []string
		d := newClient(t, Config{
			Policy: loadPolicy(t, linedPolicy),
			Logger: slog.New(slog.NewTextHandler(&log, nil)),
			Hooks:  Hooks{OnHeld: func(context.Context, Attempt) { held.Add(1) }},
		})
		var mu sync.Mutex
		var calls sync.WaitGroup
		began := time.Now()
		for i := range 5 {
			calls.Go(func() {
				sendThrough(t.Context(), d, "m", func(r *http.Request) (*http.Response, error) {
					mu.Lock()
					defer mu.Unlock()
					order = append(order, fmt.Sprint(i))
					if time.Since(began) < time.Minute {
						return refusal("60"), nil
					}
					return answer(r)
				})
			})
			time.Sleep(time.Second)
		}
		calls.Wait()
		// The first call sleeps out its own wait, so another may be the scout.
		followers := strings.ReplaceAll(strings.Join(order, ""), "0", "")
		if len(order) != 6 || followers != "1234" {
			t.Errorf("the calls went in the order %v", order)
		}
		if held.Load() < 4 || strings.Count(log.String(), "held in line") != int(held.Load()) {
			t.Errorf("the hook ran %d times, and the log is:\n%s", held.Load(), &log)
		}
	})
}

func TestOnHeldRunsOnceForACall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log bytes.Buffer
		var held atomic.Int32
		d := newClient(t, Config{
			Policy: loadPolicy(t, linedPolicy),
			Logger: slog.New(slog.NewTextHandler(&log, nil)),
			Hooks:  Hooks{OnHeld: func(context.Context, Attempt) { held.Add(1) }},
		})
		const count = 3
		var calls sync.WaitGroup
		for range count {
			calls.Go(func() {
				sendThrough(t.Context(), d, "m", func(*http.Request) (*http.Response, error) {
					return refusal("10"), nil
				})
			})
			time.Sleep(time.Second)
		}
		calls.Wait()
		if waits := strings.Count(log.String(), "held in line"); held.Load() > count || waits <= count {
			t.Errorf("the hook ran %d times for %d waits of %d calls", held.Load(), waits, count)
		}
	})
}

func TestLinesAreBoundedAndDroppedWhenIdle(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := newClient(t, Config{Policy: loadPolicy(t, linedPolicy)})
		impatient := WithOptions(t.Context(), Options{WaitLimit: time.Second})
		began := time.Now()
		sendThrough(impatient, d, "closed", func(*http.Request) (*http.Response, error) { return refusal("300"), nil })
		for i := range 2 * dialect.MaxLines {
			sendThrough(t.Context(), d, fmt.Sprint(i), answer)
		}
		if len(d.lines.byKey) != dialect.MaxLines {
			t.Errorf("there are %d lines", len(d.lines.byKey))
		}

		time.Sleep(2 * lineIdleTime)
		sendThrough(t.Context(), d, "closed", answer)
		if len(d.lines.byKey) != 1 || time.Since(began) < 300*time.Second {
			t.Errorf("there are %d lines, and the closed one held for %v", len(d.lines.byKey), time.Since(began))
		}
	})
}

func TestACallIsServedWhileEveryLineIsInUse(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := newClient(t, Config{Policy: loadPolicy(t, linedPolicy)})
		var answered atomic.Int32
		var calls sync.WaitGroup
		for i := range dialect.MaxLines + 10 {
			calls.Go(func() {
				began := time.Now()
				send := func(r *http.Request) (*http.Response, error) {
					if time.Since(began) < time.Second {
						return refusal("1"), nil
					}
					return answer(r)
				}
				if sendThrough(t.Context(), d, fmt.Sprint(i), send) {
					answered.Add(1)
				}
			})
		}
		calls.Wait()
		if answered.Load() != dialect.MaxLines+10 || len(d.lines.byKey) != dialect.MaxLines {
			t.Errorf("%d calls were answered, with %d lines", answered.Load(), len(d.lines.byKey))
		}
	})
}

func TestWhatVariesBetweenOneAccountsCallsSplitsNoLine(t *testing.T) {
	hash := func(query string, header http.Header) uint64 {
		request := post()
		request.URL.RawQuery, request.Header = query, header
		return hashCredentials(request)
	}
	signed := func(keyID, signature string) http.Header {
		return http.Header{"Authorization": {"AWS4-HMAC-SHA256 Credential=" + keyID + "/2026, Signature=" + signature}}
	}
	withKey := func(name, value string) http.Header { return http.Header{"X-Api-Key": {"k"}, name: {value}} }
	for name, c := range map[string]struct {
		a, b uint64
		same bool
	}{
		"a signature":    {hash("", signed("A", "1")), hash("", signed("A", "2")), true},
		"a cookie":       {hash("", withKey("Cookie", "1")), hash("", withKey("Cookie", "2")), true},
		"a trace":        {hash("n=1", withKey("Traceparent", "1")), hash("n=2", withKey("Traceparent", "2")), true},
		"an access key":  {hash("", signed("A", "1")), hash("", signed("B", "1")), false},
		"a project":      {hash("", withKey("Openai-Project", "1")), hash("", withKey("Openai-Project", "2")), false},
		"a key in a URL": {hash("key=1", nil), hash("key=2", nil), false},
	} {
		if (c.a == c.b) != c.same {
			t.Errorf("two calls that differ in %s share a line: %t", name, !c.same)
		}
	}
}

// deadRoute is a provider that refuses every call until it recovers.
type deadRoute struct {
	recovered atomic.Bool
	arrived   atomic.Int32
	// crowd is closed once the first calls have all arrived. None is answered before.
	crowd chan struct{}
}

func (p *deadRoute) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body)
	p.arrived.Add(1)
	<-p.crowd
	if !p.recovered.Load() {
		w.WriteHeader(http.StatusServiceUnavailable)
	}
	fmt.Fprint(w, "text")
}

func TestADeadFirstRouteGetsOnlyScoutsUntilItRecovers(t *testing.T) {
	const (
		agents   = 200
		coolDown = 300 * time.Millisecond
		// A call whose failure is decided before any has closed the route still has its quick retry.
		policy = `retry: {base: {maxRetries: 8, baseDelayMs: 2000, maxDelayMs: 60000, line: true,
  lineHoldMs: 100, lineMaxHoldMs: 200, lineScoutMs: 20000, coolDownMs: 300, maxCoolDownMs: 300}}`
	)
	dead := &deadRoute{crowd: make(chan struct{})}
	first := httptest.NewServer(dead)
	defer first.Close()
	second := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "text")
	}))
	defer second.Close()
	routes := []Route{{Name: "first", URL: first.URL}, {Name: "second", URL: second.URL}}
	d := newClient(t, Config{Policy: loadPolicy(t, policy), Defaults: Options{Routes: routes}})
	client := http.Client{Transport: d.Transport(&http.Transport{MaxIdleConnsPerHost: agents})}

	// wave makes a call for each agent at once, and counts those that the first route answered.
	wave := func() int32 {
		var fromFirst atomic.Int32
		var calls sync.WaitGroup
		for range agents {
			calls.Go(func() {
				response, err := client.Post(first.URL+chatPath, "application/json", strings.NewReader(`{"model":"m"}`))
				if err != nil || response.StatusCode != http.StatusOK {
					t.Errorf("a call was lost: %v, %v", response, err)
					return
				}
				defer response.Body.Close()
				if RouteOf(response) == "first" {
					fromFirst.Add(1)
				}
			})
		}
		calls.Wait()
		return fromFirst.Load()
	}

	go func() {
		defer close(dead.crowd)
		testbin.Eventually(t, "every call is under way", func() bool { return dead.arrived.Load() == agents })
	}()
	began := time.Now()
	wave()
	for range 4 {
		time.Sleep(coolDown)
		wave()
	}
	scouts, coolDowns := dead.arrived.Load()-agents, int32(time.Since(began)/coolDown)
	t.Logf("%d scouts in %d cool-downs", scouts, coolDowns)
	// A cool-down may be jittered, so it is allowed two.
	if scouts == 0 || scouts > 2*coolDowns {
		t.Errorf("the dead route got %d calls in %d cool-downs, after those under way", scouts, coolDowns)
	}

	dead.recovered.Store(true)
	testbin.Eventually(t, "all traffic is back on the first route", func() bool { return wave() == agents })
}
