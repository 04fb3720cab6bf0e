package remote

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/retry-decider/decider/cmd/decider/internal/cli"
	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
	"github.com/retry-decider/decider/service/casefile"
	"github.com/retry-decider/decider/service/policyfile"
)

// AnswerFlags say who decides: this process, or a server.
type AnswerFlags struct{ policyPath, addr string }

// AddFlags defines --policy and --addr.
func (f *AnswerFlags) AddFlags(cmd *cobra.Command, byDefault string) {
	cli.AddPolicyFlag(cmd, &f.policyPath, "decide in this process with the policy in `FILE` (default: "+byDefault+")")
	AddAddrFlag(cmd, &f.addr)
}

// Use hands the answerer to work. An error from a server is a gRPC status.
func (f *AnswerFlags) Use(cmd *cobra.Command, work func(casefile.Answerer) error) error {
	if f.addr == "" {
		p, err := policyfile.Load(f.policyPath)
		if err != nil {
			return err
		}
		return work(casefile.Engine(p))
	}
	if f.policyPath != "" {
		return cli.Usagef("give --policy or --addr, not both: a server uses its own policy")
	}
	conn, err := connect(f.addr)
	if err != nil {
		return err
	}
	defer conn.Close()
	client := deciderv1.NewDeciderServiceClient(conn)
	return work(func(in *deciderv1.DecideRequest) (*deciderv1.DecideResponse, error) {
		ctx, cancel := context.WithTimeout(cmd.Context(), rpcTimeout)
		defer cancel()
		return client.Decide(ctx, in)
	})
}
