package searchtext

import (
	"context"
	"errors"
	"regexp"
	"strings"
	"testing"
)

// endingContext ends after its Err has been called a number of times.
type endingContext struct {
	context.Context
	callsLeft int
}

func (c *endingContext) Err() error {
	c.callsLeft--
	if c.callsLeft < 0 {
		return context.Canceled
	}
	return nil
}

func TestMatchStopsWithinOneSearch(t *testing.T) {
	// The end of the reading must not pass for the end of the text.
	for _, pattern := range []string{`busy`, `a$`} {
		ctx := &endingContext{t.Context(), 3}
		found, err := Match(ctx, regexp.MustCompile(pattern), strings.Repeat("a", 1<<20)+"busy")
		if found || !errors.Is(err, context.Canceled) || ctx.callsLeft != -1 {
			t.Errorf("%s: got %v, %v with %d calls left", pattern, found, err, ctx.callsLeft)
		}
	}
}

func TestLongTextMatchesAsAString(t *testing.T) {
	text := "start " + strings.Repeat("余 ", stepBytes) + "\xff\nend"
	for _, pattern := range []string{`^start`, `^end`, `(?m)^end$`, `\bnd`, `\x{FFFD}\n`, `(?i)START.*余`, `余余`} {
		regex := regexp.MustCompile(pattern)
		found, err := Match(t.Context(), regex, text)
		if err != nil || found != regex.MatchString(text) {
			t.Errorf("%s: got %v, %v", pattern, found, err)
		}
	}
}
