package sdktest

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/retry-decider/decider/clients/conformance/provider"
	"github.com/retry-decider/decider/clients/go/retrydecider"
)

// BenchmarkOverhead times a successful call through each bare SDK and through
// the middleware, in turns so that both meet the same noise, and compares the medians.
func BenchmarkOverhead(b *testing.B) {
	d, err := retrydecider.New(retrydecider.Config{})
	if err != nil {
		b.Fatal(err)
	}
	defer d.Close()
	for _, sdk := range sdks {
		for _, size := range []struct {
			name       string
			stream     bool
			words, out int // in the prompt; in the answer, which when streamed has an event for each
		}{
			{"plain-small", false, 10, 10}, {"plain-large", false, 20000, 10000},
			{"stream-small", true, 10, 10}, {"stream-large", true, 20000, 2000},
		} {
			b.Run(sdk.name+"/"+size.name, func(b *testing.B) {
				server := replay(b, sdk.path, size.stream, size.out)
				bare := sdk.connect(server.URL, layer{})
				ours := sdk.connect(server.URL, layer{middleware: d.Middleware})
				compare(b, []ask{bare, ours}, strings.Repeat("Hello ", size.words), size.stream)
			})
		}
	}
}

func compare(b *testing.B, asks []ask, prompt string, stream bool) {
	var times [2][]time.Duration
	for round := 0; b.Loop(); round++ {
		for turn := range 2 {
			i, start := (round+turn)%2, time.Now()
			if _, err := asks[i](b.Context(), prompt, stream); err != nil {
				b.Fatal(err)
			}
			times[i] = append(times[i], time.Since(start))
		}
	}
	bare, wrapped := medianMicroseconds(times[0]), medianMicroseconds(times[1])
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(bare, "bare-µs")
	b.ReportMetric(wrapped-bare, "added-µs")
	b.ReportMetric(100*(wrapped/bare-1), "overhead-%")
}

func medianMicroseconds(times []time.Duration) float64 {
	slices.Sort(times)
	return times[len(times)/2].Seconds() * 1e6
}

// replay serves the mock provider's answer, lengthened, without the mock's cost of recording requests.
func replay(b *testing.B, path string, stream bool, words int) *httptest.Server {
	mock := provider.Start()
	defer mock.Close()
	var reply provider.Reply
	if stream {
		reply.Stream = slices.Concat([]string{"open"}, slices.Repeat([]string{"text"}, words), []string{"close"})
	}
	response, err := http.Post(mock.Script(reply).URL+path, "", nil)
	if err != nil {
		b.Fatal(err)
	}
	defer response.Body.Close()
	contentType := response.Header.Get("Content-Type")
	body, _ := io.ReadAll(response.Body)
	parts := []string{strings.Replace(string(body), "Hello", strings.Repeat("Hello ", words), 1)}
	if stream {
		parts = strings.SplitAfter(string(body), "\n\n")
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		w.Header().Set("Content-Type", contentType)
		for _, part := range parts {
			fmt.Fprint(w, part)
			if stream {
				w.(http.Flusher).Flush()
			}
		}
	}))
	b.Cleanup(server.Close)
	return server
}
