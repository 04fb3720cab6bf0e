package decide

import (
	"hash/fnv"
	"slices"

	"github.com/retry-decider/decider/decide/classify"
)

// history is what the earlier decisions about one call found. Groups and routes are
// known by hashes of their names, so it holds no text and outlives a reordered policy.
type history struct {
	counts []groupCount   // the one most recently raised last
	routes []routeFailure // the most recent last
	kept   keptError
}

// groupCount is how often one group has matched on one route.
type groupCount struct {
	key, count uint32
}

// routeFailure is the latest failure on one route.
type routeFailure struct {
	key      uint32
	failures uint32 // of any group, on this route
	status   uint32
	class    classify.Class
	scope    classify.Scope
	// final is set if waiting will not make the route work for this call.
	final bool
	// notBeforeMs is the time since the call began at which the route may be tried again.
	notBeforeMs uint32
}

// keptError describes the error that the caller holds for the application.
type keptError struct {
	key    uint32 // of its route
	rank   uint32 // of its usefulness; 0 if there is none yet
	class  classify.Class
	advice classify.Advice
}

// nameKey hashes names into 28 bits, which take four bytes in a token. It must never change.
func nameKey(route, group string) uint32 {
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(route))
	_, _ = hash.Write([]byte{0})
	_, _ = hash.Write([]byte(group))
	return hash.Sum32() >> 4
}

// add counts a failure of a group on a route, and returns how many there have been.
func (h *history) add(route, group string) uint32 {
	entry := groupCount{key: nameKey(route, group), count: 1}
	if i := slices.IndexFunc(h.counts, func(c groupCount) bool { return c.key == entry.key }); i >= 0 {
		entry.count += h.counts[i].count
		h.counts = slices.Delete(h.counts, i, i+1)
	}
	h.counts = append(h.counts, entry)
	return entry.count
}

// onRoute returns the latest failure on a route, or nil.
func (h *history) onRoute(name string) *routeFailure {
	if len(h.routes) == 0 {
		return nil
	}
	key := nameKey(name, "")
	for i := range h.routes {
		if h.routes[i].key == key {
			return &h.routes[i]
		}
	}
	return nil
}

// record replaces the latest failure on a route.
func (h *history) record(failure routeFailure) {
	h.routes = slices.DeleteFunc(h.routes, func(f routeFailure) bool { return f.key == failure.key })
	h.routes = append(h.routes, failure)
	if len(h.routes) > MaxRoutes {
		h.routes = h.routes[1:]
	}
}

// encode writes the history as a token. If that is too long it forgets the counts that
// were raised longest ago, and the call's total still bounds those groups.
func (h *history) encode() string {
	for counts := h.counts; ; counts = counts[1:] {
		w := make(tokenWriter, 0, 128).put(historyToken, uint32(len(counts)), uint32(len(h.routes)))
		for _, c := range counts {
			w = w.put(c.key, c.count)
		}
		for _, f := range h.routes {
			w = w.put(f.key, f.failures, f.status, uint32(f.class), uint32(f.scope), boolNumber(f.final), f.notBeforeMs)
		}
		if len(h.routes) > 0 {
			w = w.put(h.kept.key, h.kept.rank, uint32(h.kept.class), uint32(h.kept.advice))
		}
		if text := w.String(); len(text) <= maxTokenBytes {
			return text
		}
	}
}

// decodeHistory reads a request's history. known is false if there is none, or it is
// garbled, or it covers more failures than the call has had and so is another call's.
func decodeHistory(text string, attempt uint32) (h history, known bool) {
	const (
		maxKey    = 1<<28 - 1
		maxStatus = 999
		maxRank   = 127
		maxClass  = uint32(len(classify.ClassNames) - 1)
		maxScope  = uint32(len(classify.ScopeNames) - 1)
		maxAdvice = uint32(len(classify.AdviceNames) - 1)
	)
	if text == EmptyHistory {
		return history{}, true
	}
	r := readToken(text, historyToken)
	counts := r.next(maxTokenBytes)
	routes := r.next(MaxRoutes)
	// Each list has room for the present failure too.
	h.counts = make([]groupCount, 0, counts+1)
	if routes > 0 {
		h.routes = make([]routeFailure, 0, routes+1)
	}
	uncovered := attempt - 1
	for range counts {
		entry := groupCount{key: r.next(maxKey), count: r.next(uncovered)}
		uncovered -= entry.count
		h.counts = append(h.counts, entry)
	}
	for range routes {
		h.routes = append(h.routes, routeFailure{
			key:         r.next(maxKey),
			failures:    r.next(attempt - 1),
			status:      r.next(maxStatus),
			class:       classify.Class(r.next(maxClass)),
			scope:       classify.Scope(r.next(maxScope)),
			final:       r.next(1) == 1,
			notBeforeMs: r.next(maxCount),
		})
	}
	if routes > 0 {
		h.kept = keptError{
			key:    r.next(maxKey),
			rank:   r.next(maxRank),
			class:  classify.Class(r.next(maxClass)),
			advice: classify.Advice(r.next(maxAdvice)),
		}
	}
	if r.garbled {
		return history{}, false
	}
	return h, true
}
