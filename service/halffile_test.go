package service_test

import (
	"os"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/retry-decider/decider/decide"
)

// halves splits fixedPolicy(n) so that the first part is a valid policy too.
func halves(n int) (first, second string) {
	whole := fixedPolicy(n)
	cut := strings.Index(whole, "  errorPolicies")
	return whole[:cut], whole[cut:]
}

// wantOnlyWholePolicies checks that each policy that has been in force is a fixedPolicy.
func (d *decider) wantOnlyWholePolicies() {
	d.t.Helper()
	whole := map[string]bool{}
	for n := 1; n <= 20; n++ {
		whole[must(decide.Load("policy", []byte(fixedPolicy(n)))).Version()] = true
	}
	inForce := regexp.MustCompile(`"policy in force" .* version=(\S+)`).FindAllStringSubmatch(d.Log(), -1)
	if len(inForce) < 2 {
		d.t.Fatalf("the policy never changed:\n%s", d.Log())
	}
	for _, found := range inForce {
		if !whole[found[1]] {
			d.t.Fatalf("half a policy was in force as %s:\n%s", found[1], d.Log())
		}
	}
}

// writeInHalves writes fixedPolicy(n), and calls between when half is written.
func writeInHalves(path string, n int, between func()) {
	first, second := halves(n)
	file := must(os.Create(path))
	must(file.WriteString(first))
	between()
	must(file.WriteString(second))
	check(file.Close())
}

func needsToSeeWriters(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux tells whether a file is open for writing, and a wait alone depends on the machine's speed")
	}
}

func TestEditorsQuickSavesLoadNoHalfFile(t *testing.T) {
	t.Parallel()
	needsToSeeWriters(t)
	path := newFile(t, fixedPolicy(1))
	d := serve(t, "--policy", path)
	for n := 2; n <= 13; n++ {
		check(os.Rename(path, path+"~"))
		writeInHalves(path, n, func() { time.Sleep(150 * time.Millisecond) })
		time.Sleep(20 * time.Millisecond)
	}
	d.awaitPolicy(13)
	d.wantOnlyWholePolicies()
}

func TestHangupDuringASlowWriteLoadsNoHalfFile(t *testing.T) {
	t.Parallel()
	needsToSeeWriters(t)
	path := newFile(t, fixedPolicy(1))
	d := serve(t, "--policy", path)
	hangUpAndStall := func() {
		d.hangUp()
		time.Sleep(time.Second)
	}
	writeInHalves(path, 2, hangUpAndStall)
	d.awaitPolicy(2)

	check(os.Rename(path, path+"~"))
	writeInHalves(path, 3, hangUpAndStall)
	d.awaitPolicy(3)
	d.wantOnlyWholePolicies()
}
