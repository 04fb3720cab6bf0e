package dial

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"os"
	"strconv"

	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
)

// DefaultAddr is where `decider serve` listens unless told otherwise.
const DefaultAddr = "127.0.0.1:7429"

// Config says where the decider is and how to get in. The zero value means
// plaintext to DefaultAddr.
type Config struct {
	// Addr is host:port, unix:///path, a comma-separated list of those, or dns:///name:port.
	Addr string
	// Token is sent as a bearer token with each call.
	Token string
	// TLS turns TLS on, with the system's roots. CA and Cert imply it.
	TLS bool
	// CA is a PEM file of the roots to trust instead of the system's.
	CA string
	// Cert and Key are PEM files, for mutual TLS. They are read again for each
	// new connection, so they can be rotated.
	Cert, Key string
}

// FromEnv reads DECIDER_ADDR, DECIDER_TOKEN, DECIDER_TLS, DECIDER_CA, DECIDER_CERT and DECIDER_KEY.
func FromEnv() (Config, error) {
	useTLS, err := strconv.ParseBool(cmp.Or(os.Getenv("DECIDER_TLS"), "false"))
	if err != nil {
		return Config{}, fmt.Errorf("DECIDER_TLS is %q: write true or false", os.Getenv("DECIDER_TLS"))
	}
	return Config{
		Addr:  os.Getenv("DECIDER_ADDR"),
		Token: os.Getenv("DECIDER_TOKEN"),
		TLS:   useTLS,
		CA:    os.Getenv("DECIDER_CA"),
		Cert:  os.Getenv("DECIDER_CERT"),
		Key:   os.Getenv("DECIDER_KEY"),
	}, nil
}

func (c Config) credentials() (credentials.TransportCredentials, error) {
	if (c.Cert == "") != (c.Key == "") {
		return nil, errors.New("mutual TLS needs both a certificate (DECIDER_CERT) and its key (DECIDER_KEY)")
	}
	if !c.TLS && c.CA == "" && c.Cert == "" {
		return insecure.NewCredentials(), nil
	}
	config := &tls.Config{}
	if c.CA != "" {
		roots, err := os.ReadFile(c.CA)
		if err != nil {
			return nil, fmt.Errorf("read the decider's CA: %w", err)
		}
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM(roots) {
			return nil, fmt.Errorf("the decider's CA file %s holds no PEM certificate", c.CA)
		}
	}
	if c.Cert != "" {
		if _, err := c.certificate(nil); err != nil {
			return nil, err
		}
		config.GetClientCertificate = c.certificate
	}
	return credentials.NewTLS(config), nil
}

func (c Config) certificate(*tls.CertificateRequestInfo) (*tls.Certificate, error) {
	pair, err := tls.LoadX509KeyPair(c.Cert, c.Key)
	if err != nil {
		return nil, fmt.Errorf("load the client certificate %s: %w", c.Cert, err)
	}
	return &pair, nil
}
