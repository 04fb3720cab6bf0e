package proxy

import (
	"fmt"
	"io"
	"net"
	"net/url"
	"strconv"

	"github.com/retry-decider/decider/clients/proxy/routesfile"
)

// printSettings shows how to point the common agents and SDKs at the proxy.
func printSettings(out io.Writer, addr net.Addr, hasTLS bool, upstream url.URL) {
	tcp, isTCP := addr.(*net.TCPAddr)
	if !isTCP {
		return // None of them can reach a unix socket by a base URL.
	}
	base := url.URL{Scheme: "http", Host: tcp.String()}
	if tcp.IP.IsUnspecified() {
		base.Host = net.JoinHostPort("localhost", strconv.Itoa(tcp.Port))
	}
	if hasTLS {
		base.Scheme = "https"
	}
	// OpenAI's clients expect the version in the base URL, and the others add it themselves.
	versioned := base
	if !routesfile.HasVersion(&upstream) {
		versioned.Path = "/v1"
	}
	fmt.Fprintf(out, `
Point your program at the proxy, with the line for the API that %[3]s speaks:

  export ANTHROPIC_BASE_URL=%[1]s      # Claude Code, Anthropic's SDKs
  export OPENAI_BASE_URL=%[2]s      # OpenAI's SDKs; for Codex and opencode, see docs/proxy.md
  export GOOGLE_GEMINI_BASE_URL=%[1]s  # gemini-cli, Google's SDKs

`, &base, &versioned, upstream.Host)
}
