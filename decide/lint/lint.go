// Package lint finds what is legal in a policy but unlikely to be meant.
package lint

import (
	"fmt"

	"github.com/retry-decider/decider/decide/policy"
	"github.com/retry-decider/decider/internal/yamldoc"
)

// Check returns the warnings about a policy, in file order.
func Check(f *policy.File) policy.Problems {
	exists := map[string]bool{}
	for i := range f.Groups {
		exists[f.Groups[i].Name] = true
	}
	var warnings policy.Problems
	for _, key := range f.Context {
		for _, choice := range key.Choices {
			if !exists[choice.Group] {
				message := fmt.Sprintf("no group is named %s, so this is skipped; add the group or mend the name", yamldoc.Quote(choice.Group))
				warnings = append(warnings, policy.Problem{File: f.Name, Pos: choice.At, Message: message})
			}
		}
	}
	return warnings.Sorted()
}
