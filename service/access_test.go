package service_test

import (
	"crypto/tls"
	"crypto/x509"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/metadata"

	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
	"github.com/retry-decider/decider/internal/testbin"
	"github.com/retry-decider/decider/internal/testcert"
	"github.com/retry-decider/decider/service/dial"
)

func TestTokensGuardAllButHealth(t *testing.T) {
	t.Parallel()
	d := serve(t, "--tokens-file", newFile(t, "\uFEFFold\r\n\r\n# comment\r\n  new  \r\n"))
	for header, admitted := range map[string]bool{
		"Bearer old": true, "bearer new": true,
		"": false, "Bearer": false, "Bearer ol": false, "Bearer # comment": false, "Basic old": false, "old": false,
	} {
		code, status := codes.Unauthenticated, 401
		if admitted {
			code, status = codes.OK, 200
		}
		ctx := metadata.AppendToOutgoingContext(t.Context(), "authorization", header)
		_, decideErr := d.Decide(ctx, failure())
		_, reportErr := d.Report(ctx, &deciderv1.ReportRequest{Attempt: 1})
		_, policyErr := d.GetPolicy(ctx, &deciderv1.GetPolicyRequest{})
		_, reflectErr := listServices(ctx, d.conn, "v1alpha")
		for _, err := range []error{decideErr, reportErr, policyErr, reflectErr} {
			wantCode(t, err, code, "")
		}
		methods := map[string]string{
			"/v1/decide": "POST", "/v1/report": "POST", "/v1/policy": "GET", "/metrics": "GET",
		}
		for path, method := range methods {
			if got, body := d.request(method, path, failureJSON, "Authorization", header); got != status {
				t.Errorf("%s with %q: %d %.100s", path, header, got, body)
			}
		}
	}
	must(must(grpc_health_v1.NewHealthClient(d.conn).Watch(t.Context(), &grpc_health_v1.HealthCheckRequest{})).Recv())
	_, exit := run(t, nil, "health", "--addr", d.GRPC)
	if status, _ := d.request("GET", "/healthz", ""); status != 200 || exit != 0 {
		t.Errorf("health without a token: HTTP %d, exit status %d", status, exit)
	}
}

// admits reports whether a new connection gets a decision.
func admits(t *testing.T, config dial.Config) bool {
	conn := must(config.Dial())
	defer conn.Close()
	_, err := deciderv1.NewDeciderServiceClient(conn).Decide(t.Context(), failure())
	return err == nil
}

func TestTokensRotate(t *testing.T) {
	t.Parallel()
	path := newFile(t, "old\n")
	d := serve(t, "--tokens-file", path)
	works := func(token string) bool { return admits(t, dial.Config{Addr: d.GRPC, Token: token}) }
	replace(path, "new\n")
	testbin.Eventually(t, "only the new token works", func() bool { return works("new") && !works("old") })

	replace(path, "")
	testbin.Eventually(t, "the empty file is refused", func() bool {
		return strings.Contains(d.Log(), "holds no token")
	})
	if !works("new") || works("") {
		t.Error("an empty file changed who may call")
	}
}

// identity is the files of a certificate for 127.0.0.1, its key, and a CA that signed nothing else.
type identity struct{ cert, key, ca string }

func newIdentity(t *testing.T) identity {
	dir := t.TempDir()
	check(testcert.Write(dir))
	return identity{filepath.Join(dir, "server.pem"), filepath.Join(dir, "server.key"), filepath.Join(dir, "ca.pem")}
}

func httpsStatus(d *decider, path string, server identity, client ...identity) int {
	config := &tls.Config{RootCAs: x509.NewCertPool()}
	config.RootCAs.AppendCertsFromPEM(must(os.ReadFile(server.ca)))
	for _, id := range client {
		config.Certificates = append(config.Certificates, must(tls.LoadX509KeyPair(id.cert, id.key)))
	}
	transport := &http.Transport{TLSClientConfig: config, DisableKeepAlives: true}
	status, _ := send(&http.Client{Transport: transport}, must(http.NewRequest("GET", "https://"+d.HTTP+path, nil)))
	return status
}

func TestTLSCertificateRotates(t *testing.T) {
	t.Parallel()
	served, next := newIdentity(t), newIdentity(t)
	first := identity{ca: served.ca}
	d := serve(t, "--tls-cert", served.cert, "--tls-key", served.key)
	trusts := func(id identity) bool {
		return admits(t, dial.Config{Addr: d.GRPC, CA: id.ca}) && httpsStatus(d, "/metrics", id) == 200
	}
	status, _ := d.request("GET", "/metrics", "")
	if status == 200 || admits(t, dial.Config{Addr: d.GRPC}) || !trusts(first) {
		t.Fatal("the server does not take TLS alone")
	}

	replace(served.cert, string(must(os.ReadFile(next.cert))))
	testbin.Eventually(t, "half a new pair is refused", func() bool {
		return strings.Contains(d.Log(), "does not match")
	})
	if !trusts(first) {
		t.Error("half a new pair put the old one out of use")
	}
	replace(served.key, string(must(os.ReadFile(next.key))))
	testbin.Eventually(t, "the new certificate is served", func() bool { return trusts(next) })
}

func TestMutualTLS(t *testing.T) {
	t.Parallel()
	server, client, stranger := newIdentity(t), newIdentity(t), newIdentity(t)
	ca := newFile(t, string(must(os.ReadFile(client.ca))))
	d := serve(t, "--tls-cert", server.cert, "--tls-key", server.key, "--tls-client-ca", ca)
	overGRPC := func(id identity) bool {
		return admits(t, dial.Config{Addr: d.GRPC, CA: server.ca, Cert: id.cert, Key: id.key})
	}
	if !overGRPC(client) || overGRPC(stranger) || overGRPC(identity{}) {
		t.Error("gRPC admits the wrong callers")
	}
	if httpsStatus(d, "/metrics", server, client) != 200 || httpsStatus(d, "/metrics", server, stranger) == 200 ||
		httpsStatus(d, "/metrics", server) != 401 {
		t.Error("HTTP admits the wrong callers")
	}
	if httpsStatus(d, "/healthz", server) != 200 {
		t.Error("a probe needs a certificate")
	}
	replace(ca, string(must(os.ReadFile(stranger.ca))))
	testbin.Eventually(t, "the new CA is in force", func() bool { return overGRPC(stranger) && !overGRPC(client) })
}
