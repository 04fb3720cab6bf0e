package retrydecider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/retry-decider/decider/clients/conformance/provider"
	"github.com/retry-decider/decider/clients/go/internal/dialect"
	"github.com/retry-decider/decider/decide"
)

const chatPath = "/v1/chat/completions"

var (
	noCredit = provider.Reply{Status: 429, Body: `{"error":{"code":"insufficient_quota"}}`}
	success  = provider.Reply{}
)

// routed is a client whose routes lead to one script, at two origins.
type routed struct {
	*provider.Script
	t       *testing.T
	decider *Decider
}

// withRoutes fills in the URLs: "second" stands for the second origin, and any other route is on the first.
func withRoutes(t *testing.T, routes []Route, replies ...provider.Reply) *routed {
	mock := provider.Start()
	t.Cleanup(mock.Close)
	routes = slices.Clone(routes)
	for i, route := range routes {
		routes[i].URL = mock.URL
		if route.URL == "second" {
			routes[i].URL = mock.SecondURL
		}
	}
	d := newClient(t, Config{Policy: decide.Builtin(), Defaults: Options{Routes: routes}})
	return &routed{mock.Script(replies...), t, d}
}

// post sends a request that has the caller's own key, and returns the response with its body read and closed.
func (r *routed) post(path, body string, header http.Header) (response http.Response, text string) {
	r.t.Helper()
	request, _ := http.NewRequest("POST", r.URL+path, strings.NewReader(body))
	request.Header.Set("Authorization", "Bearer mine")
	if header != nil {
		request.Header = header
	}
	got, err := (&http.Client{Transport: r.decider.Transport(nil)}).Do(request)
	if err != nil {
		r.t.Fatal(err)
	}
	defer got.Body.Close()
	data, _ := io.ReadAll(got.Body)
	return *got, string(data)
}

// keys lists the key of each attempt so far.
func (r *routed) keys() string {
	var keys []string
	for _, sent := range r.Requests() {
		keys = append(keys, cmp.Or(strings.TrimPrefix(sent.Headers["authorization"], "Bearer "), "none"))
	}
	return strings.Join(keys, " ")
}

var (
	mainRoute  = Route{Name: "main"}
	spareRoute = Route{Name: "spare", Key: "spare"}
	otherRoute = Route{Name: "other", URL: "second", Key: "other", Model: "big"}
	allRoutes  = []Route{mainRoute, spareRoute, otherRoute}
)

func TestNoCredentialOfTheCallersLeavesItsAccount(t *testing.T) {
	header := http.Header{"Idempotency-Key": {"kept"}}
	unlisted := []string{
		"x-acme-token", "x-auth", "x-client-secret", "x-functions-key", "x-auth-key", "accesstoken", "x-jwt",
		"x-org-id", "x-acme-organization", "x-project-id", "x-goog-quota-project", "x-my-key", "x-secret-key",
	}
	for _, name := range slices.Concat(dialect.KeyHeaders, dialect.CredentialHeaders, unlisted) {
		header.Set(name, "mine")
	}
	query := "?api-version=1&%6Bey=mine&KEY=mine"
	for _, name := range slices.Concat(dialect.KeyQueryParameters, dialect.CredentialQueryParameters) {
		query += "&" + name + "=mine"
	}
	for _, next := range []Route{spareRoute, otherRoute, {Name: "keyless", URL: "second"}} {
		r := withRoutes(t, []Route{mainRoute, next}, noCredit, success)
		r.URL = strings.Replace(r.URL, "://", "://mine:mine@", 1)
		response, _ := r.post(chatPath+query, `{"model":"m"}`, header.Clone())
		sent := r.Requests()
		if RouteOf(&response) != next.Name || sent[0].Query != query[1:] || sent[0].Headers["cookie"] != "mine" {
			t.Fatalf("%s: the first route got %v", next, sent[0])
		}
		keptTheRest := strings.HasPrefix(sent[1].Query, "api-version=1") &&
			sent[1].Headers["idempotency-key"] == "kept"
		if strings.Contains(fmt.Sprint(sent[1]), "mine") || !keptTheRest {
			t.Errorf("%s got %v", next, sent[1])
		}
		// An SDK's error may print this request.
		if response.Request.Header.Get("Authorization") != "mine" {
			t.Errorf("%s: the application sees %v", next, response.Request.Header)
		}
	}
}

