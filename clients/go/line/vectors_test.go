package line

import (
	"bytes"
	"encoding/json"
	"flag"
	"math/rand/v2"
	"os"
	"testing"
	"time"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
)

var update = flag.Bool("update", false, "rewrite the shared vectors")

const vectorsPath = "../../conformance/vectors/line.jsonl"

var epoch = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

func at(ms int64) time.Time { return epoch.Add(time.Duration(ms) * time.Millisecond) }

// step is one line of the vectors: an operation, and what it gives. Times are in
// milliseconds from any start, calls are numbered from 1, and lines from 0.
type step struct {
	// Op is reset (two new lines), call (a new call that begins now), choose, or a method of Line.
	Op       string            `json:"op"`
	At       int64             `json:"at"`
	Line     int               `json:"line"`
	Call     int               `json:"call,omitempty"`
	Deadline int64             `json:"deadline,omitempty"`
	Context  map[string]string `json:"context,omitempty"`
	Closure  json.RawMessage   `json:"closure,omitempty"`
	// CanDivert is given to join, and is a result of choose, as is Line.
	CanDivert bool `json:"canDivert,omitempty"`

	State    json.RawMessage `json:"state,omitempty"`    // of failed
	Admitted []int           `json:"admitted,omitempty"` // of release, like the rest
	Diverted []int           `json:"diverted,omitempty"`
	Next     int64           `json:"next,omitempty"`
	ClosedMs uint32          `json:"closedMs,omitempty"`
}

// script drives two lines with random but legal operations, and records them.
type script struct {
	rng   *rand.Rand
	now   int64
	lines []*Line
	calls []*scriptedCall
	steps []step
}

type scriptedCall struct {
	Call
	id, line int
	state    string // idle, waiting, sent, failed or done
}

func oneOf[T any](rng *rand.Rand, choices ...T) T { return choices[rng.IntN(len(choices))] }

func compact(message proto.Message) json.RawMessage {
	text, _ := protojson.Marshal(message)
	var out bytes.Buffer
	_ = json.Compact(&out, text)
	return out.Bytes()
}

func (s *script) record(recorded step) {
	recorded.At = s.now
	s.steps = append(s.steps, recorded)
}

func (s *script) release(index int) {
	released := s.lines[index].Release(at(s.now))
	recorded := step{Op: "release", Line: index, ClosedMs: s.lines[index].ClosedMs(at(s.now))}
	for _, call := range released.Admitted {
		call.Owner.(*scriptedCall).state = "sent"
		recorded.Admitted = append(recorded.Admitted, call.Owner.(*scriptedCall).id)
	}
	for _, call := range released.Diverted {
		call.Owner.(*scriptedCall).state = "idle"
		recorded.Diverted = append(recorded.Diverted, call.Owner.(*scriptedCall).id)
	}
	if !released.Next.IsZero() {
		recorded.Next = released.Next.Sub(epoch).Milliseconds()
	}
	s.record(recorded)
}

func (s *script) closure(diverts bool) *deciderv1.LineClosure {
	closure := &deciderv1.LineClosure{
		HoldMs:    oneOf[uint32](s.rng, 0, 100, 400, 900),
		ScoutMs:   oneOf[uint32](s.rng, 50, 300),
		MaxWaitMs: oneOf[uint32](s.rng, 0, 800, 5000, 5000, 5000),
		Memory:    oneOf(s.rng, "a", "b"),
		Pace:      []*deciderv1.PaceStep{{DurationMs: 500, GapUs: 120_000}, {DurationMs: 700, GapUs: 8000}},
	}
	if diverts {
		closure.DivertMs = oneOf[uint32](s.rng, 0, 300, 1000)
	}
	if s.rng.IntN(4) == 0 {
		closure.MaxElapsedMs = new(uint32(2500))
		closure.ContextLimits = []*deciderv1.ContextLimit{
			{Key: "priority", Values: []string{"high"}, MaxWaitMs: 200},
			{Key: "priority", Values: []string{"low"}, MaxWaitMs: 5000, MaxElapsedMs: new(uint32(1000))},
		}
	}
	return closure
}

