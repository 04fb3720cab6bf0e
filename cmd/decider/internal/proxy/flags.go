package proxy

import (
	"errors"
	"fmt"
	"net"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/retry-decider/decider/clients/go/retrydecider"
	"github.com/retry-decider/decider/cmd/decider/internal/daemon"
	"github.com/retry-decider/decider/service"
	"github.com/retry-decider/decider/service/access"
)

type flags struct {
	upstream, routes   string
	listen, httpListen string
	tcpAddr            *net.TCPAddr // listen, resolved; nil for a unix socket
	addr               string
	defaults           retrydecider.Options
	drainTimeout       time.Duration

	apiFlags     daemon.APIFlags
	accessConfig access.Config
	logFlags     daemon.LogFlags
}

func (f *flags) define(set *pflag.FlagSet) {
	set.SortFlags = false
	set.StringVar(&f.upstream, "upstream", "", "send requests to the provider at `URL`, with the caller's own key")
	set.StringVar(&f.routes, "routes", "", "send requests to the keys and models in `FILE`, in order of preference")
	set.StringVar(&f.listen, "listen", "127.0.0.1:7431", "take requests at `ADDR`")
	// The default ends before the five minutes after which most coding agents give up on a silent request.
	set.DurationVar(&f.defaults.WaitLimit, "deadline", 4*time.Minute,
		"end a call's waits within this time of its start; it never cuts an attempt short; 0 for no limit")
	set.DurationVar(&f.defaults.StallTimeout, "stall-timeout", 0,
		"fail an attempt that is silent for this long (default: never, since models think for minutes)")
	set.BoolVar(&f.defaults.WholeStreams, "whole-streams", false,
		fmt.Sprintf("hold each stream, up to %d MiB, until its end, so that a cut is retried unseen",
			retrydecider.MaxWholeStream>>20))
	set.StringVar(&f.addr, "addr", "",
		"ask the server at `ADDR`, and do not decide in process; credentials come from DECIDER_TOKEN and the like")
	f.apiFlags.Define(set)
	set.StringVar(&f.httpListen, "http-listen", service.Off, "serve health and metrics at `ADDR`")
	daemon.DefineAccess(set, &f.accessConfig)
	f.logFlags.Define(set)
	set.DurationVar(&f.drainTimeout, "drain-timeout", 25*time.Second,
		"after SIGTERM, give the calls under way this long to finish")
}

// resolve completes the flags from the environment, and checks them.
func (f *flags) resolve(set *pflag.FlagSet) error {
	if err := daemon.SetFromEnv(set, "DECIDER_PROXY_"); err != nil {
		return err
	}
	if err := f.apiFlags.Resolve(); err != nil {
		return err
	}
	if !strings.HasPrefix(f.listen, "unix:") {
		var err error
		f.tcpAddr, err = net.ResolveTCPAddr("tcp", f.listen)
		if err != nil {
			return fmt.Errorf("--listen: %w; write host:port or unix:///path", err)
		}
	}
	switch {
	case f.upstream == "" && f.routes == "":
		return errors.New("give --upstream URL, such as https://api.openai.com, or --routes FILE")
	case f.upstream != "" && f.routes != "":
		return errors.New("give --upstream or --routes, not both; the first route is the upstream")
	case set.Changed("addr") && f.addr == "":
		return errors.New("--addr is empty; leave it out to decide in process")
	case f.addr != "" && (set.Changed("policy") || set.Changed("decision-log")):
		return errors.New("with --addr the server decides, so give --policy and --decision-log to it")
	case f.defaults.WaitLimit < 0 || f.defaults.StallTimeout < 0 || f.drainTimeout < 0:
		return errors.New("--deadline, --stall-timeout and --drain-timeout cannot be negative")
	case f.routes != "":
		return nil
	}
	if _, err := retrydecider.ParseBaseURL(f.upstream); err != nil {
		return fmt.Errorf("--upstream: %w", err)
	}
	return nil
}
