package service_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/retry-decider/decider/decide"
	"github.com/retry-decider/decider/decide/lint"
	"github.com/retry-decider/decider/internal/testbin"
)

func TestEveryWayOfSavingTakesEffect(t *testing.T) {
	t.Parallel()
	path := newFile(t, fixedPolicy(1))
	d := serve(t, "--policy", path)
	info := must(os.Stat(path))

	write(path, fixedPolicy(2)) // in place, with the same size and time
	check(os.Chtimes(path, info.ModTime(), info.ModTime()))
	d.awaitPolicy(2)

	replace(path, fixedPolicy(3))
	d.awaitPolicy(3)

	check(os.Remove(path))
	d.awaitError("no such file")
	write(path, fixedPolicy(3))
	d.awaitPolicy(3)
}

func TestQuickRenamesDoNotKeepOneAnotherOut(t *testing.T) {
	t.Parallel()
	path := newFile(t, fixedPolicy(1))
	d := serve(t, "--policy", path)
	for n := 2; d.delay() == 1; n++ {
		if n > 200 {
			t.Fatal("none of the new policies came into force")
		}
		check(os.Link(path, fmt.Sprint(path, n))) // so that no inode is used twice
		replace(path, fixedPolicy(n))
		time.Sleep(50 * time.Millisecond)
	}
}

func TestConfigMapSwapTakesEffect(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	swap := func(n int) { // as the kubelet does
		version := fmt.Sprint("..", n)
		check(os.Mkdir(filepath.Join(dir, version), 0o700))
		write(filepath.Join(dir, version, "policy.yaml"), fixedPolicy(n))
		check(os.Symlink(version, filepath.Join(dir, "..data_tmp")))
		check(os.Rename(filepath.Join(dir, "..data_tmp"), filepath.Join(dir, "..data")))
		check(os.RemoveAll(filepath.Join(dir, fmt.Sprint("..", n-1))))
	}
	swap(1)
	check(os.Symlink("..data/policy.yaml", filepath.Join(dir, "policy.yaml")))
	d := serve(t, "--policy", filepath.Join(dir, "policy.yaml"))
	for n := 2; n <= 3; n++ {
		swap(n)
		d.awaitPolicy(n)
	}
}

func TestBadReloadKeepsTheLastGoodPolicyAndShows(t *testing.T) {
	t.Parallel()
	path := newFile(t, fixedPolicy(1))
	d := serve(t, "--policy", path)
	before := d.policy()
	const failing = `decider_reload_failing{subject="policy_file"}`
	problems := map[string]string{badPolicy: "maxRetrys", "": "no policy", strings.Repeat("#", 2<<20): "1 MiB"}
	for content, problem := range problems {
		replace(path, content)
		d.hangUp()
		d.awaitError(problem)
		after := d.policy()
		if d.delay() != 1 || after.Version != before.Version ||
			!after.LoadTime.AsTime().Equal(before.LoadTime.AsTime()) ||
			after.LastErrorTime == nil ||
			d.metric(failing) != 1 {
			t.Errorf("after %q: %v", problem, after)
		}
		shown, _ := run(t, nil, "policy", "--addr", d.GRPC)
		wantText(t, shown, before.Version, path, problem)
		wantText(t, d.Log(), "reload failed", problem)
	}
	if _, status := run(t, nil, "health", "--addr", d.GRPC); status != 0 {
		t.Error("a failed reload failed the health check")
	}
	replace(path, fixedPolicy(2))
	d.awaitPolicy(2)
	if d.metric(failing) != 0 || d.metric(`decider_reloads_total{subject="policy_file",success="false"}`) < 3 {
		t.Error(d.metrics())
	}
}

func TestWarningsAreLoggedAndShown(t *testing.T) {
	t.Parallel()
	content := fixedPolicy(1000) + "  contextPolicies: {priority: no-such-group}\n"
	path := newFile(t, content)
	d := serve(t, "--policy", path)
	warnings := lint.Check(must(decide.Load(path, []byte(content))).File(), time.Now())
	if len(warnings) == 0 || len(d.policy().Warnings) != len(warnings) ||
		strings.Count(d.Log(), "policy warning") != len(warnings) {
		t.Errorf("want %v; got %v and\n%s", warnings, d.policy(), d.Log())
	}
}

func TestGroupEndsAtItsUntilWithNoReload(t *testing.T) {
	t.Parallel()
	testbin.Path(t) // The build must not use up the group's time.
	until := time.Now().Add(5 * time.Second).Truncate(time.Second)
	content := strings.Replace(fixedPolicy(1), "name: g1,", "name: g1, until: "+until.Format(time.RFC3339)+",", 1)
	d := serve(t, "--policy", newFile(t, content))
	group := func() string { return must(d.Decide(t.Context(), failure())).Group }
	warnings := func() string { return strings.Join(d.policy().Warnings, "\n") }
	endedEarly := group() != "g1" || strings.Contains(warnings(), "expired")
	if endedEarly && time.Now().Before(until) {
		t.Errorf("the group ended early: %s", warnings())
	}
	testbin.Eventually(t, "the group ends", func() bool { return group() == "base" })
	wantText(t, warnings(), `group "g1" expired`)
}

func TestPolicyFromAPipeIsReadOnce(t *testing.T) {
	t.Parallel()
	cmd := testbin.Command(t, "serve", "--listen", "127.0.0.1:0", "--http-listen", "off", "--policy", "/dev/stdin")
	cmd.Stdin = strings.NewReader(fixedPolicy(4))
	d := connect(t, testbin.Start(t, cmd))
	d.hangUp()
	d.awaitPolicy(4)
	d.Stop(t, os.Interrupt)
	if strings.Contains(d.Log(), "reload") {
		t.Error(d.Log())
	}
}

func TestSwapsUnderLoadFailNoCallAndMixNoPolicies(t *testing.T) {
	t.Parallel()
	path := newFile(t, fixedPolicy(1))
	d := serve(t, "--policy", path)
	var delays sync.Map // by policy version
	underLoad(t, func(ctx context.Context) error {
		out, err := d.Decide(ctx, failure())
		if err != nil {
			return err
		}
		first, _ := delays.LoadOrStore(out.PolicyVersion, out.DelayMs)
		if out.Group != fmt.Sprint("g", out.DelayMs) || out.GetMaxRetries() != out.DelayMs || first != out.DelayMs {
			return fmt.Errorf("a mixed decision: %v", out)
		}
		return nil
	}, func() {
		for n := 2; n <= 201; n++ {
			if n%3 == 0 {
				replace(path, badPolicy)
				d.hangUp()
				d.awaitError("maxRetrys")
			} else {
				replace(path, fixedPolicy(n))
				d.hangUp()
				d.awaitPolicy(n)
			}
		}
	})
	scraped := d.metrics()
	if strings.Count(scraped, `policy_group="g`) != 1 || strings.Count(scraped, "policy_version=") != 1 {
		t.Errorf("the series of old policies remain:\n%s", scraped)
	}
}
