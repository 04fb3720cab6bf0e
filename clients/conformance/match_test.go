package conformance

import (
	"encoding/json"
	"testing"
)

func TestMatch(t *testing.T) {
	got := object{"n": 2, "text": "reset by peer", "list": []any{object{"ok": true}}}
	for pattern, want := range map[string]bool{
		`{"n": 2, "text": "~reset", "list": [{"ok": true}]}`: true,
		`{"absent": null, "zero": 0, "no": false}`:           true,
		`{"n": 3}`:                  false,
		`{"n": null}`:               false,
		`{"text": "reset"}`:         false,
		`{"absent": "~."}`:          false,
		`{"absent": {"a": 1}}`:      false,
		`{"absent": {"a": false}}`:  false,
		`{"list": []}`:              false,
		`{"list": [{"ok": false}]}`: false,
	} {
		var parsed object
		if err := json.Unmarshal([]byte(pattern), &parsed); err != nil {
			t.Fatal(err)
		}
		if err := match("", parsed, got); (err == nil) != want {
			t.Errorf("%s: got %v, want a match: %v", pattern, err, want)
		}
	}
}
