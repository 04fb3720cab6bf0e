package decide_test

import (
	"path/filepath"
	"testing"

	"github.com/retry-decider/decider/internal/cases"
)

// The service's tests send the same cases through a real connection.
func TestCases(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.yaml")
	if len(paths) == 0 {
		t.Fatal("no case files")
	}
	for _, path := range paths {
		list, err := cases.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, c := range list {
			t.Run(filepath.Base(path)+"/"+c.ID, func(t *testing.T) {
				p, err := c.Policy.Load()
				if err != nil {
					t.Fatal(err)
				}
				got, differences, err := c.Run(cases.Engine(p))
				if err != nil || len(differences) > 0 {
					t.Errorf("%v %v\n%v", err, differences, got)
				}
			})
		}
	}
}