func TestAnotherModelOnTheFirstOriginGetsTheCallersKey(t *testing.T) {
	r := withRoutes(t, []Route{mainRoute, {Name: "small", Model: "small"}},
		provider.Reply{Status: 404, Body: `{"error":{"code":"model_not_found"}}`}, success)
	r.post(chatPath, `{"model":"m"}`, nil)
	if r.keys() != "mine mine" || r.Requests()[1].Body != `{"model":"small"}` {
		t.Errorf("got %v", r.Requests())
	}
}

func TestARoutesKeyGoesWhereTheDialectTakesIt(t *testing.T) {
	const gemini = "/v1beta/models/g:generateContent"
	for _, c := range []struct {
		path   string
		header http.Header
		want   string
	}{
		{chatPath, http.Header{}, "authorization:Bearer spare"},
		{"/v1/speak", http.Header{"Authorization": {"Token mine"}}, "authorization:Token spare"},
		{chatPath, http.Header{"Api-Key": {"mine"}}, "api-key:spare"},
		{"/v1/messages", http.Header{"X-Api-Key": {"mine"}}, "x-api-key:spare"},
		{"/v1/messages", http.Header{"Anthropic-Version": {"1"}}, "x-api-key:spare"},
		{gemini, http.Header{}, "x-goog-api-key:spare"},
		{gemini + "?alt=sse&key=mine&b=%20", http.Header{}, "alt=sse&key=spare&b=%20"},
	} {
		r := withRoutes(t, []Route{spareRoute}, success)
		r.post(c.path, "{}", c.header)
		if sent := fmt.Sprint(r.Requests()); !strings.Contains(sent, c.want) || strings.Count(sent, "spare") != 1 {
			t.Errorf("%s with %v: the provider got %s", c.path, c.header, sent)
		}
	}
}

func TestARequestOutsideTheFirstRouteGetsNoRoutesKey(t *testing.T) {
	mock := provider.Start()
	defer mock.Close()
	script := mock.Script(noCredit)
	for _, first := range []string{mock.SecondURL, script.URL + "/v2", script.URL + "/v"} {
		routes := []Route{{Name: "main", URL: first, Key: "first"}, spareRoute}
		r := routed{script, t, newClient(t, Config{Policy: decide.Builtin(), Defaults: Options{Routes: routes}})}
		if response, _ := r.post(chatPath, `{"model":"m"}`, nil); RouteOf(&response) != "" {
			t.Errorf("%s: it took the route %s", first, RouteOf(&response))
		}
	}
	if keys := (&routed{Script: script}).keys(); keys != "mine mine mine" {
		t.Errorf("the provider got the keys %s", keys)
	}
}

func TestAnotherOriginsRedirectIsNotFollowedWithTheCallersKey(t *testing.T) {
	elsewhere := withRoutes(t, nil, success)
	redirect := provider.Reply{Status: 307, Headers: map[string]string{"location": elsewhere.URL + chatPath}}
	r := withRoutes(t, []Route{mainRoute, otherRoute}, noCredit, redirect)
	response, _ := r.post(chatPath, `{"model":"m"}`, nil)
	if _, failed := DecisionOf(&response); !failed || response.StatusCode < 400 || elsewhere.keys() != "" {
		t.Errorf("got %s, and the redirect's target got the keys %q", response.Status, elsewhere.keys())
	}
}

func TestTheTargetOfARedirectGetsNoRoutesKey(t *testing.T) {
	mock := provider.Start()
	defer mock.Close()
	target := mock.Script(success)
	location := strings.Replace(target.URL, mock.URL, mock.SecondURL, 1) + chatPath
	script := mock.Script(provider.Reply{Status: 307, Headers: map[string]string{"location": location}})
	d := newClient(t, Config{Policy: decide.Builtin(), Defaults: Options{Routes: []Route{spareRoute}}})
	(&routed{script, t, d}).post(chatPath, `{"model":"m"}`, http.Header{})
	first, second := (&routed{Script: script}).keys(), (&routed{Script: target}).keys()
	if first != "spare" || second != "none" {
		t.Errorf("the first origin got %q, and the second %q", first, second)
	}
}

