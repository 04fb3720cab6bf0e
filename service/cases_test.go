package service_test

import (
	"errors"
	"path/filepath"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"

	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
	"github.com/retry-decider/decider/service/casefile"
)

func (d *decider) overGRPC(in *deciderv1.DecideRequest) (*deciderv1.DecideResponse, error) {
	return d.Decide(d.t.Context(), in)
}

func (d *decider) overHTTP(in *deciderv1.DecideRequest) (*deciderv1.DecideResponse, error) {
	// The Content-Type is the one that curl -d sends.
	const formType = "application/x-www-form-urlencoded"
	status, body := d.request("POST", "/v1/decide", protojson.Format(in), "Content-Type", formType)
	if status != 200 {
		return nil, errors.New(body)
	}
	out := &deciderv1.DecideResponse{}
	return out, protojson.Unmarshal([]byte(body), out)
}

func TestEngineCasesOverGRPCAndHTTP(t *testing.T) {
	t.Parallel()
	all := must(casefile.ReadFiles(must(filepath.Glob("../decide/testdata/*.yaml"))))
	if len(all) == 0 {
		t.Fatal("no cases")
	}
	servers := map[*casefile.Policy]*decider{}
	for _, c := range all {
		switch p := c.Policy; {
		case servers[p] != nil:
		case p.Inline != nil:
			servers[p] = serve(t, "--policy", newFile(t, p.Inline.JSON(p.Inline.Root, "the policy")))
		case p.Path != "":
			servers[p] = serve(t, "--policy", p.Path)
		default:
			servers[p] = serve(t)
		}
		server := servers[c.Policy]
		transports := map[string]casefile.DecideFunc{"gRPC": server.overGRPC, "HTTP": server.overHTTP}
		for transport, answer := range transports {
			if _, differences, err := c.Run(answer); err != nil || len(differences) > 0 {
				t.Errorf("%s: %s over %s: %v %v", c.File, c.ID, transport, err, differences)
			}
		}
	}
	t.Logf("%d cases, %d policies", len(all), len(servers))
}
