// Command load puts the Go client under a crowd of calls, against a mock provider on loopback.
//
//	load questions DECIDER   decisions a second, from a server and in process
//	load burst DECIDER       5,000 calls fail at once while another core is busy
//	load batch DECIDER       a batch meets a rate limit, through the client and through the SDKs' backoff
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"log/slog"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/retry-decider/decider/internal/testbin"
)

// timeLimit ends a run that has gone wrong.
const timeLimit = 4 * time.Minute

var quiet = slog.New(slog.DiscardHandler)

func main() {
	log.SetFlags(0)
	if err := run(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(args []string) error {
	ctx, cancel := context.WithTimeout(context.Background(), timeLimit)
	defer cancel()
	switch {
	case len(args) == 1 && args[0] == "spin":
		spin()
		return nil
	case len(args) == 2 && args[0] == "questions":
		return questions(ctx, args[1])
	case len(args) == 2 && args[0] == "burst":
		return burst(ctx, args[1])
	case len(args) == 2 && args[0] == "batch":
		return batch(ctx, args[1])
	}
	return errors.New("usage: load questions|burst|batch DECIDER")
}

// startDecider runs `decider serve` until stop is called. An empty policy is the built-in one.
func startDecider(binary, policy string) (addr string, stop func(), err error) {
	dir, err := os.MkdirTemp("", "load")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(dir)
	cmd := exec.Command(binary, "serve", "--listen", "127.0.0.1:0", "--http-listen", "off")
	cmd.Env = testbin.Environ()
	if policy != "" {
		cmd.Args, cmd.Stdin = append(cmd.Args, "--policy", "/dev/stdin"), strings.NewReader(policy)
	}
	server, err := testbin.Launch(cmd, dir)
	if err != nil {
		return "", nil, err
	}
	return server.GRPC, server.Kill, nil
}

// complete makes one chat completion, and returns the status that it ended with, or 0.
func complete(ctx context.Context, transport http.RoundTripper, baseURL, user string) int {
	body := strings.NewReader(fmt.Sprintf(`{"model":"mock","user":%q}`, user))
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, baseURL+"/v1/chat/completions", body)
	if err != nil {
		return 0
	}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	_, _ = io.Copy(io.Discard, response.Body)
	return response.StatusCode
}

func answer(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprint(w, `{"choices":[{"message":{"role":"assistant","content":"Hello"},"finish_reason":"stop"}]}`)
}

const rateLimitBody = `{"error":{"message":"Rate limit reached for requests","code":"rate_limit_exceeded"}}`

func refuse(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(http.StatusTooManyRequests)
	fmt.Fprint(w, rateLimitBody)
}
