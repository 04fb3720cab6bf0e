package access

import (
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

var (
	errOrigin = errors.New("requests from web pages are refused; send no Origin header")
	errHost   = errors.New("the Host header names another site; " +
		"use localhost or an IP address, or serve with --tokens-file or --allow-unauthenticated")
)

// CheckNotFromWebPage returns an error, for a 403, if a web page may have sent r.
// listenAddr is the address that the server was told to listen on.
//
// A page's POST always has an Origin. A page that reads by DNS rebinding has its own
// site's name as the Host, which matters if only loopback keeps callers out.
func (c *Control) CheckNotFromWebPage(r *http.Request, listenAddr string) error {
	if r.Header.Get("Origin") != "" {
		return errOrigin
	}
	_, overTCP := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	if overTCP && !c.mayBeReachedRemotely() && !isLocalName(hostOf(r.Host), hostOf(listenAddr)) {
		return errHost
	}
	return nil
}

func hostOf(hostPort string) string { return strings.ToLower((&url.URL{Host: hostPort}).Hostname()) }

func isLocalName(host, listenHost string) bool {
	if _, err := netip.ParseAddr(host); err == nil {
		return true
	}
	if host == "" || host == "localhost" || host == listenHost {
		return true
	}
	// Public DNS has no name under .localhost or .internal, as in host.docker.internal.
	return strings.HasSuffix(host, ".localhost") || strings.HasSuffix(host, ".internal")
}
