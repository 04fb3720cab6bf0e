package daemon

import (
	"strings"
	"testing"
)

func TestCallersTextStaysTextInTheLog(t *testing.T) {
	for _, format := range []string{"text", "json"} {
		var out strings.Builder
		log, err := (&LogFlags{format: format}).Logger(&out)
		if err != nil {
			t.Fatal(err)
		}
		log.Info("decision", "request_id", "a\u009b\u202e\nb")
		if !strings.Contains(out.String(), `"a\u009b\u202e\nb"`) {
			t.Errorf("%s: %q", format, out.String())
		}
	}
}
