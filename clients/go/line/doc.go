// Package line holds the calls for one origin, model and credential while the
// provider is refusing them.
//
// A [Line] is open until a decision closes it. Calls then wait in it. After the
// closure's hold one of them goes as the scout, and if that is not refused promptly
// the rest follow, oldest first, at the closure's pace.
//
// The decider chooses every number. A Line is only the queue: it has no clock, no
// lock and no goroutine, so the client and the simulator run the same code. The
// Python and TypeScript clients have the same state machine, and the vectors in
// clients/conformance/vectors hold all three to it.
//
// For each attempt its owner does this, under one lock:
//
//	line.Join(call, now)
//	line.Release(now)          // after every change, and again at the time that it returns
//	... send the call, once Release has admitted it ...
//	line.Succeeded(call, now)  // or Leave on a cancel, or:
//	line.Failed(call, now)     // gives the state for the question
//	line.Decided(call, closure, now)
package line
