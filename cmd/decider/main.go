// Command decider tells an AI agent whether to retry a failed model call, and
// after how long. This package holds flags and output only.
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

	"github.com/retry-decider/decider/cmd/decider/internal/textout"
)

// version is set by the Makefile.
var version string

// errFindings ends a command that ran and has printed what it found wrong.
var errFindings = errors.New("findings were reported")

// usageError is a mistake in the command line.
type usageError struct{ error }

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
	case errors.Is(err, errFindings):
		return 1
	case !ran || errors.As(err, &usageError{}):
		fmt.Fprintf(os.Stderr, "decider: %v\nRun '%s --help' for usage.\n", err, cmd.CommandPath())
		return 2
	default:
		for line := range strings.SplitSeq(err.Error(), "\n") {
			fmt.Fprintln(os.Stderr, textout.Plain(line)) // it may quote a file or a server
		}
		return 1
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
			err = usageError{fmt.Errorf("--%s is empty; name a file, or leave the flag out", flag.Name)}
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
		newServe(),
		newHealth(),
		newPolicy(),
		newDecide(),
		newSimulate(),

		newExplain(),
		newCheck(),
		newTest(),
		newReplay(),
		newReport(),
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