func TestAnotherOriginsCookieDoesNotReachTheApplication(t *testing.T) {
	withCookie := provider.Reply{Headers: map[string]string{"set-cookie": "session=1"}}
	for next, want := range map[Route]string{spareRoute: "session=1", otherRoute: ""} {
		r := withRoutes(t, []Route{mainRoute, next}, noCredit, withCookie)
		response, _ := r.post(chatPath, `{"model":"m"}`, nil)
		if got := response.Header.Get("Set-Cookie"); got != want || RouteOf(&response) != next.Name {
			t.Errorf("%s set the cookie %q", RouteOf(&response), got)
		}
	}
}

func TestACopyOfTheCallersKeyStaysWithItsAccountAndOtherKindsOfKeyGoAlong(t *testing.T) {
	const key = "sk-mine-0123456789"
	header := http.Header{"Authorization": {"Bearer " + key}, "Referer": {"http://app.test/?k=" + key}}
	harmless := []string{"idempotency-key", "x-cache-key", "sec-websocket-key"}
	for _, name := range harmless {
		header.Set(name, "kept")
	}
	r := withRoutes(t, []Route{mainRoute, otherRoute}, noCredit, success)
	r.post(chatPath+"?k="+key, `{"model":"m"}`, header)
	sent := fmt.Sprint(r.Requests()[1])
	if strings.Contains(sent, key) || strings.Count(sent, "kept") != len(harmless) {
		t.Errorf("the other origin got %s", sent)
	}
}

func TestAMoveChangesOnlyTheModelInAPath(t *testing.T) {
	for path, want := range map[string]string{
		"/models/chat/completions":               "/models/chat/completions",
		"/openai/deployments/m/chat/completions": "/openai/deployments/big/chat/completions",
		"/v1beta/models/m%3AgenerateContent":     "/v1beta/models/big%3AgenerateContent",
		"/model/m-v1%3A0/converse":               "/model/big/converse",
	} {
		if got := swapModelInPath(path, "big"); got != want {
			t.Errorf("%s became %s", path, got)
		}
	}
}

func TestAnEarlierRoutesLongErrorIsHandedOnWhole(t *testing.T) {
	long := noCredit
	long.Body = `{"error":{"code":"insufficient_quota"},"prompt":"` + strings.Repeat("a", 300_000) + `"}`
	r := withRoutes(t, []Route{mainRoute, spareRoute}, long, provider.Reply{Error: "auth"})
	if _, body := r.post(chatPath, `{"model":"m"}`, nil); body != long.Body || r.keys() != "mine spare" {
		t.Errorf("got %d of %d bytes, after %s", len(body), len(long.Body), r.keys())
	}
}

func TestAnEmbeddingKeepsItsModelOnEveryRoute(t *testing.T) {
	routes := []Route{
		{Name: "main", Model: "chat"}, otherRoute, spareRoute, {Name: "copy", URL: "second", Key: "copy", Model: "e"},
	}
	for path, body := range map[string]string{
		"/v1/embeddings":                   `{"model":"e"}`,
		"/v1beta/models/e:embedContent":    `{}`,
		"/openai/deployments/e/embeddings": `{}`,
	} {
		r := withRoutes(t, routes, noCredit)
		r.post(path, body, nil)
		for _, sent := range r.Requests() {
			if sent.Body != body || !strings.HasSuffix(sent.Path, path) {
				t.Errorf("%s: a route got %v", path, sent)
			}
		}
		if r.keys() != "mine spare copy" {
			t.Errorf("%s: it went to %s", path, r.keys())
		}
	}
}

