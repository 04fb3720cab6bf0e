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
	meansToBeQuick := s.MaxElapsedMs.IsSet() && s.MaxElapsedMs.Value <= minuteMs
	untouchedBuiltin := !g.inFile && !c.file.OwnBase
	if !g.rateLimits || !s.Retries() || meansToBeQuick || untouchedBuiltin {
		return
	}
	if readsBody(g.Match) && !perMinute.MatchString(searchedText(g.Match)) {
		return
	}
	at, longer, higher := g.At, g.Terms.WaitLonger, g.Terms.ObeyLongHints
	if s.MaxDelayMs.Layer == policy.BaseLayer {
		higher = policy.OwnTerms.ObeyLongHints
	}
	switch {
	case g.Source == policy.Builtin:
		at, longer = c.file.Base.MaxRetries.At, "raise base's ceilings, or set maxElapsedMs if callers cannot wait"
	case g.isBase():
		longer = "add a longer schedule for classes: [rate_limit], or set maxElapsedMs if callers cannot wait"
	}
	if total := s.PatienceMs(); total < minuteMs {
		c.warnf(at, "%s gives up on a rate limit after about %s, before a limit per minute resets; %s",
			g, humanize.Duration(total), longer)
	}
	failsOnLongHints := s.RetryAfter.Value != policy.HintIgnore && s.LongRetryAfter.Value == policy.LongHintFail
	if s.MaxDelayMs.Value < minuteMs && failsOnLongHints {
		c.warnf(s.MaxDelayMs.At, "maxDelayMs is %d, so a rate limit fails at once if the server asks for over %s, "+
			"as many do; raise it to %d %s",
			s.MaxDelayMs.Value, humanize.Duration(s.MaxDelayMs.Value), minuteMs, higher)
	}
}

// checkLockstep finds a group whose callers would all come back at once, again and
// again. One quick retry is sound, so it is the second wait that counts.
func (c *checker) checkLockstep(g *group) {
	written, s := &g.Settings, &g.resolved
	shapesWaits := written.DelayStrategy.IsSet() || written.DelaysMs.IsSet() ||
		written.BaseDelayMs.IsSet() || written.JitterRatio.IsSet()
	if !shapesWaits || !s.Retries() || s.MaxRetries.Value < 2 {
		return
	}
	if second := s.Backoff(2); second.Min == second.Max && second.Max < tinyMs {
		c.warnf(g.At, "%s waits %s with no jitter, so callers that failed together retry together; "+
			"wait %s or more and set jitterRatio, or retry only once",
			g, humanize.Duration(second.Max), humanize.Duration(tinyMs))
	}
}
