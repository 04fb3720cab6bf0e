package policy

import "math"

// Backoff is the wait before one retry, in milliseconds.
type Backoff struct {
	Plain    int64 // capped, but without jitter
	Min, Max int64 // the range that jitter draws from
}

// Backoff returns the wait before the n-th retry under resolved settings.
func (s *Settings) Backoff(n uint32) Backoff {
	ceiling := float64(s.MaxDelayMs.Value)
	plain := min(s.uncappedBackoff(n), ceiling)
	jitter := s.JitterRatio.Value
	return Backoff{
		Plain: round(plain),
		Min:   round(plain * (1 - jitter)),
		Max:   round(min(plain*(1+jitter), ceiling)),
	}
}

func (s *Settings) uncappedBackoff(n uint32) float64 {
	base := float64(s.BaseDelayMs.Value)
	schedule := s.DelaysMs.Value
	switch strategy := s.DelayStrategy.Value; {
	case len(schedule) > 0:
		return float64(schedule[min(int64(n), int64(len(schedule)))-1])
	case strategy == Immediate:
		return 0
	case strategy == Fixed:
		return base
	case strategy == Linear:
		return float64(n) * max(base, s.DelayMultiplier.Value)
	case base == 0:
		return 0 // The power below may be infinite, and 0 times that is not 0.
	}
	return base * math.Pow(s.DelayMultiplier.Value, float64(n-1))
}

// exactRetries is how many waits are added one by one. Any later ones are each
// taken to be as long as the last, which bounds them from above.
const exactRetries = 256

// PatienceMs returns the sum of the waits before all the retries, without jitter.
// It is [Unlimited] if they are.
func (s *Settings) PatienceMs() int64 {
	return s.TotalWaitMs(withoutJitter)
}

// WaitedByMs returns the sum of the waits before the first retries, without jitter.
func (s *Settings) WaitedByMs(retries uint32) int64 { return s.sumWaits(int64(retries), withoutJitter) }

func withoutJitter(b Backoff) int64 { return b.Plain }

// TotalWaitMs is [Settings.PatienceMs] for the wait that waitOf makes of each backoff.
func (s *Settings) TotalWaitMs(waitOf func(Backoff) int64) int64 {
	if s.MaxRetries.Value == Unlimited {
		return Unlimited
	}
	return s.sumWaits(s.MaxRetries.Value, waitOf)
}

func (s *Settings) sumWaits(retries int64, waitOf func(Backoff) int64) int64 {
	var total int64
	for n := range uint32(min(retries, exactRetries)) {
		total += waitOf(s.Backoff(n + 1))
	}
	if retries > exactRetries {
		total += (retries - exactRetries) * waitOf(s.Backoff(uint32(retries)))
	}
	return total
}

// RetriesWithin returns how many retries fit in limitMs if each has its shortest wait.
func (s *Settings) RetriesWithin(limitMs int64) int64 {
	for n := range min(s.MaxRetries.Value, exactRetries) {
		limitMs -= s.Backoff(uint32(n + 1)).Min
		if limitMs < 0 {
			return n
		}
	}
	return s.MaxRetries.Value
}

func round(ms float64) int64 { return int64(ms + 0.5) }
