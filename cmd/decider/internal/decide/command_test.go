package decide

import (
	"bufio"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/retry-decider/decider/cmd/decider/internal/cli"
	"github.com/retry-decider/decider/internal/jsonlines"
)

// A client sends its next line only after it has the answer to the last, so an answer
// that stayed in a buffer would hang this test.
func TestEachLineIsAnsweredAtOnce(t *testing.T) {
	stdin, requests := io.Pipe()
	replies, stdout := io.Pipe()
	cmd := Command()
	cmd.SetArgs([]string{})
	cmd.SetIn(stdin)
	cmd.SetOut(stdout)
	cmd.SilenceErrors, cmd.SilenceUsage = true, true
	done := make(chan error)
	go func() { done <- cmd.Execute() }()

	answers := bufio.NewReader(replies)
	for _, exchange := range []struct{ request, want string }{
		{`{}`, `{"error":"line 1: attempt is missing`},
		{`{"status": 503, "attempt": 1}`, "ACTION_RETRY"},
		{`{"status": 503, "att`, `{"error":"line 3: not a DecideRequest`},
		{strings.Repeat("x", jsonlines.MaxBytes+1), `{"error":"line 4: the line is longer`},
		{`{"\u202e": 1}`, `{"error":"line 5: `},
		{`{"status": 401, "attempt": 1, "body": "cut in \ud83d"}`, "ACTION_FAIL"},
		{`{"status": 503, "attempt": 1, "explain": true, "context": {"\u009b\u202e": "a"}}`, `\u009b\u202e`},
	} {
		if _, err := io.WriteString(requests, exchange.request+"\n"); err != nil {
			t.Fatal(err)
		}
		got, err := answers.ReadString('\n')
		if err != nil || !strings.Contains(got, exchange.want) || strings.ContainsAny(got, "\u009b\u202e") {
			t.Errorf("%.50s: got %q, %v; want %s", exchange.request, got, err, exchange.want)
		}
	}
	requests.Close()
	if err := <-done; !errors.Is(err, cli.ErrFindings) {
		t.Errorf("the command ended with %v", err)
	}
}
