package service

import (
	"context"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync/atomic"

	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/auth"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/retry-decider/decider/service/reload"
)

var (
	errNoToken       = status.Error(codes.Unauthenticated, `this decider needs a valid token, sent as "authorization: Bearer TOKEN"; its clients read DECIDER_TOKEN`)
	errNoCertificate = status.Error(codes.Unauthenticated, "this decider needs a client certificate")
)

// access holds the latest good credentials. Each is nil if it is not configured.
type access struct {
	// Looking a token up by its hash takes a time that tells nothing about the tokens.
	tokens atomic.Pointer[map[[sha256.Size]byte]bool]
	tls    atomic.Pointer[tls.Config]
}

func (s *server) loadAccess(ctx context.Context) error {
	if s.TokensFile != "" {
		load := func(contents [][]byte) error { return s.access.setTokens(s.TokensFile, contents[0]) }
		if err := reload.Files(ctx, []string{s.TokensFile}, load, s.reloaded("tokens")); err != nil {
			return fmt.Errorf("--tokens-file: %w", err)
		}
	}
	switch {
	case s.TLSCert == "" && s.TLSKey == "" && s.TLSClientCA == "":
		return nil
	case s.TLSCert == "" || s.TLSKey == "":
		return errors.New("TLS needs both --tls-cert and --tls-key")
	}
	paths := []string{s.TLSCert, s.TLSKey}
	if s.TLSClientCA != "" {
		paths = append(paths, s.TLSClientCA)
	}
	return reload.Files(ctx, paths, s.access.setTLS, s.reloaded("tls"))
}

func (a *access) setTokens(path string, data []byte) error {
	tokens, err := reload.ParseTokens(path, data)
	if err != nil {
		return err
	}
	hashes := map[[sha256.Size]byte]bool{}
	for _, token := range tokens {
		hashes[sha256.Sum256([]byte(token))] = true
	}
	a.tokens.Store(&hashes)
	return nil
}

// setTLS takes the PEM of a certificate, its key, and perhaps the clients' CA.
func (a *access) setTLS(pem [][]byte) error {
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
	a.tls.Store(config)
	return nil
}

func (a *access) hasTokens() bool   { return a.tokens.Load() != nil }
func (a *access) hasTLS() bool      { return a.tls.Load() != nil }
func (a *access) hasClientCA() bool { return a.hasTLS() && a.tls.Load().ClientCAs != nil }

// authenticates reports whether callers must prove who they are.
func (a *access) authenticates() bool { return a.hasTokens() || a.hasClientCA() }

func (a *access) grpcTLS() *tls.Config {
	return &tls.Config{GetConfigForClient: func(*tls.ClientHelloInfo) (*tls.Config, error) { return a.tls.Load(), nil }}
}

// secure puts TLS, if it is on, on the HTTP listener. The handshake there takes a
// caller with no certificate, since a probe has none; authenticateHTTP demands it.
func (a *access) secure(listener net.Listener) net.Listener {
	if !a.hasTLS() {
		return listener
	}
	return tls.NewListener(listener, &tls.Config{GetConfigForClient: func(*tls.ClientHelloInfo) (*tls.Config, error) {
		config := a.tls.Load().Clone()
		if config.ClientCAs != nil {
			config.ClientAuth = tls.VerifyClientCertIfGiven
		}
		return config, nil
	}})
}

func (a *access) authenticateGRPC(ctx context.Context) (context.Context, error) {
	token, _ := auth.AuthFromMD(ctx, "bearer") // empty if there is none
	return ctx, a.checkToken(token)
}

func (a *access) authenticateHTTP(r *http.Request) error {
	if a.hasClientCA() && len(r.TLS.VerifiedChains) == 0 {
		return errNoCertificate
	}
	if !a.hasTokens() {
		return nil
	}
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "bearer") {
		return errNoToken
	}
	return a.checkToken(token)
}

func (a *access) checkToken(token string) error {
	if !(*a.tokens.Load())[sha256.Sum256([]byte(token))] {
		return errNoToken
	}
	return nil
}
