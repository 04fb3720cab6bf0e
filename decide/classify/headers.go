package classify

import (
	"slices"
	"strings"
	"time"

	"github.com/retry-decider/decider/decide/classify/internal/wait"
)

// maxBuckets bounds the spent limits whose reset headers are looked up.
const maxBuckets = 8

const resetHeaderSource = "the reset header of a spent limit"

// labelHeaders name the error or the limit, and are read like a code in the body.
var labelHeaders = []string{"x-amzn-errortype", "x-ratelimit-type", "cf-mitigated"}

// headers gives the same result in whatever order the map yields them.
func (r *reader) headers() {
	var buffer [maxBuckets]string
	spent := buffer[:0]
	hasLabel := false
	for name, value := range r.failure.Headers {
		switch value = strings.TrimSpace(value); {
		case isNamed(name, "retry-after-ms"), isNamed(name, "x-ms-retry-after-ms"):
			r.noteWait(inMillisHeader, "the retry-after-ms header", wait.Value(value, time.Millisecond, r.clock))
		case isNamed(name, "retry-after"):
			r.noteWait(inRetryAfterHeader, "the Retry-After header", wait.Value(value, time.Second, r.clock))
		case isNamed(name, "x-should-retry") && !r.succeeded(): // a 2xx's headers were sent before it failed
			r.verdict(value)
		case isNamed(name, "ratelimit"):
			r.standardLimits(value)
		case slices.ContainsFunc(labelHeaders, func(label string) bool { return isNamed(name, label) }):
			hasLabel = true
		case value == "0" || value == "rejected":
			spent = append(spent, strings.ToLower(name))
		}
	}
	if hasLabel {
		for _, name := range labelHeaders {
			r.labeled(name, r.header(name))
		}
	}
	slices.Sort(spent)
	for _, name := range spent[:min(len(spent), maxBuckets)] {
		r.spentBucket(name)
	}
}

// spentBucket reads the window and the reset time of a limit, given the name of a
// header that may say that nothing of it remains.
func (r *reader) spentBucket(name string) {
	before, after, found := strings.Cut(name, "remaining")
	if !found {
		before, after, found = strings.Cut(name, "status")
	}
	// Anthropic's overage is "rejected" for every account that has not bought any.
	if !found || !strings.Contains(before, "limit") || strings.Contains(before, "overage") {
		return
	}
	r.noteWait(inResetHeader, resetHeaderSource, wait.Reset(r.header(before+"reset"+after), r.clock))
	if r.failure.Status == 429 {
		r.labeled("spent", strings.Replace(name, "limit", "", 1))
	}
}

// standardLimits reads the IETF's RateLimit header, in which "api";r=0;t=55 means
// that nothing of a limit remains for 55 s.
func (r *reader) standardLimits(value string) {
	for limit := range strings.SplitSeq(strings.ReplaceAll(value, " ", ""), ",") {
		if _, reset, found := strings.Cut(limit, ";t="); found && strings.Contains(limit+";", ";r=0;") {
			reset, _, _ = strings.Cut(reset, ";")
			r.noteWait(inResetHeader, resetHeaderSource, wait.Value(reset, time.Second, r.clock))
		}
	}
}

// header returns a header's value. If it is there in two letter cases, the choice is stable.
func (r *reader) header(lower string) (value string) {
	for name, v := range r.failure.Headers {
		if isNamed(name, lower) {
			value = max(value, strings.TrimSpace(v))
		}
	}
	return value
}

func isNamed(name, lower string) bool {
	return len(name) == len(lower) && strings.EqualFold(name, lower)
}
