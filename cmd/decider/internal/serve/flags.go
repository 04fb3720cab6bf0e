package serve

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/retry-decider/decider/service"
	"github.com/retry-decider/decider/service/dial"
	"github.com/retry-decider/decider/service/policyfile"
)

const shortestPolicyInterval = 10 * time.Millisecond

type serveFlags struct {
	service.Config
	policies  []string
	logLevel  slog.Level
	logFormat string
}

func (f *serveFlags) define(set *pflag.FlagSet) {
	set.SortFlags = false
	set.StringArrayVar(&f.policies, "policy", nil, "read the policy from `FILE|URL`; give both to start on the file if the URL is down (default: the built-in policy)")
	set.DurationVar(&f.Policy.Interval, "policy-interval", 30*time.Second, "time between polls of the policy's URL")
	set.StringVar(&f.Policy.TokenFile, "policy-token-file", "", "send the bearer token in `FILE` to the policy's URL")
	set.StringVar(&f.Listen, "listen", dial.DefaultAddr, "serve gRPC at `ADDR`")
	set.StringVar(&f.HTTPListen, "http-listen", "127.0.0.1:7430", "serve JSON, health and metrics at `ADDR`, or \"off\"")
	set.StringVar(&f.TLSCert, "tls-cert", "", "use TLS on both ports, with the certificate chain in `FILE`")
	set.StringVar(&f.TLSKey, "tls-key", "", "the certificate's key is in `FILE`")
	set.StringVar(&f.TLSClientCA, "tls-client-ca", "", "require a client certificate signed by a CA in `FILE`")
	set.StringVar(&f.TokensFile, "tokens-file", "", "require one of the bearer tokens in `FILE`, which has one on each line")
	set.BoolVar(&f.AllowUnauthenticated, "allow-unauthenticated", false, "listen beyond loopback with neither tokens nor client certificates")
	set.StringVar(&f.DecisionLog, "decision-log", "", "append each decision and report to `FILE`, as JSON Lines")
	set.BoolVar(&f.DecisionLogBodies, "decision-log-bodies", false, "also log bodies, error texts, headers and all context values, which can hold prompts and keys")
	set.TextVar(&f.logLevel, "log-level", slog.LevelInfo, "log from `LEVEL` up: debug (every call), info, warn or error")
	set.StringVar(&f.logFormat, "log-format", "text", "log in `FORMAT`: text or json")
	set.DurationVar(&f.MaxConnectionAge, "max-connection-age", 5*time.Minute, "make gRPC clients reconnect after this long, so that new replicas get traffic; 0 for never")
	set.DurationVar(&f.DrainDelay, "drain-delay", 2*time.Second, "after SIGTERM, fail health checks but go on serving for this long")
}

// resolve completes the flags from the environment, and checks them.
func (f *serveFlags) resolve(set *pflag.FlagSet) error {
	if err := setFromEnv(set); err != nil {
		return err
	}
	if err := f.sortPolicies(); err != nil {
		return err
	}
	switch {
	case f.logFormat != "text" && f.logFormat != "json":
		return fmt.Errorf("--log-format is %q; write text or json", f.logFormat)
	case f.Policy.Interval < shortestPolicyInterval:
		return fmt.Errorf("--policy-interval must be at least %s", shortestPolicyInterval)
	case f.MaxConnectionAge < 0 || f.DrainDelay < 0:
		return errors.New("--max-connection-age and --drain-delay cannot be negative")
	case f.Policy.TokenFile != "" && f.Policy.URL == "":
		return errors.New("--policy-token-file needs --policy URL")
	case f.DecisionLogBodies && f.DecisionLog == "":
		return errors.New("--decision-log-bodies needs --decision-log FILE")
	}
	return nil
}

// setFromEnv gives each flag that is not on the command line its DECIDER_* value, unless that is empty.
func setFromEnv(set *pflag.FlagSet) (err error) {
	set.VisitAll(func(flag *pflag.Flag) {
		name := "DECIDER_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
		value := os.Getenv(name)
		if flag.Changed || value == "" || flag.Name == "help" {
			return
		}
		if bad := set.Set(flag.Name, value); bad != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", name, bad))
		}
	})
	return err
}

// sortPolicies tells the URL from the file. No message quotes a URL, which may hold a key.
func (f *serveFlags) sortPolicies() error {
	sources := f.policies
	// DECIDER_POLICY cannot be given twice, so it takes "URL FILE". No URL has a space.
	if len(sources) == 1 {
		if url, file, both := strings.Cut(strings.TrimSpace(sources[0]), " "); both && policyfile.IsURL(url) {
			sources = []string{url, strings.TrimSpace(file)}
		}
	}
	for _, source := range sources {
		slot := &f.Policy.File
		if policyfile.IsURL(source) {
			slot, source = &f.Policy.URL, strings.TrimSpace(source)
		}
		if source == "" {
			return errors.New("--policy is empty; leave it out to serve the built-in policy")
		}
		if *slot != "" {
			return errors.New("--policy takes at most one file and one URL")
		}
		*slot = source
	}
	return nil
}

func (f *serveFlags) logHandler(out io.Writer) slog.Handler {
	options := &slog.HandlerOptions{Level: f.logLevel}
	if f.logFormat == "json" {
		return slog.NewJSONHandler(out, options)
	}
	return slog.NewTextHandler(out, options)
}
