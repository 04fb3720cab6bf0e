package remote

import (
	"cmp"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/retry-decider/decider/cmd/decider/internal/textout"
	"github.com/retry-decider/decider/service/dial"
)

// Flags say whether a command asks a server, and which one.
//
// DECIDER_ADDR tells where the server is, and never whether to ask it. So a script that
// saves the built-in policy, or tests a file, does the same wherever that variable is set.
type Flags struct {
	addr   string
	server bool
}

// AddFlags defines --server and --addr.
func (f *Flags) AddFlags(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.server, "server", false, "ask the server at DECIDER_ADDR, or else at "+dial.DefaultAddr)
	cmd.Flags().StringVar(&f.addr, "addr", "",
		"ask the server at `ADDR`; credentials come from DECIDER_TOKEN, DECIDER_CA and the like")
}

// Given reports whether the command line asks for a server.
func (f *Flags) Given() bool { return f.server || f.addr != "" }

// Addr returns the server's address.
func (f *Flags) Addr() string { return cmp.Or(f.addr, os.Getenv("DECIDER_ADDR"), dial.DefaultAddr) }

// NoteUnusedAddr tells a person that the server at DECIDER_ADDR is not the one answering.
// It says nothing to a script.
func NoteUnusedAddr(cmd *cobra.Command) {
	if os.Getenv("DECIDER_ADDR") != "" && textout.IsTerminal(cmd.ErrOrStderr()) {
		fmt.Fprintln(cmd.ErrOrStderr(),
			"note: this uses the built-in policy; add --server to ask the one at DECIDER_ADDR")
	}
}
