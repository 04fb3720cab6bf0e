// Package decide is the command "decider decide". It answers a JSON request on each
// line of its input. The Python and TypeScript clients run it as their private decider,
// and count on one answer for each line that is not blank, in order and at once.
package decide

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/retry-decider/decider/cmd/decider/internal/cli"
	"github.com/retry-decider/decider/cmd/decider/internal/remote"
	"github.com/retry-decider/decider/internal/jsonlines"
	"github.com/retry-decider/decider/internal/safejson"
	"github.com/retry-decider/decider/service/convert"
)

// Command returns the command "decider decide".
func Command() *cobra.Command {
	var flags remote.DecideFlags
	cmd := &cobra.Command{
		Use:   "decide [--policy FILE | --server | --addr ADDR]",
		Short: "Answer a JSON request on each input line",
		Long: `Read a DecideRequest as protobuf JSON from each line of standard input, and write a
DecideResponse on a line of its own at once. A bad line gets {"error": "..."} and
makes the final exit status 1. Blank lines are skipped.`,
		Example: `  echo '{"status": 429, "attempt": 1, "retryAfter": "8"}' | decider decide
  decider decide --policy examples/chat.yaml < requests.jsonl
  decider decide --server < requests.jsonl`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !flags.Given() {
				remote.NoteUnusedAddr(cmd)
			}
			return flags.Use(cmd, func(decide remote.DecideFunc) error {
				return answerLines(cmd.InOrStdin(), cmd.OutOrStdout(), decide)
			})
		},
	}
	flags.AddFlags(cmd, "the built-in policy")
	return cmd
}

func answerLines(stdin io.Reader, stdout io.Writer, decide remote.DecideFunc) error {
	out := bufio.NewWriterSize(stdout, 64<<10)
	lines := jsonlines.NewReader(flushingReader{stdin, out})
	var findings error
	for {
		var reply []byte
		line, err := lines.Next()
		switch {
		case err == nil:
			reply, err = answer(line, decide)
		case errors.Is(err, io.EOF):
			if err := out.Flush(); err != nil {
				return err
			}
			return findings
		case !errors.Is(err, jsonlines.ErrTooLong):
			return err
		}
		if err != nil {
			findings = cli.ErrFindings
			message := fmt.Sprintf("line %d: %s", lines.Number, remote.DescribeError(err))
			reply, _ = safejson.Marshal(map[string]string{"error": message}) // strings always encode
		}
		_, _ = out.Write(append(reply, '\n')) // Flush reports any error
	}
}

func answer(line []byte, decide remote.DecideFunc) ([]byte, error) {
	request, err := convert.ParseRequest(line)
	if err != nil {
		return nil, err
	}
	response, err := decide(request)
	if err != nil {
		return nil, err
	}
	return convert.MarshalJSON(response)
}

// flushingReader flushes the answers before each read, which may block. A program that
// waits for an answer gets it at once, and a file costs no write per line.
type flushingReader struct {
	in  io.Reader
	out *bufio.Writer
}

func (f flushingReader) Read(p []byte) (int, error) {
	if err := f.out.Flush(); err != nil {
		return 0, err
	}
	return f.in.Read(p)
}
