package classify

import (
	"strings"
	"time"

	"github.com/retry-decider/decider/decide/classify/internal/wait"
)

func header(f *Failure, name string) (value string) {
	for k, v := range f.Headers {
		if strings.EqualFold(k, name) {
			value = max(value, v)
		}
	}
	return value
}

func readHint(f *Failure, now time.Time) (uint32, string) {
	clock := func() time.Time {
		if at, ok := wait.Instant(header(f, "date")); ok {
			return at
		}
		return now
	}
	if d := wait.Value(header(f, "retry-after-ms"), time.Millisecond, clock); d > 0 {
		return wait.Millis(d), "retry-after-ms"
	}
	if d := wait.Value(f.RetryAfter, time.Second, clock); d > 0 {
		return wait.Millis(d), "retry_after"
	}
	if d := wait.Value(header(f, "retry-after"), time.Second, clock); d > 0 {
		return wait.Millis(d), "retry-after"
	}
	if _, after, ok := strings.Cut(f.Body, "try again in "); ok {
		if d, _ := wait.Span(after); d > 0 {
			return wait.Millis(d), "the message"
		}
	}
	return 0, ""
}

func readText(f *Failure, r *Result) {
	text := f.Body + f.Error
	for _, k := range []struct {
		sign   string
		class  Class
		advice Advice
	}{
		{"insufficient_quota", Quota, AddCredit}, {"credit balance", Quota, AddCredit},
		{"context_length_exceeded", ContextLength, ShrinkRequest}, {"prompt is too long", ContextLength, ShrinkRequest},
		{"overloaded_error", Overloaded, RetryLater}, {"rate_limit_e", RateLimit, RetryLater}, {`"api_error"`, Server, RetryLater},
		{"context canceled", Canceled, NoAdvice}, {"imeout", Timeout, RetryLater}, {"deadline exceeded", Timeout, RetryLater},
		{"connection re", Transport, FixConnection}, {"EOF", Transport, FixConnection}, {"dial tcp", Transport, FixConnection},
	} {
		if strings.Contains(text, k.sign) {
			*r = Result{Class: k.class, Recognized: true, Rule: k.class.String(), Summary: "the call failed", Advice: k.advice}
			r.NeverBegan = strings.Contains(f.Error, "dial tcp")
			return
		}
	}
}
