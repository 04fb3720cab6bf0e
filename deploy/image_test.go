package deploy

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestImageGetsEveryPackageOfTheBinary(t *testing.T) {
	const module = "github.com/retry-decider/decider/"
	ignored, err := os.ReadFile("Dockerfile.dockerignore")
	if err != nil {
		t.Fatal(err)
	}
	packages, err := exec.Command("go", "list", "-deps", module+"cmd/decider").Output()
	if err != nil {
		t.Fatal(err)
	}
	for name := range strings.FieldsSeq(string(packages)) {
		folder, isOwn := strings.CutPrefix(name, module)
		includes := func(rule string) bool { return strings.HasPrefix("!"+folder+"/", rule+"/") }
		if isOwn && !slices.ContainsFunc(strings.Fields(string(ignored)), includes) {
			t.Errorf("Dockerfile.dockerignore leaves out %s", folder)
		}
	}
}