func TestACallThatRefersToStateStaysWithItsAccount(t *testing.T) {
	for _, fields := range []string{
		`"previous_response_id":"resp_0"`,
		`"conversation":"conv_0"`,
		`"input":[{"type":"reasoning","encrypted_content":"x"}]`,
		`"input":[{"content":[{"type":"input_file","file_id":"f"}]}]`,
		`"messages":[{"content":[{"type":"document","source":{"type":"file","file_id":"f"}}]}]`,
		`"tools":[{"type":"file_search","vector_store_ids":["v"]}]`,
		`"cachedContent":"cachedContents/c"`,
	} {
		r := withRoutes(t, allRoutes, noCredit, success, noCredit)
		r.post("/v1/responses", `{"model":"m"}`, nil) // Even a first route that is out of use keeps the next call.
		r.post("/v1/responses", `{"model":"m",`+fields+`}`, nil)
		if r.keys() != "mine spare mine" {
			t.Errorf("%s: it went to %s", fields, r.keys())
		}
	}
}

func TestAChainOfResponsesStaysWithTheAccountThatBeganIt(t *testing.T) {
	answer := func(id string) provider.Reply { return provider.Reply{Body: `{"id":"` + id + `","output":[]}`} }
	r := withRoutes(t, allRoutes, noCredit, noCredit, answer("a"), answer("b"), noCredit)
	for _, previous := range []string{"", "a", "b"} {
		r.post("/v1/responses", `{"model":"m","previous_response_id":"`+previous+`"}`, nil)
	}
	if r.keys() != "mine spare other other other" {
		t.Errorf("it went to %s", r.keys())
	}
}

func TestAReasoningItemGoesBackToTheAccountThatMadeIt(t *testing.T) {
	const item = `{"id": "rs_1","type":"reasoning","summary":[]}`
	for _, answer := range []provider.Reply{
		{Body: `{"id":"a","output":[` + item + `]}`},
		{Stream: []string{`data: {"type":"response.output_item.added","item":` + item + "}\n\n", "text", "close"}},
	} {
		r := withRoutes(t, allRoutes, noCredit, answer, success)
		r.post("/v1/responses", `{"model":"m"}`, nil)
		for _, sentBack := range []string{item, `{"type":"item_reference","id":"rs_1"}`, `{"type":"reasoning"}`} {
			r.post("/v1/responses", `{"model":"m","input":[{"role":"user"},`+sentBack+`]}`, nil)
		}
		if r.keys() != "mine spare spare spare mine" {
			t.Errorf("it went to %s", r.keys())
		}
	}
}

func TestRememberedAnswersAreBounded(t *testing.T) {
	var remembered answers
	for i := range maxAnswers + 1 {
		remembered.remember(fmt.Sprint(i), account{origin: "o"})
	}
	_, hasOldest := remembered.accountOf("0")
	_, hasNewest := remembered.accountOf(fmt.Sprint(maxAnswers))
	if hasOldest || !hasNewest || len(remembered.accounts) != maxAnswers {
		t.Errorf("%d are kept: the oldest %t, the newest %t", len(remembered.accounts), hasOldest, hasNewest)
	}
}

func TestACallThatCannotBeReadOrRepeatedDoesNotMove(t *testing.T) {
	compressed := http.Header{"Authorization": {"Bearer mine"}, "Content-Encoding": {"zstd"}}
	for name, send := range map[string]func(*routed){
		"a batch":               func(r *routed) { r.post("/v1/batches", `{"model":"m"}`, nil) },
		"a background response": func(r *routed) { r.post("/v1/responses", `{"model":"m","background":true}`, nil) },
		"a compressed body":     func(r *routed) { r.post(chatPath, "\x28\xb5\x2f\xfd", compressed) },
	} {
		r := withRoutes(t, allRoutes, noCredit, success)
		send(r)
		if r.keys() != "mine" {
			t.Errorf("%s went to %s", name, r.keys())
		}
	}
}

