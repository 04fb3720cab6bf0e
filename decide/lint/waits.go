package lint

import (
	"regexp"

	"github.com/retry-decider/decider/decide/policy"
	"github.com/retry-decider/decider/internal/humanize"
)

const (
	// minuteMs is the window of most rate limits, and so the longest ordinary hint.
	minuteMs = 60_000
	// tinyMs is a wait too short for a fault to have cleared.
	tinyMs = 200
)

// perMinute tells a group that looks for a rate limit in the body from one that
// looks for some other failure, which may well clear sooner.
var perMinute = regexp.MustCompile(`(?i)[rt]pm|per.?min|rate.?limit`)

// checkRateLimits finds a group that gives up before a limit per minute resets.
func (c *checker) checkRateLimits(g *group) {
	s := &g.resolved
	impatient := s.MaxElapsedMs.IsSet() && s.MaxElapsedMs.Value <= minuteMs // and says so
	if !g.rateLimits || !s.Retries() || impatient || !g.inFile && !c.file.OwnBase ||
		soughtBody(g.Match) && !perMinute.MatchString(soughtText(g.Match)) {
		return
	}
	at, longer, higher := g.At, "lengthen its schedule, or set maxElapsedMs if callers cannot wait", "or set longRetryAfter: backoff"
	switch {
	case g.Source == policy.Harness:
		if longer = "raise maxRetries and backoff.maxDelayMs"; s.MaxDelayMs.Layer != policy.BaseName {
			higher = "under backoff"
		}
	case g.Source == policy.Builtin:
		at, longer = c.file.Base.MaxRetries.At, "raise base's ceilings, or set maxElapsedMs if callers cannot wait"
	case g.isBase():
		longer = "add a longer schedule for classes: [rate_limit], or set maxElapsedMs if callers cannot wait"
	}
	if total := totalWaitMs(s, minuteMs); total < minuteMs {
		c.warnf(at, "%s gives up on a rate limit after about %s, before a limit per minute resets; %s", g, humanize.Duration(total), longer)
	}
	if s.MaxDelayMs.Value < minuteMs && s.RetryAfter.Value != policy.HintIgnore && s.LongRetryAfter.Value == policy.LongHintFail {
		c.warnf(s.MaxDelayMs.At, "maxDelayMs is %d, so a rate limit fails at once if the server asks for over %s, as many do; raise it to %d %s",
			s.MaxDelayMs.Value, humanize.Duration(s.MaxDelayMs.Value), minuteMs, higher)
	}
}

// checkLockstep finds a group whose callers would all come back at once, again and
// again. One quick retry is sound, so it is the second wait that counts.
func (c *checker) checkLockstep(g *group) {
	written, s := &g.Settings, &g.resolved
	shapesWaits := written.DelayStrategy.IsSet() || written.DelaysMs.IsSet() || written.BaseDelayMs.IsSet() || written.JitterRatio.IsSet()
	if !shapesWaits || !s.Retries() || s.MaxRetries.Value < 2 {
		return
	}
	if _, least, most := s.Backoff(2); least == most && most < tinyMs {
		c.warnf(g.At, "%s waits %s with no jitter, so callers that failed together retry together; wait %s or more and set jitterRatio, or retry only once",
			g, humanize.Duration(most), humanize.Duration(tinyMs))
	}
}

// totalWaitMs adds up the waits of all retries, before jitter. It stops at enoughMs.
func totalWaitMs(s *policy.Settings, enoughMs int64) int64 {
	// Waits from this retry on are taken to be as long as the last, which bounds them from above.
	const exactRetries = 256
	retries := s.MaxRetries.Value
	if retries == policy.Unlimited {
		return enoughMs
	}
	var total int64
	for n := range uint32(min(retries, exactRetries)) {
		wait, _, _ := s.Backoff(n + 1)
		total += wait
	}
	if retries > exactRetries {
		last, _, _ := s.Backoff(uint32(retries))
		total += (retries - exactRetries) * last
	}
	return min(total, enoughMs)
}
