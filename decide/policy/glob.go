package policy

import "strings"

// Glob is a lower-case name in which * stands for any run of characters, / included.
type Glob string

// Matches reports whether name, which must be in lower case, fits the glob.
func (g Glob) Matches(name string) bool {
	prefix, rest, isGlob := strings.Cut(string(g), "*")
	if !isGlob {
		return name == prefix
	}
	name, ok := strings.CutPrefix(name, prefix)
	for ok {
		part, after, more := strings.Cut(rest, "*")
		if !more {
			return strings.HasSuffix(name, part)
		}
		_, name, ok = strings.Cut(name, part)
		rest = after
	}
	return false
}
