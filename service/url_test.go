package service_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/retry-decider/decider/internal/testbin"
)

// origin serves a policy, in a way that a test can change.
type origin struct {
	*httptest.Server
	mu      sync.Mutex
	handler http.HandlerFunc
	latest  http.Header
}

func newOrigin(t *testing.T, handler http.HandlerFunc) *origin {
	o := &origin{handler: handler}
	o.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		o.mu.Lock()
		handler := o.handler
		o.latest = r.Header
		o.mu.Unlock()
		handler(w, r)
	}))
	t.Cleanup(o.Close)
	return o
}

func (o *origin) set(handler http.HandlerFunc) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.handler, o.latest = handler, nil
}

func (o *origin) awaitHeader(t *testing.T, name, value string) {
	t.Helper()
	testbin.Eventually(t, "a poll sends "+name+": "+value, func() bool {
		o.mu.Lock()
		defer o.mu.Unlock()
		return o.latest.Get(name) == value
	})
}

func tagged(etag, content string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("ETag", `"`+etag+`"`)
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader(content))
	}
}

func down(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) }

func TestURLKeepsOnlyTheValidatorOfAGoodLoad(t *testing.T) {
	t.Parallel()
	o := newOrigin(t, tagged("a", fixedPolicy(1)))
	token := newFile(t, "first\n")
	d := serve(t, "--policy", o.URL+"/policy.yaml", "--policy-interval", "20ms", "--policy-token-file", token)
	o.awaitHeader(t, "If-None-Match", `"a"`)
	o.awaitHeader(t, "Authorization", "Bearer first")
	if got := d.policy(); got.Source != o.URL+"/policy.yaml" || strings.Contains(d.Log(), "reload") {
		t.Errorf("%v\n%s", got, d.Log())
	}

	o.set(tagged("b", badPolicy))
	d.awaitError("maxRetrys")
	o.set(tagged("a", fixedPolicy(1))) // rolled back, so the answer is 304
	d.awaitPolicy(1)

	o.set(func(w http.ResponseWriter, _ *http.Request) { // cut short where it is still a valid policy
		w.Header().Set("ETag", `"c"`)
		w.Header().Set("Content-Length", "9999")
		_, _ = io.WriteString(w, fixedPolicy(9))
	})
	d.awaitError("unexpected EOF")
	o.set(tagged("c", `{"retry": {"base": {"maxRetries": 1, "baseDelayMs": 2,
		"maxDelayMs": 2, "delayStrategy": "fixed"}}}`))
	d.awaitPolicy(2)

	o.set(func(w http.ResponseWriter, _ *http.Request) {
		var err error
		for err == nil {
			_, err = io.WriteString(w, strings.Repeat("# without end\n", 1000))
		}
	})
	d.awaitError("1 MiB")
	replace(token, "second\n")
	o.awaitHeader(t, "Authorization", "Bearer second")
}

func TestURLWithLastModified(t *testing.T) {
	t.Parallel()
	dated := func(modified time.Time, n int) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Date", "Wed, 01 Jan 2020 00:00:09 GMT")
			http.ServeContent(w, r, "", modified, strings.NewReader(fixedPolicy(n)))
		}
	}
	start := time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)
	o := newOrigin(t, dated(start, 1))
	d := serve(t, "--policy", o.URL, "--policy-interval", "20ms")
	o.awaitHeader(t, "If-Modified-Since", start.Format(http.TimeFormat))

	o.set(dated(start.Add(-time.Hour), 2)) // an older file is restored, which only SIGHUP can find
	d.hangUp()
	d.awaitPolicy(2)

	for n := 3; n <= 4; n++ { // two changes within the current second
		o.set(dated(start.Add(9*time.Second), n))
		d.awaitPolicy(n)
	}
}