func TestAFormNeverGoesToARouteThatWouldChangeItsModel(t *testing.T) {
	const form = "--b\r\nContent-Disposition: form-data; name=\"prompt\"\r\n\r\n{\"model\":\"m\"}\r\n--b--\r\n"
	r := withRoutes(t, allRoutes, noCredit)
	r.post("/v1/audio/transcriptions", form, nil)
	if r.keys() != "mine spare" || r.Requests()[1].Body != form {
		t.Errorf("got %v", r.Requests())
	}
}

func TestWhenEveryRouteFailsTheDecisionSaysWhatEachAnswered(t *testing.T) {
	r := withRoutes(t, allRoutes, noCredit, provider.Reply{Error: "auth"}, provider.Reply{Error: "auth"})
	response, body := r.post(chatPath, `{"model":"m"}`, nil)
	decision, _ := DecisionOf(&response)
	var outcomes []string
	for _, outcome := range decision.GetRouteOutcomes() {
		outcomes = append(outcomes, fmt.Sprint(outcome.Route, " ", outcome.Status))
	}
	const want = "[main 429 spare 401 other 401]"
	if body != noCredit.Body || RouteOf(&response) != "main" || fmt.Sprint(outcomes) != want {
		t.Errorf("got %q from %s, and %v", body, RouteOf(&response), outcomes)
	}
}

func TestRetryHandsTheFunctionItsRoute(t *testing.T) {
	routes := []Route{{Name: "openai"}, {Name: "anthropic", Provider: "anthropic", Model: "claude"}}
	d := newClient(t, Config{Policy: decide.Builtin(), Defaults: Options{Routes: routes}})
	empty := errors.New("insufficient_quota: You exceeded your current quota")
	var tried []string
	for range 2 {
		model, err := Retry(t.Context(), d, func(_ context.Context, a *Attempt) (string, error) {
			tried = append(tried, a.Route.Name)
			if a.Route.Name == "openai" {
				return "", empty
			}
			return a.Model, nil
		})
		if model != "claude" || err != nil {
			t.Errorf("got %q, %v", model, err)
		}
	}
	if fmt.Sprint(tried) != "[openai anthropic anthropic]" {
		t.Errorf("it tried %v", tried)
	}
}

func TestABadRouteIsRefusedWithoutItsKey(t *testing.T) {
	for want, route := range map[string]Route{
		"needs a name":         {},
		"already named":        mainRoute,
		"starts with https://": {Name: "a", URL: "hunter2.example"},
		"no user, query":       {Name: "a", URL: "https://a.example?key=hunter2"},
		`without "Bearer"`:     {Name: "a", Key: "Bearer hunter2"},
		"ContextTokens":        {Name: "a", ContextTokens: -1},
	} {
		options := Options{Routes: []Route{mainRoute, route}}
		_, fromNew := New(Config{Defaults: options})
		ctx := WithOptions(t.Context(), options)
		//nolint:bodyclose // there is none
		_, fromCall := inProcess(t, Hooks{}).Middleware(post().WithContext(ctx), nil)
		_, fromRetry := Retry[int](ctx, inProcess(t, Hooks{}), nil)
		for _, err := range []error{fromNew, fromCall, fromRetry} {
			if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
				t.Errorf("got %v, not %q", err, want)
			}
		}
	}
}

// FuzzSwapModelInBody checks that swapping a model and swapping it back changes no byte.
func FuzzSwapModelInBody(f *testing.F) {
	f.Add(` { "a":{"model":"x"}, `, `, "n":1.0}`, "a/b:é")
	f.Add(`{`, `}`, `"`)
	f.Fuzz(func(t *testing.T, before, after, model string) {
		original := before + `"model":"m"` + after
		named := dialect.DescribeRequest("POST", chatPath, nil, []byte(original)).Model
		if named != "m" || strings.Contains(original, `\`) {
			return
		}
		request, _ := http.NewRequest("POST", "http://provider.test", strings.NewReader(original))
		swapModelInBody(request, []byte(original), model)
		swapped, _ := io.ReadAll(request.Body)
		swapModelInBody(request, swapped, "m")
		body, _ := io.ReadAll(request.Body)
		if strings.Count(original, `"model":"`) == 1 && string(body) != original {
			t.Errorf("got %q", body)
		}
	})
}
