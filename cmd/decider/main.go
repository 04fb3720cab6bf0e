// Command decider tells an AI agent whether to retry a failed model call, and
// after how long. Each of its commands is a package under internal.
package main

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/retry-decider/decider/cmd/decider/internal/check"
	"github.com/retry-decider/decider/cmd/decider/internal/cli"
	"github.com/retry-decider/decider/cmd/decider/internal/decide"
	"github.com/retry-decider/decider/cmd/decider/internal/explain"
	"github.com/retry-decider/decider/cmd/decider/internal/health"
	"github.com/retry-decider/decider/cmd/decider/internal/policy"
	"github.com/retry-decider/decider/cmd/decider/internal/proxy"
	"github.com/retry-decider/decider/cmd/decider/internal/replay"
	"github.com/retry-decider/decider/cmd/decider/internal/report"
	"github.com/retry-decider/decider/cmd/decider/internal/serve"
	"github.com/retry-decider/decider/cmd/decider/internal/simulate"
	"github.com/retry-decider/decider/cmd/decider/internal/test"
	"github.com/retry-decider/decider/cmd/decider/internal/textout"
)

// version is set by the Makefile.
var version string

func main() { os.Exit(run()) }

// run returns 0 if all is well, 1 on findings or an error, and 2 on a bad command line.
func run() int {
	defer runtime.KeepAlive(heapBallast())
	ran := false
	root := newRoot()
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		ran = true
		return refuseEmptyFiles(cmd.Flags())
	}
	cmd, err := root.ExecuteC()
	switch {
	case err == nil:
		return 0
	case errors.Is(err, cli.ErrFindings):
		return 1
	case !ran || errors.As(err, &cli.UsageError{}):
		printError(fmt.Sprintf("decider: %v\nRun '%s --help' for usage.", err, cmd.CommandPath()))
		return 2
	default:
		printError(err.Error())
		return 1
	}
}

// printError escapes control characters, since a message may quote a file or a server.
func printError(message string) {
	message = strings.ReplaceAll(message, "\t", "  ") // cobra indents its suggestions so
	for line := range strings.SplitSeq(message, "\n") {
		fmt.Fprintln(os.Stderr, textout.Plain(line))
	}
}

// refuseEmptyFiles catches --tokens-file "$UNSET" and the like, which would
// otherwise mean no tokens, or the built-in policy.
func refuseEmptyFiles(flags *pflag.FlagSet) (err error) {
	flags.Visit(func(flag *pflag.Flag) {
		values := []string{flag.Value.String()}
		if list, isList := flag.Value.(pflag.SliceValue); isList {
			values = list.GetSlice()
		}
		if kind, _ := pflag.UnquoteUsage(flag); kind == "FILE" && slices.Contains(values, "") {
			err = cli.Usagef("--%s is empty; name a file, or leave the flag out", flag.Name)
		}
	})
	return err
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:           "decider",
		Short:         "Decide whether to retry a failed model call, and after how long",
		Version:       buildVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(
		serve.Command(),
		proxy.Command(),
		health.Command(),
		policy.Command(),
		decide.Command(),
		simulate.Command(),

		explain.Command(),
		check.Command(),
		test.Command(),
		replay.Command(),
		report.Command(),
	)
	return root
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}

// heapBallast makes the garbage collector run as if the heap were larger. With a
// live heap of a few MiB it would otherwise run every thousand calls. A higher GOGC
// would do the same, but multiply a large heap too. The ballast is never touched,
// so it takes no physical memory. It gives way to GOGC, and to a tight GOMEMLIMIT.
func heapBallast() []byte {
	if os.Getenv("GOGC") != "" || debug.SetMemoryLimit(-1) < 64<<20 {
		return nil
	}
	return make([]byte, 10<<20)
}
