package access

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"strings"
	"syscall"
)

// Listen opens addr, which is host:port or unix:///path. It refuses an address beyond
// loopback unless callers must authenticate, or AllowUnauthenticated is set. Errors name flag.
func (c *Control) Listen(flag, addr string) (listener net.Listener, err error) {
	if path, isSocket := strings.CutPrefix(addr, "unix:"); isSocket {
		listener, err = listenUnix(strings.TrimPrefix(path, "//"))
	} else {
		listener, err = c.listenTCP(addr)
	}
	if err != nil {
		return nil, fmt.Errorf("%s %q: %w", flag, addr, err)
	}
	return listener, nil
}

func (c *Control) listenTCP(addr string) (net.Listener, error) {
	if _, port, _ := net.SplitHostPort(addr); port == "" {
		return nil, errors.New("write host:port or unix:///path")
	}
	resolved, err := net.ResolveTCPAddr("tcp", addr)
	switch {
	case err != nil:
		return nil, err
	case resolved.IP.IsLoopback():
	case !c.mayBeReachedRemotely():
		return nil, errors.New("other machines could call this address; " +
			"give --tokens-file or --tls-client-ca, or accept that with --allow-unauthenticated")
	case c.HasTokens() && !c.HasTLS():
		c.log.Warn("tokens cross the network in the clear; give --tls-cert and --tls-key unless a mesh encrypts",
			"address", addr)
	}
	return net.Listen("tcp", resolved.String())
}

// listenUnix makes a socket for its owner and group. It replaces one that a crash
// left behind, but never a socket in use or any other file.
func listenUnix(path string) (net.Listener, error) {
	const maxPathBytes = 103 // on macOS; Linux takes 107
	if path == "" || len(path) > maxPathBytes {
		return nil, fmt.Errorf("a socket's path must have from 1 to %d bytes", maxPathBytes)
	}
	if info, err := os.Lstat(path); err == nil && info.Mode().Type() == fs.ModeSocket {
		if conn, err := net.Dial("unix", path); err == nil {
			_ = conn.Close()
		} else if errors.Is(err, syscall.ECONNREFUSED) {
			_ = os.Remove(path) // Listen fails if this did
		}
	}
	listener, err := net.Listen("unix", path)
	if err != nil {
		return nil, err
	}
	if err := os.Chmod(path, 0o660); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	return listener, nil
}

// Address spells where a listener listens, as clients take it.
func Address(listener net.Listener) string {
	addr := listener.Addr().String()
	switch {
	case listener.Addr().Network() != "unix":
		return addr
	case strings.HasPrefix(addr, "/"):
		return "unix://" + addr
	}
	return "unix:" + addr
}
