package casefile_test

import (
	"path/filepath"
	"testing"

	"github.com/retry-decider/decider/service/casefile"
)

// The service's tests send the same cases through a real connection.
func TestEngineCases(t *testing.T) {
	paths, _ := filepath.Glob("../../decide/testdata/*.yaml")
	if len(paths) == 0 {
		t.Fatal("no case files")
	}
	for _, path := range paths {
		list, err := casefile.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, c := range list {
			t.Run(filepath.Base(path)+"/"+c.ID, func(t *testing.T) {
				got, differences, err := c.Run(c.Policy.Decide)
				if err != nil || len(differences) > 0 {
					t.Errorf("%v %v\n%v", err, differences, got)
				}
			})
		}
	}
}
