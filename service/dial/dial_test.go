package dial

import (
	"context"
	"net"
	"path/filepath"
	"strings"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"

	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
)

// replica answers with its own address and the credentials that it was given.
type replica struct {
	deciderv1.UnimplementedDeciderServiceServer
	addr   string
	server *grpc.Server
}

func (r *replica) Decide(ctx context.Context, _ *deciderv1.DecideRequest) (*deciderv1.DecideResponse, error) {
	return &deciderv1.DecideResponse{
		Group:   r.addr,
		Message: strings.Join(metadata.ValueFromIncomingContext(ctx, "authorization"), ""),
	}, nil
}

func start(t *testing.T, network, addr string) *replica {
	listener, err := net.Listen(network, addr)
	if err != nil {
		t.Fatal(err)
	}
	r := &replica{addr: listener.Addr().String(), server: grpc.NewServer()}
	deciderv1.RegisterDeciderServiceServer(r.server, r)
	go func() { _ = r.server.Serve(listener) }()
	t.Cleanup(r.server.Stop)
	return r
}

// First in the file, since Go reads the proxy variables once in a process.
func TestEnvironmentProxyIsNotUsed(t *testing.T) {
	t.Setenv("HTTPS_PROXY", "http://"+start(t, "tcp", "127.0.0.1:0").addr) // it speaks no HTTP/1
	t.Setenv("NO_PROXY", "")
	t.Setenv("no_proxy", "")
	// Go spares "localhost" the proxy only in lower case.
	conn, err := Config{Addr: strings.Replace(start(t, "tcp", "127.0.0.1:0").addr, "127.0.0.1", "LOCALHOST", 1)}.Dial()
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	if _, err := deciderv1.NewDeciderServiceClient(conn).Decide(t.Context(), &deciderv1.DecideRequest{}); err != nil {
		t.Error(err)
	}
}

func TestCallsAreSpreadAndSurviveAStoppedReplica(t *testing.T) {
	tcp, unix := start(t, "tcp", "127.0.0.1:0"), start(t, "unix", filepath.Join(t.TempDir(), "s"))
	conn, err := Config{Addr: tcp.addr + ", unix://" + unix.addr, Token: "secret\n"}.Dial()
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	ask := func() string {
		answer, err := deciderv1.NewDeciderServiceClient(conn).Decide(t.Context(), &deciderv1.DecideRequest{})
		if err != nil || answer.Message != "Bearer secret" {
			t.Fatalf("got %v, %v", answer, err)
		}
		return answer.Group
	}
	for seen := map[string]bool{}; len(seen) < 2; {
		seen[ask()] = true
	}
	tcp.server.Stop()
	for range 20 {
		if got := ask(); got != unix.addr {
			t.Fatalf("answered by %s", got)
		}
	}
}

func TestBadSettingsAreRefused(t *testing.T) {
	for want, config := range map[string]Config{
		"write host:port":    {Addr: "http://localhost:7429"},
		`address "decider"`:  {Addr: "127.0.0.1:1,decider"},
		"DECIDER_KEY":        {Cert: "cert.pem"},
		"no such file":       {CA: "missing.pem"},
		"no PEM certificate": {CA: "dial.go"},
		"client certificate": {Cert: "dial.go", Key: "dial.go"},
	} {
		if _, err := config.Dial(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", config, err, want)
		}
	}
	t.Setenv("DECIDER_TLS", "maybe")
	if _, err := FromEnv(); err == nil {
		t.Error("DECIDER_TLS=maybe was taken")
	}
}
