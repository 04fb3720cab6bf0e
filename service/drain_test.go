package service_test

import (
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"google.golang.org/grpc/connectivity"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/protobuf/proto"

	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
	"github.com/retry-decider/decider/internal/testbin"
	"github.com/retry-decider/decider/service/dial"
)

func TestDrainFailsHealthButGoesOnServing(t *testing.T) {
	t.Parallel()
	d := serve(t, "--drain-delay", "1h", "--policy", newFile(t, fixedPolicy(1)))
	check(d.Process.Signal(syscall.SIGTERM))
	testbin.Eventually(t, "/healthz fails", func() bool {
		status, _ := d.request("GET", "/healthz", "")
		return status == 503
	})
	check(d.Process.Signal(syscall.SIGTERM))
	d.hangUp()
	out, status := run(t, nil, "health", "--addr", d.GRPC)
	wantText(t, fmt.Sprint(out, status), "NOT_SERVING\n1")
	_, body := d.request("POST", "/v1/decide", failureJSON)
	wantText(t, body, "ACTION_RETRY")
	d.delay()
}

func TestOpenStreamsAndSilentCallersCannotBlockTheStop(t *testing.T) {
	t.Parallel()
	d := serve(t, "--drain-delay", "0")
	watch := must(grpc_health_v1.NewHealthClient(d.conn).Watch(t.Context(), &grpc_health_v1.HealthCheckRequest{}))
	must(watch.Recv())
	must(listServices(t.Context(), d.conn, "v1"))
	for _, addr := range []string{d.GRPC, d.HTTP} {
		defer must(net.Dial("tcp", addr)).Close()
	}
	d.Stop(t, syscall.SIGTERM)
	if reply, err := watch.Recv(); reply.GetStatus() != grpc_health_v1.HealthCheckResponse_NOT_SERVING {
		t.Errorf("the watch got %v, %v", reply, err)
	}
}

func TestOldConnectionsAreRenewedWithNoFailedCall(t *testing.T) {
	t.Parallel()
	d := serve(t, "--max-connection-age", "100ms")
	underLoad(t, func(ctx context.Context) error {
		_, err := d.Decide(ctx, failure())
		return err
	}, func() { time.Sleep(500 * time.Millisecond) })
	testbin.Eventually(t, "the server ends the connection", func() bool {
		return d.conn.GetState() == connectivity.Idle
	})
}

func TestReplicasRestartInTurnWithNoFailedCall(t *testing.T) {
	t.Parallel()
	var replicas []*decider
	var addrs []string
	// A port that one replica has freed could go to another test before the next replica takes it.
	dir := must(os.MkdirTemp("", "replicas")) // t.TempDir's path can be too long for a socket
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	for i := range 3 {
		addr := "unix://" + filepath.Join(dir, fmt.Sprint(i))
		replicas = append(replicas, serve(t, "--listen", addr, "--drain-delay", "50ms"))
		addrs = append(addrs, addr)
	}
	conn := must(dial.Config{Addr: strings.Join(addrs, ",")}.Dial())
	defer conn.Close()
	in := &deciderv1.DecideRequest{Status: 503, Attempt: 3, RequestId: "jittered"}
	want := must(replicas[0].Decide(t.Context(), in))

	awaitTraffic := func(d *decider) {
		testbin.Eventually(t, "the replica has its share", func() bool {
			return d.metric("dsh_retry_delay_ms_count") > 50
		})
	}
	underLoad(t, func(ctx context.Context) error {
		got, err := deciderv1.NewDeciderServiceClient(conn).Decide(ctx, in)
		if err == nil && !proto.Equal(got, want) {
			return fmt.Errorf("got %v, want %v", got, want)
		}
		return err
	}, func() {
		for _, old := range replicas {
			awaitTraffic(old)
			old.Stop(t, syscall.SIGTERM)
			awaitTraffic(serve(t, "--listen", old.GRPC))
		}
	})
}