func TestFileServesUntilTheURLAnswers(t *testing.T) {
	t.Parallel()
	o, path := newOrigin(t, down), newFile(t, fixedPolicy(1))
	cmd := testbin.Command(t, "serve", "--listen", "127.0.0.1:0", "--http-listen", "127.0.0.1:0",
		"--policy-interval", "20ms")
	cmd.Env = append(cmd.Env, "DECIDER_POLICY="+o.URL+" "+path)
	d := connect(t, testbin.Start(t, cmd))
	if got := d.policy(); d.delay() != 1 || got.Source != path || !strings.Contains(got.LastError, "503") {
		t.Errorf("at the start: %v", got)
	}
	replace(path, fixedPolicy(2))
	testbin.Eventually(t, "the file's change is in force", func() bool { return d.delay() == 2 })

	o.set(tagged("a", fixedPolicy(3)))
	d.awaitPolicy(3)

	o.set(down)
	replace(path, fixedPolicy(4))
	testbin.Eventually(t, "the file is read", func() bool {
		return d.metric(`decider_reloads_total{subject="policy_file",success="true"}`) == 2
	})
	d.awaitError("503")
	if d.delay() != 3 {
		t.Errorf("the URL's last good policy gave way: %v", d.policy())
	}
}

func TestURLProblemsStopTheStart(t *testing.T) {
	t.Parallel()
	good := newFile(t, fixedPolicy(1))
	for want, policies := range map[string][]string{
		"503 Service Unavailable": {newOrigin(t, down).URL},
		"no policy":               {newOrigin(t, tagged("a", "")).URL},
		"maxRetrys":               {newOrigin(t, tagged("a", badPolicy)).URL},
		"no such file":            {newOrigin(t, tagged("a", fixedPolicy(1))).URL, good + ".missing"},
		"too many redirects":      {newOrigin(t, http.RedirectHandler("/", http.StatusFound).ServeHTTP).URL},
	} {
		args := []string{"serve", "--listen", "127.0.0.1:0", "--http-listen", "off"}
		for _, policy := range policies {
			args = append(args, "--policy", policy)
		}
		out, status := run(t, nil, args...)
		wantText(t, fmt.Sprint(out, "status ", status), want, "status 1")
	}
}

func TestFileServesWhileTheURLGivesNoPolicy(t *testing.T) {
	t.Parallel()
	contents := []string{"<html><body>Back soon</body></html>", `{"status": "maintenance"}`, "", badPolicy}
	for _, content := range contents {
		o, path := newOrigin(t, tagged("a", content)), newFile(t, fixedPolicy(1))
		d := serve(t, "--policy", o.URL, "--policy", path, "--policy-interval", "20ms")
		got := d.policy()
		if got.Source != path || got.LastError == "" || d.metric(`decider_reload_failing{subject="policy_url"}`) != 1 {
			t.Errorf("%q: %v", content, got)
		}
		wantText(t, d.Log(), "reload failed")
		o.set(tagged("b", fixedPolicy(2)))
		d.awaitPolicy(2)
	}
}

// withoutLength serves each content in turn, and then the last for ever. Only the end of the connection ends it.
func withoutLength(contents ...string) http.HandlerFunc {
	var served atomic.Int64
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Transfer-Encoding", "identity")
		_, _ = io.WriteString(w, contents[min(int(served.Add(1)), len(contents))-1])
	}
}

func TestCutResponseWithNoLengthIsNotLoaded(t *testing.T) {
	t.Parallel()
	o := newOrigin(t, withoutLength(fixedPolicy(1)))
	d := serve(t, "--policy", o.URL, "--policy-interval", "20ms")
	half, _ := halves(2)
	o.set(withoutLength(half, half, fixedPolicy(2)))
	d.awaitPolicy(2)
	o.set(withoutLength(strings.TrimSpace(half)))
	d.awaitError("within a line")
	o.set(withoutLength(half)) // a proxy cuts each response at the same place
	d.awaitError("the start of the last good one")

	o.set(tagged("a", fixedPolicy(3)))
	d.awaitPolicy(3)
	half, _ = halves(4)
	o.set(withoutLength(half))
	d.awaitError("earlier ones had")
	d.wantOnlyWholePolicies()
}

func TestEndMarkerLetsAShorterResponseWithNoLengthLoad(t *testing.T) {
	t.Parallel()
	o := newOrigin(t, withoutLength(fixedPolicy(1)+"...\n"))
	d := serve(t, "--policy", o.URL, "--policy-interval", "20ms")
	o.set(withoutLength(fixedPolicy(2)))
	d.awaitError("earlier ones had")

	shorter, _ := halves(1)
	o.set(withoutLength(shorter + "...\r\n"))
	testbin.Eventually(t, "the group is gone", func() bool { return len(d.policy().Groups) == 0 })
}
