package serve

import (
	"errors"
	"time"

	"github.com/spf13/pflag"

	"github.com/retry-decider/decider/cmd/decider/internal/daemon"
	"github.com/retry-decider/decider/service"
	"github.com/retry-decider/decider/service/dial"
)

type flags struct {
	config service.Config // complete after resolve
	api    daemon.APIFlags
	log    daemon.LogFlags
}

func (f *flags) define(set *pflag.FlagSet) {
	set.SortFlags = false
	f.api.Define(set)
	set.StringVar(&f.config.Listen, "listen", dial.DefaultAddr, "serve gRPC at `ADDR`")
	set.StringVar(&f.config.HTTPListen, "http-listen", "127.0.0.1:7430",
		"serve JSON, health and metrics at `ADDR`, or \"off\"")
	daemon.DefineAccess(set, &f.config.Access)
	f.log.Define(set)
	set.IntVar(&f.config.MaxConnections, "max-connections", 1500,
		"keep at most this many connections on each port; the others wait, or replace idle ones")
	set.DurationVar(&f.config.MaxConnectionAge, "max-connection-age", 5*time.Minute,
		"make gRPC clients reconnect after this long, so that new replicas get traffic; 0 for never")
	set.DurationVar(&f.config.DrainDelay, "drain-delay", 2*time.Second,
		"after SIGTERM, fail health checks but go on serving for this long")
}

// resolve completes the flags from the environment, and checks them.
func (f *flags) resolve(set *pflag.FlagSet) error {
	if err := daemon.SetFromEnv(set, "DECIDER_"); err != nil {
		return err
	}
	if err := f.api.Resolve(); err != nil {
		return err
	}
	f.config.API = f.api.Config
	if f.config.MaxConnections < 1 {
		return errors.New("--max-connections must be at least 1")
	}
	if f.config.MaxConnectionAge < 0 || f.config.DrainDelay < 0 {
		return errors.New("--max-connection-age and --drain-delay cannot be negative")
	}
	return nil
}
