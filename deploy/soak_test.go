//go:build long

package deploy

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/encoding"
	"google.golang.org/grpc/mem"
	"google.golang.org/grpc/status"

	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
	"github.com/retry-decider/decider/internal/testbin"
)

const (
	soakSeconds     = 60
	soakConnections = 500 // every fifth is HTTP
	limitMiB        = 200
)

// A sample is one request, in both encodings, and the answers that it must get.
type sample struct {
	name    string
	percent int
	encoded []byte
	json    string
	code    codes.Code
	status  int
	count   atomic.Int64
}

func newSample(name string, percent, bodyBytes int, attempt uint32, code codes.Code, status int) *sample {
	body := `{"error": {"message": "` + strings.Repeat("busy ", bodyBytes/5) + `"}}`
	in := &deciderv1.DecideRequest{Status: 503, Attempt: attempt, Body: body}
	return &sample{
		name: name, percent: percent, code: code, status: status,
		encoded: must(in.MarshalVT()),
		json:    fmt.Sprintf(`{"status": 503, "attempt": %d, "body": %q}`, attempt, body),
	}
}

func soakSamples() []*sample {
	garbled := newSample("cut short", 10, 200, 1, codes.Internal, 400)
	garbled.encoded, garbled.json = garbled.encoded[:50], garbled.json[:50]
	return []*sample{
		newSample("good, 200 B", 59, 200, 1, codes.OK, 200),
		newSample("good, 64 KiB", 10, 64<<10, 1, codes.OK, 200),
		newSample("good, 1000 KiB", 1, 1000<<10, 1, codes.OK, 200),
		newSample("no attempt", 10, 200, 0, codes.InvalidArgument, 400),
		garbled,
		newSample("oversized, 2 MiB", 10, 2<<20, 1, codes.ResourceExhausted, 413),
	}
}

// connect returns a client with gRPC's defaults. The project's own would hide a failed call by
// retrying it, and would give up a connection that a slow machine leaves unread for 10 s.
func connect(server *testbin.Server) *grpc.ClientConn {
	return must(grpc.NewClient(server.GRPC, grpc.WithTransportCredentials(insecure.NewCredentials())))
}

// rawCodec sends bytes as they are, so that thousands of calls share one copy.
type rawCodec struct{ encoding.CodecV2 }

func (rawCodec) Marshal(v any) (mem.BufferSlice, error) {
	return mem.BufferSlice{mem.SliceBuffer(v.([]byte))}, nil
}

func (s *sample) overGRPC(ctx context.Context, conn *grpc.ClientConn) error {
	var reply deciderv1.DecideResponse
	err := conn.Invoke(ctx, deciderv1.DeciderService_Decide_FullMethodName, s.encoded, &reply,
		grpc.ForceCodecV2(rawCodec{encoding.GetCodecV2("proto")}), grpc.WaitForReady(true))
	if status.Code(err) != s.code || (err == nil && reply.Action != deciderv1.Action_ACTION_RETRY) {
		return fmt.Errorf("gRPC: %v, %w", &reply, err)
	}
	return nil
}

func (s *sample) overHTTP(ctx context.Context, client *http.Client, addr string) error {
	req := must(http.NewRequestWithContext(ctx, "POST", "http://"+addr+"/v1/decide", strings.NewReader(s.json)))
	resp, err := client.Do(req)
	if err != nil {
		if s.status == 413 {
			return nil // the server may hang up before the client has sent it all
		}
		return err
	}
	defer resp.Body.Close()
	body, _ := io.ReadAll(resp.Body)
	if resp.StatusCode != s.status {
		return fmt.Errorf("HTTP: %d %s", resp.StatusCode, body)
	}
	return nil
}

func TestSoak(t *testing.T) {
	server, samples := testbin.Serve(t), soakSamples()
	var mix []*sample
	for _, s := range samples {
		mix = append(mix, slices.Repeat([]*sample{s}, s.percent)...)
	}
	var done atomic.Bool
	var callers sync.WaitGroup
	for i := range soakConnections {
		conn, client := connect(server), &http.Client{Transport: &http.Transport{}}
		defer conn.Close()
		callers.Go(func() {
			random := rand.New(rand.NewPCG(1, uint64(i)))
			for !done.Load() {
				s := mix[random.IntN(len(mix))]
				var err error
				if i%5 == 0 {
					err = s.overHTTP(t.Context(), client, server.HTTP)
				} else {
					err = s.overGRPC(t.Context(), conn)
				}
				s.count.Add(1)
				if err != nil {
					t.Errorf("%s: %v", s.name, err)
					return
				}
			}
		})
	}
	var peaks []int // so far, after each 10 s
	for range soakSeconds / 10 {
		time.Sleep(10 * time.Second)
		peaks = append(peaks, peakMiB(server.Process.Pid))
	}
	done.Store(true)
	callers.Wait()

	for _, s := range samples {
		t.Logf("%-18s %8d requests", s.name, s.count.Load())
	}
	t.Logf("peak resident memory after each 10 s: %v MiB", peaks)
	last, halfway := peaks[len(peaks)-1], peaks[len(peaks)/2-1]
	if last >= limitMiB || last > halfway*5/4 {
		t.Errorf("memory did not level off under %d MiB", limitMiB)
	}
}

func peakMiB(pid int) (kib int) {
	_, line, _ := strings.Cut(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/status", pid)))), "VmHWM:")
	must(fmt.Sscan(line, &kib))
	return kib >> 10
}
