// Package dial connects to a decider, the same way for the command line and the Go client.
package dial

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/resolver"
	"google.golang.org/grpc/resolver/manual"
)

// A call that a stopping replica drops goes to the next one. That is safe
// because the decider keeps no state.
const serviceConfig = `{
	"loadBalancingConfig": [{"round_robin": {}}],
	"methodConfig": [{
		"name": [{"service": "decider.v1.DeciderService"}],
		"retryPolicy": {
			"maxAttempts": 4,
			"initialBackoff": "0.01s",
			"maxBackoff": "0.05s",
			"backoffMultiplier": 2,
			"retryableStatusCodes": ["UNAVAILABLE"]
		}
	}]
}`

// gRPC's own backoff grows to two minutes, for which a decider that is back would go unused.
var reconnect = grpc.ConnectParams{
	Backoff: backoff.Config{
		BaseDelay: 100 * time.Millisecond, Multiplier: 1.6, Jitter: 0.2, MaxDelay: 800 * time.Millisecond,
	},
	MinConnectTimeout: 5 * time.Second,
}

// Pings take a hung replica out of the rotation. The server allows one every 10 s.
// The timeout also ends a connection that is not read for so long, and a flooded
// server makes large questions wait in just that way.
var pings = keepalive.ClientParameters{Time: 10 * time.Second, Timeout: 10 * time.Second}

// Dial checks the configuration and returns a connection that spreads calls
// over the replicas. It does not touch the network until the first call.
func (c Config) Dial() (*grpc.ClientConn, error) {
	creds, err := c.credentials()
	if err != nil {
		return nil, err
	}
	options := []grpc.DialOption{
		grpc.WithTransportCredentials(creds),
		grpc.WithDefaultServiceConfig(serviceConfig),
		grpc.WithDisableServiceConfig(), // saves a DNS TXT lookup before the first call
		grpc.WithConnectParams(reconnect),
		grpc.WithKeepaliveParams(pings),
		grpc.WithNoProxy(), // HTTPS_PROXY is for the provider; it must not see tokens and error bodies
	}
	if token := strings.TrimSpace(c.Token); token != "" {
		options = append(options, grpc.WithPerRPCCredentials(bearer(token)))
	}
	target := cmp.Or(strings.TrimSpace(c.Addr), DefaultAddr)
	if strings.HasPrefix(target, "dns:") {
		return grpc.NewClient(target, options...)
	}
	replicas, err := parseReplicas(target)
	if err != nil {
		return nil, err
	}
	if len(replicas) == 1 {
		// gRPC's own resolvers find every address of a name.
		return grpc.NewClient(replicas[0].Addr, options...)
	}
	list := manual.NewBuilderWithScheme("replicas")
	list.InitialState(resolver.State{Addresses: replicas})
	return grpc.NewClient("replicas:///decider", append(options, grpc.WithResolvers(list))...)
}

// Replicated reports whether Addr is meant to reach several replicas.
func (c Config) Replicated() bool {
	return strings.Contains(c.Addr, ",") || strings.HasPrefix(strings.TrimSpace(c.Addr), "dns:")
}

func parseReplicas(list string) ([]resolver.Address, error) {
	var replicas []resolver.Address
	for addr := range strings.SplitSeq(list, ",") {
		addr = strings.TrimSpace(addr)
		name := addr
		if strings.HasPrefix(addr, "unix:") {
			name = "localhost"
		} else if _, port, err := net.SplitHostPort(addr); err != nil || port == "" || strings.Contains(addr, "/") {
			return nil, fmt.Errorf("decider address %q: write host:port, unix:///path or dns:///name:port", addr)
		}
		replicas = append(replicas, resolver.Address{Addr: addr, ServerName: name})
	}
	return replicas, nil
}

// bearer sends a token with each call.
type bearer string

func (b bearer) GetRequestMetadata(context.Context, ...string) (map[string]string, error) {
	return map[string]string{"authorization": "Bearer " + string(b)}, nil
}

// RequireTransportSecurity allows a token over a unix socket, loopback or a service mesh.
func (bearer) RequireTransportSecurity() bool { return false }
