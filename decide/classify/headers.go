package classify

import (
	"slices"
	"strings"
	"time"

	"github.com/retry-decider/decider/decide/classify/internal/wait"
)

const resetHeaderSource = "the reset header of a spent limit"

// header is a response header, with its name in lower case.
type header struct{ name, value string }

// headers gives the same result in whatever order the map yields them.
func (r *reader) headers() {
	var deferred []header // those whose order could matter
	for name, value := range r.failure.Headers {
		value = strings.TrimSpace(value)
		lower := r.lowerCase(name)
		switch string(lower) {
		case "retry-after-ms", "x-ms-retry-after-ms":
			r.noteWait(inMillisHeader, "the retry-after-ms header", wait.Value(value, time.Millisecond, r.clock))
		case "retry-after":
			r.noteWait(inRetryAfterHeader, "the Retry-After header", wait.Value(value, time.Second, r.clock))
		case "x-should-retry":
			if !r.succeeded() { // a 2xx's headers were sent before it failed
				r.noteAdvice(value)
			}
		case "ratelimit":
			r.standardLimits(value)
		case "x-amzn-errortype", "x-ratelimit-type", "cf-mitigated":
			deferred = append(deferred, header{string(lower), value})
		default:
			if value == "0" || value == "rejected" {
				deferred = append(deferred, header{string(lower), value})
			}
		}
	}
	slices.SortFunc(deferred, func(a, b header) int { return strings.Compare(a.name+":"+a.value, b.name+":"+b.value) })
	resets := r.resetHeaders(deferred)
	for _, h := range deferred {
		if h.value == "0" || h.value == "rejected" {
			r.spentLimit(h.name, resets)
		} else {
			r.labelHeader(h)
		}
	}
}

// labelHeader reads a header that names the error or the limit, as a code in the body does.
func (r *reader) labelHeader(h header) {
	value, _, _ := strings.Cut(h.value, ":") // AWS adds a namespace
	if f := r.book.providers.headers[h.name]; f != nil {
		r.noteField(f, value)
	}
	r.scanCode(h.name, value)
}

// resetHeaders returns the values of the reset headers by lower-case name, if a limit is spent.
func (r *reader) resetHeaders(deferred []header) map[string]string {
	if !slices.ContainsFunc(deferred, func(h header) bool { return h.value == "0" || h.value == "rejected" }) {
		return nil
	}
	resets := map[string]string{}
	for name, value := range r.failure.Headers {
		if name = strings.ToLower(name); strings.Contains(name, "reset") {
			resets[name] = max(resets[name], value) // if it is there in two letter cases, the choice is stable
		}
	}
	return resets
}

// spentLimit reads a header whose value may say that a limit is zero, or that nothing of it remains.
func (r *reader) spentLimit(name string, resets map[string]string) {
	_, afterPrefix, isLimit := strings.Cut(strings.Replace(name, "rate-limit", "ratelimit", 1), "ratelimit")
	if isLimit && strings.Contains(afterPrefix, "-limit") {
		r.zeroLimitHeader = r.failure.Status == 429
		return
	}
	before, after, found := strings.Cut(name, "remaining")
	if !found {
		before, after, found = strings.Cut(name, "status")
	}
	// Anthropic's overage is "rejected" for every account that has not bought any.
	if !found || !strings.Contains(before, "limit") || strings.Contains(before, "overage") {
		return
	}
	r.noteWait(inResetHeader, resetHeaderSource, wait.Reset(resets[before+"reset"+after], r.clock))
	if r.failure.Status == 429 {
		r.scanCode("spent", strings.Replace(name, "limit", "", 1)) // the name may give the window
	}
}

// standardLimits reads the IETF's RateLimit header. Both of these say that nothing remains for 55 s:
//
//	"api";r=0;t=55
//	limit=100, remaining=0, reset=55
func (r *reader) standardLimits(value string) {
	value = strings.ToLower(strings.ReplaceAll(value, " ", ""))
	if strings.Contains(value, "remaining=") {
		r.standardLimit(strings.ReplaceAll(value, ",", ";"))
		return
	}
	for limit := range strings.SplitSeq(value, ",") {
		r.standardLimit(limit)
	}
}

func (r *reader) standardLimit(parameters string) {
	isSpent, reset := false, ""
	for parameter := range strings.SplitSeq(parameters, ";") {
		switch name, value, _ := strings.Cut(parameter, "="); name {
		case "r", "remaining":
			isSpent = value == "0"
		case "t", "reset":
			reset = value
		case "limit":
			r.zeroLimitHeader = r.zeroLimitHeader || (value == "0" && r.failure.Status == 429)
		}
	}
	if isSpent {
		r.noteWait(inResetHeader, resetHeaderSource, wait.Reset(reset, r.clock))
	}
}

// header returns a header's value. If it is there in two letter cases, the choice is stable.
func (r *reader) header(name string) (value string) {
	for n, v := range r.failure.Headers {
		if len(n) == len(name) && strings.EqualFold(n, name) {
			value = max(value, strings.TrimSpace(v))
		}
	}
	return value
}

// noteAdvice takes a server's "true" or "false" on retrying.
func (r *reader) noteAdvice(text string) {
	r.toldToRetry = r.toldToRetry || strings.EqualFold(text, "true")
	r.toldToStop = r.toldToStop || strings.EqualFold(text, "false")
}
