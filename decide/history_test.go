package decide

import (
	"fmt"
	"math"
	"reflect"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/retry-decider/decider/decide/classify"
)

const (
	limitGroup   = "{name: limit, match: {statusCodes: [429]}, policy: {delaysMs: [1, 2, 3, 4, 5]}}"
	outageGroup  = "{name: outage, match: {statusCodes: [503]}, policy: {delaysMs: [10, 20, 30, 40, 50]}}"
	historyShape = "retry: {base: {maxRetries: 99, baseDelayMs: 1, maxDelayMs: 99}, errorPolicies: [%s, %s]}"
)

func loadGroups(t testing.TB, first, second string) *Policy {
	t.Helper()
	p, err := Load("test.yaml", fmt.Appendf(nil, historyShape, first, second))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func decideNow(t testing.TB, p *Policy, req Request) Decision {
	t.Helper()
	d, err := p.Decide(&req, time.Now())
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// historyAfter returns the history of a call that has met the statuses.
func historyAfter(t testing.TB, p *Policy, statuses ...uint32) (history string) {
	for i, status := range statuses {
		history = decideNow(t, p, Request{Status: status, Attempt: uint32(i + 1), History: history}).History
	}
	return history
}

func TestHistorySurvivesAReload(t *testing.T) {
	history := historyAfter(t, loadGroups(t, limitGroup, outageGroup), 429, 429, 503)
	reordered := loadGroups(t, outageGroup, limitGroup)
	for status, wantMs := range map[uint32]uint32{429: 3, 503: 20} {
		if d := decideNow(t, reordered, Request{Status: status, Attempt: 4, History: history}); d.DelayMs != wantMs {
			t.Errorf("%d: got %+v", status, d)
		}
	}
}

// Replicas of different releases serve one call, so these texts must keep their meaning.
func TestHistoryOfAnotherRelease(t *testing.T) {
	p := loadGroups(t, limitGroup, outageGroup)
	laterRelease := tokenWriter{}.put(historyToken, 1, 0, nameKey("", "limit"), 2, 777, 888).String()
	for _, history := range []string{"AQEAqMCULQIN28X9", laterRelease} {
		if d := decideNow(t, p, Request{Status: 429, Attempt: 5, History: history}); d.DelayMs != 3 {
			t.Errorf("%s: got %+v", history, d)
		}
	}
	// The account of route main had no credit, and then spare had an outage.
	routes := []Route{{Name: "main", Provider: "one"}, {Name: "spare", Provider: "two"}}
	const history = "AQIC543yNwGruOUlAan6hCUBkgMHAgEAgt3DZgH3AwIEAAGp-oQlMAcDvlQZng"
	d := decideNow(t, p, Request{Status: 401, Attempt: 3, Routes: routes, Route: "spare", History: history})
	want := []RouteOutcome{{"main", 402, classify.Quota}, {"spare", 401, classify.Auth}}
	if !slices.Equal(d.RouteOutcomes, want) || d.Advice != classify.AddCredit {
		t.Errorf("got %+v", d)
	}
}

func TestGarbledHistoryIsNone(t *testing.T) {
	p := loadGroups(t, limitGroup, outageGroup)
	sound := historyAfter(t, p, 503, 503, 429)
	garbled := []string{
		" " + sound,
		sound + "A",
		sound + sound,
		historyAfter(t, p, 503, 503, 503, 503, 429), // This call is further on, so it is another.
		lineMemory{}.encode(),
		tokenWriter{}.put(historyToken, 2, 0, 1, 1).String(),
	}
	for i := range len(sound) {
		garbled = append(garbled, sound[:i])
		if i < len(sound)-1 { // The last character has bits to spare.
			garbled = append(garbled, sound[:i]+string(sound[i]^1)+sound[i+1:])
		}
	}
	want := decideNow(t, p, Request{Status: 429, Attempt: 4})
	for _, history := range garbled {
		if got := decideNow(t, p, Request{Status: 429, Attempt: 4, History: history}); !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %+v", history, got)
		}
	}
}

func TestHistoryHoldsNoTextOfTheFailure(t *testing.T) {
	p := loadGroups(t, limitGroup, outageGroup)
	bare := decideNow(t, p, Request{Status: 503, Attempt: 1})
	full := decideNow(t, p, Request{Status: 503, Attempt: 1, Body: "a secret", Model: "m", RequestID: "call"})
	if bare.History != full.History {
		t.Errorf("%q differs from %q", full.History, bare.History)
	}
}

var urlSafe = regexp.MustCompile(`^[\w-]{1,512}$`)

func TestLargestHistoryKeepsEveryRouteAndTheLatestCounts(t *testing.T) {
	h := history{kept: keptError{key: 1<<28 - 1, rank: 64, class: classify.Unknown, advice: classify.InspectError}}
	for i := range 500 {
		h.counts = append(h.counts, groupCount{nameKey("route", fmt.Sprint(i)), 1 << 22})
		h.record(routeFailure{
			key: nameKey(fmt.Sprint(i), ""), failures: math.MaxUint32 - 1, status: 999,
			class: classify.Unknown, scope: classify.ScopeProvider, final: true, notBeforeMs: math.MaxUint32,
		})
	}
	text := h.encode()
	got, known := decodeHistory(text, math.MaxUint32)
	if !known || !urlSafe.MatchString(text) || len(got.routes) != MaxRoutes || len(got.counts) < 5 {
		t.Fatalf("%q gives %+v", text, got)
	}
	h.counts = h.counts[len(h.counts)-len(got.counts):]
	if !reflect.DeepEqual(got, h) {
		t.Errorf("got  %+v\nwant %+v", got, h)
	}
}

// The fuzzer's bytes are tried as they are, and with a checksum so that they reach the reader.
func FuzzHistory(f *testing.F) {
	f.Add([]byte(EmptyHistory), uint32(2))
	f.Add([]byte(tokenWriter{}.put(historyToken, 1, 0, nameKey("a", "builtin-server"), 2)), uint32(3))
	f.Add([]byte(tokenWriter{}.put(historyToken, 0, 1, nameKey("b", ""), 1, 429, 1, 2, 0, 900, 7, 40, 1, 5)), uint32(9))
	routes := []Route{{Name: "a", Provider: "one"}, {Name: "b", Provider: "two"}}
	f.Fuzz(func(t *testing.T, data []byte, attempt uint32) {
		attempt = min(max(1, attempt), math.MaxUint32-1)
		for _, history := range []string{string(data), tokenWriter(slices.Clone(data)).String()} {
			req := Request{Status: 503, Attempt: attempt, History: history, Routes: routes, Explain: true}
			d := decideNow(t, Builtin(), req)
			if d.Action == Fail {
				continue
			}
			_, known := decodeHistory(d.History, attempt+1)
			if !known || !urlSafe.MatchString(d.History) || int64(attempt) > d.MaxRetries {
				t.Fatalf("%q on attempt %d gives %+v", history, attempt, d)
			}
		}
	})
}
