// Package access says who may call a server: it checks tokens and client
// certificates, keeps an unguarded server on loopback, and keeps web pages out.
package access

import (
	"context"
	"crypto/sha256"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"

	"github.com/retry-decider/decider/service/reload"
)

// Config holds the flags of the same names. The zero value admits every caller, on loopback only.
type Config struct {
	TLSCert, TLSKey, TLSClientCA string
	TokensFile                   string
	AllowUnauthenticated         bool
}

// Control holds the latest good credentials. It is safe for concurrent use.
type Control struct {
	config Config
	log    *slog.Logger
	// Looking a token up by its hash takes a time that tells nothing about the tokens.
	tokens atomic.Pointer[map[[sha256.Size]byte]bool] // nil if there is no tokens file
	tls    atomic.Pointer[tls.Config]                 // nil if TLS is off
}

// Load reads the files that config names, and follows their changes until ctx ends.
func Load(ctx context.Context, config Config, poller *reload.Poller, log *slog.Logger) (*Control, error) {
	c := &Control{config: config, log: log}
	if config.TokensFile != "" {
		err := poller.Files(ctx, []string{config.TokensFile}, c.setTokens, poller.Reporter("tokens"))
		if err != nil {
			return nil, fmt.Errorf("--tokens-file: %w", err)
		}
	}
	if config.TLSCert == "" && config.TLSKey == "" && config.TLSClientCA == "" {
		return c, nil
	}
	if config.TLSCert == "" || config.TLSKey == "" {
		return nil, errors.New("TLS needs both --tls-cert and --tls-key")
	}
	paths := []string{config.TLSCert, config.TLSKey}
	if config.TLSClientCA != "" {
		paths = append(paths, config.TLSClientCA)
	}
	if err := poller.Files(ctx, paths, c.setTLS, poller.Reporter("tls")); err != nil {
		return nil, err
	}
	return c, nil
}

// Authenticates reports whether callers must prove who they are.
func (c *Control) Authenticates() bool { return c.HasTokens() || c.hasClientCA() }

// mayBeReachedRemotely reports whether the operator has guarded the server, or has chosen not to.
func (c *Control) mayBeReachedRemotely() bool {
	return c.Authenticates() || c.config.AllowUnauthenticated
}
