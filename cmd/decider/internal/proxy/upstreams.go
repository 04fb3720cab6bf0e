package proxy

import (
	"fmt"
	"net"
	"os"
	"strconv"

	"github.com/retry-decider/decider/clients/go/retrydecider"
	"github.com/retry-decider/decider/clients/proxy/routesfile"
)

// setUpstream puts --upstream in force.
func (s *server) setUpstream() error {
	if err := s.checkNotItself(s.upstream); err != nil {
		return fmt.Errorf("--upstream: %w", err)
	}
	return s.proxy.SetUpstream(s.upstream)
}

// loadRoutes puts the contents of --routes in force.
func (s *server) loadRoutes(contents [][]byte) error {
	file, err := routesfile.Parse(s.routes, contents[0])
	if err != nil {
		return err
	}
	routes, err := file.Routes(os.Getenv)
	if err != nil {
		return err
	}
	for _, route := range routes {
		// --allow-unauthenticated is not enough here: anyone who could connect could spend the key.
		if route.Key != "" && s.listensBeyondLoopback() && !s.access.Authenticates() {
			return fmt.Errorf("%s holds keys, and other machines could call %s; give --tokens-file or --tls-client-ca",
				s.routes, s.listen)
		}
		if err := s.checkNotItself(route.URL); err != nil {
			return fmt.Errorf("%s: %w", s.routes, err)
		}
	}
	for _, warning := range file.Warnings() {
		s.log.Warn("routes warning", "warning", warning.String())
	}
	return s.proxy.SetRoutes(routes)
}

func (s *server) listensBeyondLoopback() bool { return s.tcpAddr != nil && !s.tcpAddr.IP.IsLoopback() }

// checkNotItself refuses the proxy's own address, to which each request would go round without end.
// A shell that has the exports from an earlier start makes that mistake easy: --upstream $OPENAI_BASE_URL.
func (s *server) checkNotItself(baseURL string) error {
	base, err := retrydecider.ParseBaseURL(baseURL)
	if err != nil || s.tcpAddr == nil || base.Port() != strconv.Itoa(s.tcpAddr.Port) {
		return err
	}
	host := net.ParseIP(base.Hostname())
	if base.Hostname() == "localhost" {
		host = net.IPv4(127, 0, 0, 1)
	}
	listensEverywhere := s.tcpAddr.IP == nil || s.tcpAddr.IP.IsUnspecified()
	if host.IsLoopback() && (listensEverywhere || host.Equal(s.tcpAddr.IP)) {
		return fmt.Errorf("%s is the proxy's own address; give the provider's URL", base.Host)
	}
	return nil
}