func (s *script) newCall() {
	call := &scriptedCall{id: len(s.calls) + 1, state: "idle"}
	call.Began, call.Owner = at(s.now), call
	call.Context = oneOf(s.rng, nil, nil, map[string]string{"priority": "High"}, map[string]string{"priority": "low"})
	recorded := step{Op: "call", Call: call.id, Context: call.Context}
	if s.rng.IntN(5) == 0 {
		recorded.Deadline = s.now + 1800
		call.Deadline = at(recorded.Deadline)
	}
	s.calls = append(s.calls, call)
	s.record(recorded)
}

// advance moves one call on by one operation.
func (s *script) advance(call *scriptedCall, routes bool) {
	now, roll := at(s.now), s.rng.IntN(20)
	recorded := step{Call: call.id, Line: call.line}
	line := s.lines[call.line]
	switch {
	case call.state == "idle" && roll == 0:
		recorded.Op, call.state = "skip", "sent"
		line.Skip(&call.Call, now)
	case call.state == "idle":
		if routes {
			call.line, call.CanDivert = Choose(s.lines, now)
			s.record(step{Op: "choose", Line: call.line, CanDivert: call.CanDivert})
		}
		recorded.Op, recorded.Line, recorded.CanDivert, call.state = "join", call.line, call.CanDivert, "waiting"
		s.lines[call.line].Join(&call.Call, now)
	case call.state == "failed":
		var closure *deciderv1.LineClosure
		if roll < 9 {
			closure = s.closure(routes)
			recorded.Closure = compact(closure)
		}
		recorded.Op, call.state = "decided", "idle"
		line.Decided(&call.Call, closure, now)
		if routes && roll == 0 {
			s.lines[1-call.line].Close(closure, now)
			s.record(step{Op: "close", Line: 1 - call.line, Closure: recorded.Closure})
		}
	case roll == 0:
		recorded.Op, call.state = "leave", "done"
		line.Leave(&call.Call)
	case call.state == "waiting":
		s.release(call.line)
		return
	case roll < 9:
		recorded.Op, call.state = "failed", "failed"
		recorded.State = compact(line.Failed(&call.Call, now))
	default:
		recorded.Op, call.state = "succeeded", "done"
		line.Succeeded(&call.Call, now)
	}
	s.record(recorded)
	s.release(call.line)
}

func (s *script) run(routes bool) {
	s.now, s.lines, s.calls = 0, []*Line{{}, {}}, nil
	s.record(step{Op: "reset"})
	for range 220 {
		s.now += oneOf[int64](s.rng, 0, 1, 10, 40, 130)
		var live []*scriptedCall
		for _, call := range s.calls {
			if call.state == "failed" && s.rng.IntN(4) > 0 {
				live = []*scriptedCall{call} // A decision comes soon after its failure.
				break
			}
			if call.state != "done" {
				live = append(live, call)
			}
		}
		if len(live) == 0 || s.rng.IntN(6) == 0 {
			s.newCall()
			continue
		}
		s.advance(oneOf(s.rng, live...), routes)
	}
}

// The other clients replay these vectors, so a change of behaviour here must reach them too.
func TestVectorsAreCurrent(t *testing.T) {
	s := script{rng: rand.New(rand.NewPCG(1, 2))}
	for i := range 6 {
		s.run(i%2 == 1)
	}
	var text bytes.Buffer
	for _, recorded := range s.steps {
		if err := json.NewEncoder(&text).Encode(recorded); err != nil {
			t.Fatal(err)
		}
	}
	for _, covered := range []string{"ADMISSION_SCOUT", "ADMISSION_PACED", "ADMISSION_EARLY", "underWay", "diverted"} {
		if !bytes.Contains(text.Bytes(), []byte(covered)) {
			t.Errorf("the vectors never show %s", covered)
		}
	}
	if *update {
		if err := os.WriteFile(vectorsPath, text.Bytes(), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if saved, err := os.ReadFile(vectorsPath); err != nil || !bytes.Equal(saved, text.Bytes()) {
		t.Errorf("the line no longer behaves as %s says; if that is meant, run this test with -update (%v)",
			vectorsPath, err)
	}
}
