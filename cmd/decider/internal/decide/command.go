// Package decide is the command "decider decide".
// It answers a JSON request on each line of its input.
package decide

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/retry-decider/decider/cmd/decider/internal/cli"
	"github.com/retry-decider/decider/cmd/decider/internal/remote"
	"github.com/retry-decider/decider/internal/jsonlines"
	"github.com/retry-decider/decider/service/casefile"
	"github.com/retry-decider/decider/service/convert"
)

// Command returns the command "decider decide".
func Command() *cobra.Command {
	var from remote.AnswerFlags
	cmd := &cobra.Command{
		Use:   "decide [--policy FILE | --addr ADDR]",
		Short: "Answer a JSON request on each input line",
		Long: `Read a DecideRequest as protobuf JSON from each line of standard input, and write a
DecideResponse on a line of its own at once. A bad line gets {"error": "..."} and
makes the final exit status 1. Blank lines are skipped.`,
		Example: `  echo '{"status": 429, "attempt": 1, "retryAfter": "8"}' | decider decide
  decider decide --policy examples/chat.yaml < requests.jsonl
  decider decide --addr 127.0.0.1:7429 < requests.jsonl`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return from.Use(cmd, func(answer casefile.Answerer) error { return answerLines(cmd, answer) })
		},
	}
	from.AddFlags(cmd, "the built-in policy")
	return cmd
}

func answerLines(cmd *cobra.Command, answer casefile.Answerer) error {
	out := bufio.NewWriterSize(cmd.OutOrStdout(), 64<<10)
	in := jsonlines.NewReader(flushFirst{cmd.InOrStdin(), out})
	var verdict error
	for {
		line, err := in.Next()
		if errors.Is(err, io.EOF) {
			return errors.Join(out.Flush(), verdict)
		}
		if err != nil && !errors.Is(err, jsonlines.ErrTooLong) {
			return err
		}
		reply := out.AvailableBuffer()
		if err == nil {
			reply, err = answerLine(reply, line, answer)
		}
		if err != nil {
			verdict = cli.ErrFindings
			reply, _ = json.Marshal(map[string]string{"error": fmt.Sprintf("line %d: %s", in.Number, remote.DescribeError(err))})
		}
		_, _ = out.Write(append(reply, '\n')) // Flush reports any error
	}
}

func answerLine(reply, line []byte, answer casefile.Answerer) ([]byte, error) {
	request, err := convert.ParseRequest(line)
	if err != nil {
		return nil, err
	}
	response, err := answer(request)
	if err != nil {
		return nil, err
	}
	return convert.AppendResponse(reply, response)
}

// flushFirst flushes the answers before each read, which may block. A program that
// waits for an answer gets it at once, and a file costs no write per line.
type flushFirst struct {
	in  io.Reader
	out *bufio.Writer
}

func (f flushFirst) Read(p []byte) (int, error) {
	if err := f.out.Flush(); err != nil {
		return 0, err
	}
	return f.in.Read(p)
}
