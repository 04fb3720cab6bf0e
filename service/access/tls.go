package access

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
)

// setTLS takes the PEM of a certificate, its key, and perhaps the clients' CA.
func (c *Control) setTLS(pem [][]byte) error {
	pair, err := tls.X509KeyPair(pem[0], pem[1])
	if err != nil {
		return fmt.Errorf("--tls-cert and --tls-key: %w", err)
	}
	// A resumed session could outlast the certificates that it began with.
	config := &tls.Config{Certificates: []tls.Certificate{pair}, SessionTicketsDisabled: true}
	if len(pem) > 2 {
		config.ClientAuth, config.ClientCAs = tls.RequireAndVerifyClientCert, x509.NewCertPool()
		if !config.ClientCAs.AppendCertsFromPEM(pem[2]) {
			return errors.New("--tls-client-ca: the file holds no PEM certificate")
		}
	}
	c.tls.Store(config)
	return nil
}

// HasTLS reports whether TLS is on.
func (c *Control) HasTLS() bool { return c.tls.Load() != nil }

func (c *Control) hasClientCA() bool { return c.HasTLS() && c.tls.Load().ClientCAs != nil }

// TLSConfig gives each new connection the latest certificates. TLS must be on.
func (c *Control) TLSConfig() *tls.Config {
	return &tls.Config{GetConfigForClient: func(*tls.ClientHelloInfo) (*tls.Config, error) { return c.tls.Load(), nil }}
}

// SecureHTTP puts TLS, if it is on, on an HTTP listener. The handshake accepts a caller
// with no certificate, since a probe has none, so handlers must call [Control.AcceptsCertificate].
func (c *Control) SecureHTTP(listener net.Listener) net.Listener {
	if !c.HasTLS() {
		return listener
	}
	return tls.NewListener(listener, &tls.Config{GetConfigForClient: func(*tls.ClientHelloInfo) (*tls.Config, error) {
		config := c.tls.Load().Clone()
		if config.ClientCAs != nil {
			config.ClientAuth = tls.VerifyClientCertIfGiven
		}
		return config, nil
	}})
}

// AcceptsCertificate reports whether r came with a valid client certificate, or needs none.
func (c *Control) AcceptsCertificate(r *http.Request) bool {
	return !c.hasClientCA() || len(r.TLS.VerifiedChains) > 0
}
