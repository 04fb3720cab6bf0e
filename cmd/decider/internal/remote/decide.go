package remote

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/retry-decider/decider/cmd/decider/internal/cli"
	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
	"github.com/retry-decider/decider/service/convert"
	"github.com/retry-decider/decider/service/policyfile"
)

// DecideFunc decides about one request. An error from a server is a gRPC status.
type DecideFunc = func(*deciderv1.DecideRequest) (*deciderv1.DecideResponse, error)

// DecideFlags say who decides: this process with a policy, or a server.
type DecideFlags struct {
	server     Flags
	policyPath string
}

// AddFlags defines --policy, --server and --addr. defaultPolicy is for the help of --policy.
func (f *DecideFlags) AddFlags(cmd *cobra.Command, defaultPolicy string) {
	cli.AddPolicyFlag(cmd, &f.policyPath,
		"decide in this process with the policy in `FILE` (default: "+defaultPolicy+")")
	f.server.AddFlags(cmd)
}

// Given reports whether the command line names a policy or a server.
func (f *DecideFlags) Given() bool { return f.policyPath != "" || f.server.Given() }

// Use calls work with the decider that the flags choose. With no flag, that is the built-in policy.
func (f *DecideFlags) Use(cmd *cobra.Command, work func(DecideFunc) error) error {
	switch {
	case !f.server.Given():
		return f.usePolicy(work)
	case f.policyPath != "":
		return cli.Usagef("give --policy or a server, not both: a server uses its own policy")
	}
	conn, err := connect(f.server.Addr())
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

func (f *DecideFlags) usePolicy(work func(DecideFunc) error) error {
	p, err := policyfile.Load(f.policyPath)
	if err != nil {
		return err
	}
	return work(func(in *deciderv1.DecideRequest) (*deciderv1.DecideResponse, error) {
		return convert.Decide(p, in, time.Now())
	})
}
