package decide

import "time"

// RecentWindow is the time that a request's RecentAttempts and RecentFailures cover.
const RecentWindow = 10 * time.Second

// failureRatio is the share of the client's recent attempts that failed.
func (e *evaluation) failureRatio() float64 {
	if e.req.RecentAttempts == 0 {
		return 0
	}
	return min(1, float64(e.req.RecentFailures)/float64(e.req.RecentAttempts))
}

// spread returns the window, in milliseconds, over which to scatter the retries of
// a client whose provider is saturated, or 0.
func (e *evaluation) spread() int64 {
	req, s := e.req, e.settings
	if req.Waiting == 0 || e.failureRatio() <= s.ContentionRatio.Value {
		return 0
	}
	successes := max(1, int64(req.RecentAttempts)-int64(req.RecentFailures))
	return min(int64(req.Waiting)*RecentWindow.Milliseconds()/successes, s.MaxSpreadMs.Value)
}
