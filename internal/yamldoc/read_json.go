package yamldoc

import (
	"encoding/json"
	"fmt"
	"regexp"
)

// notYAML finds what JSON allows in a string and yaml.v3 does not: \/ as PHP writes
// it, surrogate pairs as Python does, and some raw characters. \\ is matched so
// that its second half starts no escape.
var notYAML = regexp.MustCompile(`\\[\\/]|\\u[dD][89abAB]\w\w(\\u[dD][c-fC-F]\w\w)?|[\x7f-\x9f\x{2028}\x{2029}]`)

// jsonAsYAML respells the strings of a JSON text, and leaves any other text alone.
func jsonAsYAML(text []byte) []byte {
	if !json.Valid(text) {
		return text
	}
	return notYAML.ReplaceAllFunc(text, func(spelled []byte) []byte {
		var char string
		_ = json.Unmarshal(fmt.Appendf(nil, `"%s"`, spelled), &char) // part of a valid string
		quoted := fmt.Appendf(nil, "%+q", char)
		return quoted[1 : len(quoted)-1]
	})
}
