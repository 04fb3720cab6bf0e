//go:build long

package deploy

import (
	"encoding/json"
	"net"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/retry-decider/decider/internal/testbin"
)

// No kubelet runs here, so no pod does. The API server checks the manifests, and
// the binary is started with each container's arguments.
func TestKubernetes(t *testing.T) {
	kubectl := startAPIServer(t)
	must(kubectl("create", "namespace", "test"))
	must(kubectl("label", "namespace", "test", "pod-security.kubernetes.io/warn=restricted"))
	out, err := kubectl("apply", "--validate=strict", "--warnings-as-errors", "-f", "kubernetes")
	t.Log("\n" + out)
	if err != nil {
		t.Fatal(err)
	}

	policy := must(kubectl("get", "configmap/decider-policy", "-o", `jsonpath={.data.policy\.yaml}`))
	mounts := strings.NewReplacer(
		"/etc/decider/policy/policy.yaml", newFile(t, policy),
		"/etc/decider/tokens/tokens", newFile(t, "token"))
	for deployment, container := range map[string]string{"decider": "containers[0]", "agent": "initContainers[0]"} {
		argsPath := "jsonpath={.spec.template.spec." + container + ".args}"
		list := must(kubectl("get", "deployment", deployment, "-o", argsPath))
		var args []string
		must(0, json.Unmarshal([]byte(mounts.Replace(list)), &args))
		args = append(args, "--listen=127.0.0.1:0", "--http-listen=127.0.0.1:0", "--log-format=text")
		server := testbin.Start(t, testbin.Command(t, args...))
		t.Logf("%s: %s", deployment, must(testbin.Command(t, "health", "--addr", server.GRPC).CombinedOutput()))
	}
}

// startAPIServer returns a kubectl for a new API server on loopback.
func startAPIServer(t *testing.T) func(args ...string) (string, error) {
	dir, addr := t.TempDir(), testbin.FixedAddr()
	etcd, peer := "http://"+testbin.FixedAddr(), "http://"+testbin.FixedAddr()
	background(t, "etcd", "--data-dir", t.TempDir(), "--listen-client-urls", etcd, "--advertise-client-urls", etcd,
		"--listen-peer-urls", peer, "--initial-advertise-peer-urls", peer, "--initial-cluster", "default="+peer)
	key := newFile(t, string(must(exec.Command("openssl", "genrsa", "2048").Output())))
	host, port, _ := net.SplitHostPort(addr)
	background(t, "kube-apiserver", "--etcd-servers", etcd, "--cert-dir", dir,
		"--bind-address", host, "--secure-port", port, "--advertise-address", host,
		"--endpoint-reconciler-type", "none", "--service-cluster-ip-range", "10.0.0.0/24",
		"--token-auth-file", newFile(t, "token,test,1,system:masters\n"), "--service-account-issuer", "test",
		"--service-account-key-file", key, "--service-account-signing-key-file", key)

	flags := []string{
		"--kubeconfig", newFile(t, ""), "--cache-dir", t.TempDir(), "--server", "https://" + addr,
		"--certificate-authority", filepath.Join(dir, "apiserver.crt"), "--token", "token", "--namespace", "test",
	}
	kubectl := func(args ...string) (string, error) {
		out, err := exec.Command("kubectl", slices.Concat(flags, args)...).CombinedOutput()
		return string(out), err
	}
	testbin.Eventually(t, "the API server is ready", func() bool {
		_, err := kubectl("get", "--raw", "/readyz")
		return err == nil
	})
	return kubectl
}
