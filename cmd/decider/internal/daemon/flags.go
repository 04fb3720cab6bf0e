// Package daemon holds the flags and the signal handling that the long-running commands share.
package daemon

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"strings"

	"github.com/spf13/pflag"

	"github.com/retry-decider/decider/internal/safejson"
	"github.com/retry-decider/decider/service/access"
)

// SetFromEnv gives each flag that is not on the command line the value of its
// variable, unless that is empty. With the prefix DECIDER_, --log-level reads DECIDER_LOG_LEVEL.
func SetFromEnv(set *pflag.FlagSet, prefix string) error {
	var problems []error
	set.VisitAll(func(flag *pflag.Flag) {
		name := prefix + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
		value := os.Getenv(name)
		if flag.Changed || value == "" || flag.Name == "help" {
			return
		}
		if err := set.Set(flag.Name, value); err != nil {
			problems = append(problems, fmt.Errorf("%s: %w", name, err))
		}
	})
	return errors.Join(problems...)
}

// DefineAccess adds the flags for TLS and tokens to set.
func DefineAccess(set *pflag.FlagSet, config *access.Config) {
	set.StringVar(&config.TLSCert, "tls-cert", "", "use TLS on both ports, with the certificate chain in `FILE`")
	set.StringVar(&config.TLSKey, "tls-key", "", "the certificate's key is in `FILE`")
	set.StringVar(&config.TLSClientCA, "tls-client-ca", "", "require a client certificate signed by a CA in `FILE`")
	set.StringVar(&config.TokensFile, "tokens-file", "",
		"require one of the tokens in `FILE`, which has one on each line")
	set.BoolVar(&config.AllowUnauthenticated, "allow-unauthenticated", false,
		"listen beyond loopback with neither tokens nor client certificates")
}

// LogFlags are --log-level and --log-format.
type LogFlags struct {
	level  slog.Level
	format string
}

// Define adds the flags to set.
func (f *LogFlags) Define(set *pflag.FlagSet) {
	set.TextVar(&f.level, "log-level", slog.LevelInfo, "log from `LEVEL` up: debug (every call), info, warn or error")
	set.StringVar(&f.format, "log-format", "text", "log in `FORMAT`: text or json")
}

// Logger returns a logger to out. Any error is about a flag.
func (f *LogFlags) Logger(out io.Writer) (*slog.Logger, error) {
	options := &slog.HandlerOptions{Level: f.level}
	switch f.format {
	case "text":
		return slog.New(slog.NewTextHandler(out, options)), nil
	case "json":
		return slog.New(slog.NewJSONHandler(escapingWriter{out}, options)), nil
	}
	return nil, fmt.Errorf("--log-format is %q; write text or json", f.format)
}

// escapingWriter keeps a caller's text in a JSON log line from acting on a terminal. Each Write is one line.
type escapingWriter struct{ io.Writer }

func (w escapingWriter) Write(line []byte) (int, error) {
	if _, err := w.Writer.Write(safejson.Escape(line)); err != nil {
		return 0, err
	}
	return len(line), nil
}
