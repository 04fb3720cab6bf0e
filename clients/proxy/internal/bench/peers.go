package main

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"time"

	"github.com/prometheus/procfs"

	"github.com/retry-decider/decider/clients/proxy"
	"github.com/retry-decider/decider/internal/testbin"
)

// startTimeout is for LiteLLM, which takes a long time to import.
const startTimeout = 3 * time.Minute

// peer is a process that stands between the load and the provider.
type peer struct {
	name    string
	gateway bool
	// args gives the command line, for a port and a scratch folder.
	args   func(port, dir string) []string
	header http.Header // added to each request

	url     string
	process procfs.Proc
	stop    func()
}

func deciderPeer(upstream string, flags ...string) *peer {
	return &peer{name: "decider proxy", args: func(port, _ string) []string {
		args := []string{*deciderPath, "proxy", "--upstream", upstream, "--listen", "127.0.0.1:" + port}
		return append(args, flags...)
	}}
}

func barePeer(name, upstream string, tuned bool) *peer {
	return &peer{name: name, args: func(port, _ string) []string {
		self, _ := os.Executable()
		return []string{self, "-serve-bare", "127.0.0.1:" + port, "-tuned=" + strconv.FormatBool(tuned), upstream}
	}}
}

func gatewayPeers(upstream string) (peers []*peer) {
	if *portkeyPath != "" {
		peers = append(peers, &peer{
			name: "Portkey", gateway: true,
			args: func(port, _ string) []string {
				return []string{"node", *portkeyPath, "--headless", "--port=" + port}
			},
			header: http.Header{"X-Portkey-Provider": {"openai"}, "X-Portkey-Custom-Host": {upstream + "/v1"}},
		})
	}
	if *litellmPath != "" {
		peers = append(peers, &peer{name: "LiteLLM", gateway: true, args: func(port, dir string) []string {
			config := filepath.Join(dir, "litellm.yaml")
			_ = os.WriteFile(config, fmt.Appendf(nil, litellmConfig, upstream), 0o600) // LiteLLM fails without it.
			return []string{*litellmPath, "--config", config, "--host", "127.0.0.1", "--port", port}
		}})
	}
	return peers
}

const litellmConfig = `
model_list: [{model_name: mock, litellm_params: {model: openai/mock, api_base: "%s/v1", api_key: sk-dummy}}]
litellm_settings: {telemetry: false}
general_settings: {master_key: ` + dummyKey + `}
`

// start runs the peer with a scratch home and no telemetry, and waits until it listens.
func (p *peer) start() error {
	dir, err := os.MkdirTemp("", "proxy-bench")
	if err != nil {
		return err
	}
	addr := testbin.FixedAddr()
	_, port, _ := net.SplitHostPort(addr)

	args := p.args(port, dir)
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "DO_NOT_TRACK=1", "NODE_ENV=production", "LITELLM_LOG=ERROR",
		"LITELLM_LOCAL_MODEL_COST_MAP=True", "LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS=True",
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	p.url = "http://" + addr
	p.stop = func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		_ = os.RemoveAll(dir)
	}
	for began := time.Now(); time.Since(began) < startTimeout; time.Sleep(50 * time.Millisecond) {
		if conn, err := net.Dial("tcp", addr); err == nil {
			_ = conn.Close()
			p.process, err = procfs.NewProc(cmd.Process.Pid)
			return err
		}
	}
	p.stop()
	return fmt.Errorf("%s did not start", p.name)
}

// cpuSeconds returns the time that the peer has run, in user space and in the kernel.
func (p *peer) cpuSeconds() (float64, error) {
	stat, err := p.process.Stat()
	return stat.CPUTime(), err
}

// serveBare is httputil.ReverseProxy as it comes, except that it keeps its connections. If tuned,
// it also has the two things that save `decider proxy` garbage collections.
func serveBare(addr, upstream string, tuned bool) error {
	target, err := url.Parse(upstream)
	if err != nil {
		return err
	}
	bare := httputil.NewSingleHostReverseProxy(target)
	bare.Transport = proxy.NewTransport()
	if tuned {
		bare.BufferPool = &proxy.BufferPool{}
		defer runtime.KeepAlive(make([]byte, 10<<20))
	}
	return http.ListenAndServe(addr, bare)
}
