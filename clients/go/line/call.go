package line

import (
	"slices"
	"strings"
	"time"

	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
)

// attemptRoom is what a wait must leave of a call's deadline for the attempt itself.
const attemptRoom = time.Second

// Call is one call over all its attempts, in whichever lines they go through.
type Call struct {
	// Began is when the application made the call. Older calls go first.
	Began time.Time
	// Deadline is when the call's time ends. Zero means never.
	Deadline time.Time
	// Context selects among a closure's limits on waiting.
	Context map[string]string
	// CanDivert says that another of the call's routes is available. The owner
	// sets it from [Choose] before each Join.
	CanDivert bool
	// Owner is for the line's owner, such as the way to wake the call.
	Owner any

	joinedAt   time.Time
	leaveAt    time.Time // when the call stops waiting, whatever its turn
	scoutTurns int

	// The latest attempt.
	sequence  int64 // its place among the line's sends, from 1
	sentAt    time.Time
	admission deciderv1.Admission
}

// waitLimit returns the time after which the call no longer waits under a closure.
// progress is when a scout last got through.
func (c *Call) waitLimit(closure *deciderv1.LineClosure, progress time.Time) time.Time {
	since := latest(c.joinedAt, progress)
	limit := since.Add(milliseconds(closure.GetMaxWaitMs()))
	if !c.Deadline.IsZero() {
		limit = earliest(limit, c.Deadline.Add(-attemptRoom))
	}
	if closure.MaxElapsedMs != nil {
		limit = earliest(limit, c.Began.Add(milliseconds(closure.GetMaxElapsedMs())))
	}
	for _, lower := range closure.GetContextLimits() {
		value, present := c.Context[lower.GetKey()]
		if !present || !slices.Contains(lower.GetValues(), strings.ToLower(value)) {
			continue
		}
		limit = earliest(limit, since.Add(milliseconds(lower.GetMaxWaitMs())))
		if lower.MaxElapsedMs != nil {
			limit = earliest(limit, c.Began.Add(milliseconds(lower.GetMaxElapsedMs())))
		}
	}
	return limit
}
