package phrase

import "testing"

func TestScan(t *testing.T) {
	for _, c := range []struct {
		pattern, text string
		want          bool
	}{
		{"rate limit", "RateLimitError", true},
		{"rate limit", "RATE_LIMITS", true},
		{"rate limit", "accurate limit", false},
		{"rate limit", "at this rate. Limit it", false},
		{"rate limit", "see https://a.test/rate-limit now", false},
		{"rate limit", "see https://a.test/errors#rate-limit", true},
		{"tpm", "EndpointTPMExceeded", true},
		{"tpm", "req_01TpmX", false},
		{"quota spent|used_up", "quota is used up", true},
		{"model ... gone", "model gpt-4.1 is gone", true},
		{"model ... gone", "model ok. Key gone", false},
		{"limit of? #", "limit: 30", true},
		{"limit of? #", "limit of 30s", false},
		{"余额 不足|用尽", "账户余额用尽。", true},
	} {
		x := NewIndex("is")
		x.Add(c.pattern, 1)
		if got := !x.Scan("", c.text, func(int, Phrase, int) bool { return false }); got != c.want {
			t.Errorf("%q in %q: got %v", c.pattern, c.text, got)
		}
	}
}
