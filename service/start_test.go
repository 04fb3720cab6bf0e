package service_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/retry-decider/decider/decide"
	"github.com/retry-decider/decider/internal/testbin"
)

func TestBadSettingsStopTheStart(t *testing.T) {
	t.Parallel()
	id, empty := newIdentity(t), newFile(t, "")
	for _, c := range []struct {
		settings []string // flags, or else variables
		want     string
		status   int
	}{
		{[]string{"--policy", newFile(t, badPolicy)}, ":1:16: ", 1},
		{[]string{"--policy", empty}, "no policy", 1},
		{[]string{"--policy", empty + ".missing"}, "no such file", 1},
		{[]string{"--policy", ""}, "--policy is empty", 2},
		{[]string{"--policy", empty, "--policy", empty}, "one file and one URL", 2},
		{[]string{"--tls-cert", id.cert}, "both --tls-cert and --tls-key", 1},
		{[]string{"--tls-key", id.key}, "both --tls-cert and --tls-key", 1},
		{[]string{"--tls-client-ca", id.cert}, "both --tls-cert and --tls-key", 1},
		{[]string{"--tls-cert", id.cert, "--tls-key", id.key, "--tls-client-ca", empty}, "no PEM certificate", 1},
		{
			[]string{"--tls-cert", id.cert, "--tls-key", id.key, "--tls-client-ca", empty + ".missing"},
			"no such file", 1,
		},
		{[]string{"--tokens-file", empty}, "holds no token", 1},
		{[]string{"--tokens-file", newFile(t, strings.Repeat("token\n", 1<<18))}, "1 MiB", 1},
		{[]string{"--tokens-file", newFile(t, "Bearer "+key)}, "no spaces", 1},
		{[]string{"--listen", ":0"}, "--allow-unauthenticated", 1},
		{[]string{"--http-listen", "0.0.0.0:0"}, "--allow-unauthenticated", 1},
		{[]string{"--listen", "0.0.0.0:0", "--tls-cert", id.cert, "--tls-key", id.key}, "--allow-unauthenticated", 1},
		{[]string{"--listen", "7429"}, "host:port", 1},
		{[]string{"--listen", "unix://" + empty}, "in use", 1},
		{[]string{"--decision-log", filepath.Join(empty, "log")}, "--decision-log", 1},
		{[]string{"--decision-log-bodies"}, "needs --decision-log", 2},
		{[]string{"--policy-interval", "0s"}, "at least", 2},
		{[]string{"DECIDER_DRAIN_DELAY=5"}, "DECIDER_DRAIN_DELAY", 2},
		{[]string{"DECIDER_ALLOW_UNAUTHENTICATED=maybe"}, "DECIDER_ALLOW_UNAUTHENTICATED", 2},
		{[]string{"DECIDER_LOG_LEVEL=loud"}, "DECIDER_LOG_LEVEL", 2},
		{[]string{"DECIDER_LOG_FORMAT=xml"}, "text or json", 2},
	} {
		env, args := []string{"DECIDER_LISTEN=127.0.0.1:0", "DECIDER_HTTP_LISTEN=off"}, []string{"serve"}
		if strings.HasPrefix(c.settings[0], "--") {
			args = append(args, c.settings...)
		} else {
			env = append(env, c.settings...)
		}
		out, status := run(t, env, args...)
		wantNoKey(t, out)
		if status != c.status || !strings.Contains(out, c.want) {
			t.Errorf("%q: status %d, %s; want %d, %q", c.settings, status, out, c.status, c.want)
		}
	}
	must(os.Stat(empty)) // it was not taken for a stale socket
}

func TestFlagBeatsEnvironment(t *testing.T) {
	t.Parallel()
	cmd := testbin.Command(t, "serve", "--policy", newFile(t, fixedPolicy(2)))
	cmd.Env = append(cmd.Env,
		"DECIDER_LISTEN=127.0.0.1:0", "DECIDER_HTTP_LISTEN=off", "DECIDER_POLICY="+newFile(t, fixedPolicy(1)))
	d := connect(t, testbin.Start(t, cmd))
	if d.delay() != 2 || d.HTTP != "off" {
		t.Error(d.Log())
	}
}

func TestUnixSocketIsReplacedOnlyIfStale(t *testing.T) {
	t.Parallel()
	dir := must(os.MkdirTemp("", "socket")) // a test's own has too long a name
	defer os.RemoveAll(dir)
	addr := "unix://" + filepath.Join(dir, "grpc")
	crashed := serve(t, "--listen", addr)
	out, _ := run(t, nil, "serve", "--listen", addr, "--http-listen", "off")
	wantText(t, out, "in use")
	crashed.delay()
	check(crashed.Process.Kill())
	testbin.Eventually(t, "health fails", func() bool {
		out, status := run(t, nil, "health", "--addr", addr)
		return status == 1 && strings.Contains(out, "refused")
	})

	d := serve(t, "--listen", addr, "--http-listen", addr+".http")
	out, status := run(t, []string{"DECIDER_ADDR=" + addr}, "health")
	wantText(t, fmt.Sprint(out, status), addr+": SERVING\n0")
	d.Stop(t, os.Interrupt)
	if left := must(os.ReadDir(dir)); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestPolicyCommandPrintsWhatServeUses(t *testing.T) {
	t.Parallel()
	d := serve(t)
	d.hangUp() // with nothing to reload, it must do no harm
	text, _ := run(t, nil, "policy")
	status, _ := run(t, nil, "policy", "--addr", d.GRPC, "--json")
	wantText(t, status, `"builtin"`, must(decide.Load("printed", []byte(text))).Version())
}
