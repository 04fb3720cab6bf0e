package casefile

import (
	"fmt"
	"slices"

	"google.golang.org/protobuf/proto"

	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
	"github.com/retry-decider/decider/internal/yamldoc"
)

// maxTimes bounds how often one entry of a series may repeat.
const maxTimes = 1000

var (
	// noteKeys hold notes for people, and are not read.
	noteKeys = []string{"why", "description", "note", "source", "sure", "rebuilt"}
	caseKeys = slices.Concat([]string{"id", "policy", "request", "series", "want"}, noteKeys)
	stepKeys = slices.Concat([]string{"request", "times", "want"}, noteKeys)

	// carriedFields are the fields of a request that each decision of a series sets for the next.
	carriedFields = []string{"attempt", "history", "elapsedMs", "remainingMs", "route", "routes"}
)

func (r *reader) readCase(n *yamldoc.Node) {
	c := &Case{ID: fmt.Sprint("case-", len(r.cases)+1), File: r.path, At: yamldoc.At(n), Policy: r.policy}
	r.cases = append(r.cases, c)
	fields := r.Fields(n, "a case", caseKeys...)
	if !yamldoc.IsMap(n) {
		return
	}
	r.readID(fields["id"], c)
	if !yamldoc.IsNull(fields["policy"]) {
		c.Policy = r.readPolicy(fields["policy"])
	}
	// The id seeds the jitter, so that a case never passes by chance on one run and fails on the next.
	c.Request = &deciderv1.DecideRequest{Attempt: 1, RequestId: c.ID}
	r.readMessage(fields["request"], "request", c.Request.ProtoReflect(), nil)
	c.want = r.readWant(fields["want"])

	if fields["series"] != nil {
		r.readSeries(fields["series"], c)
		return
	}
	c.steps = []step{{request: c.Request, times: 1}}
	for _, key := range []string{"request", "want"} {
		if fields[key] == nil {
			r.Errorf(c.At, "this case has no %s; add one", key)
		}
	}
}

func (r *reader) readID(n *yamldoc.Node, c *Case) {
	id, ok := r.Text(n, "id")
	if !ok {
		return
	}
	if line, repeated := r.idLines[id]; repeated {
		r.Errorf(yamldoc.At(n), "id %s is repeated; rename this case or the one at line %d", yamldoc.Quote(id), line)
	}
	c.ID, r.idLines[id] = id, c.At.Line
}

func (r *reader) readSeries(n *yamldoc.Node, c *Case) {
	items := r.Items(n, "series")
	if len(items) == 0 && yamldoc.IsList(n) {
		r.Errorf(yamldoc.At(n), "series is empty; list the call's failures in it")
	}
	for i, item := range items {
		fields := r.Fields(item, "an entry of series", stepKeys...)
		s := step{request: proto.CloneOf(c.Request), times: 1, want: r.readWant(fields["want"])}
		r.readMessage(fields["request"], "request", s.request.ProtoReflect(), carriedFields)
		if times, ok := r.Int(fields["times"], "times", 1, maxTimes); ok {
			s.times = times
		}
		c.steps = append(c.steps, s)

		isLast := i == len(items)-1
		if isLast && yamldoc.IsMap(item) && fields["want"] == nil && c.want == nil {
			r.Errorf(yamldoc.At(item), "nothing is wanted of the last failure; add a want here, or beside series")
		}
	}
}
