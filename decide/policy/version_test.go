package policy

import (
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// Users compare versions across releases, so a policy that takes nothing from the
// built-in one must keep its version. Each file of the archive is named for its version.
func TestVersionsAreStable(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/versions.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range archive.Files {
		name, want, _ := strings.Cut(entry.Name, " ")
		file, err := Read(name, entry.Data)
		if err != nil {
			t.Fatal(err)
		}
		if got := file.Version(); got != want {
			t.Errorf("%s has version %s, want %s", name, got, want)
		}
	}
}
