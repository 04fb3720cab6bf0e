package decide

import "time"

// RecentWindow is the time that a request's RecentAttempts and RecentFailures cover.
const RecentWindow = 10 * time.Second

// minSpreadShare is the part of the spread that every contended retry waits. Were
// it 0, some of the crowd would come straight back to a provider that just refused them.
const minSpreadShare = 1.0 / 3

// failureRatio is the share of the client's recent attempts that failed.
func (e *evaluation) failureRatio() float64 {
	if e.req.RecentAttempts == 0 {
		return 0
	}
	return min(1, float64(e.req.RecentFailures)/float64(e.req.RecentAttempts))
}

// spread returns the most that contention adds to a wait of up to longestMs. It is
// 0 for a stray failure, and never so much that it passes maxDelayMs or maxElapsedMs.
func (e *evaluation) spread(longestMs int64) int64 {
	s := e.settings
	if e.failureRatio() <= s.ContentionRatio.Value {
		return 0
	}
	room := s.MaxDelayMs.Value
	if s.MaxElapsedMs.IsSet() {
		room = min(room, s.MaxElapsedMs.Value-int64(e.req.ElapsedMs))
	}
	return max(0, min(int64(e.req.Waiting)*s.SpreadPerWaiterMs.Value, s.MaxSpreadMs.Value, room-longestMs))
}
