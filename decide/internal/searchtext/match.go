package searchtext

import (
	"context"
	"regexp"
	"strings"
)

// stepBytes is how much text is searched between two looks at the context.
const stepBytes = 2 << 10

// Match reports whether regex is found in text. One search of a megabyte can take
// seconds, so it stops with ctx's error soon after ctx ends.
func Match(ctx context.Context, regex *regexp.Regexp, text string) (bool, error) {
	if err := ctx.Err(); err != nil {
		return false, err
	}
	if len(text) <= stepBytes || ctx.Done() == nil {
		return regex.MatchString(text), nil
	}
	reader := &contextReader{ctx: ctx, text: strings.NewReader(text)}
	found := regex.MatchReader(reader)
	if reader.err != nil {
		return false, reader.err
	}
	return found, nil
}

// contextReader reads a text until its context ends.
type contextReader struct {
	ctx       context.Context
	text      *strings.Reader
	unchecked int // bytes read since the last look at ctx
	err       error
}

func (r *contextReader) ReadRune() (c rune, size int, err error) {
	if r.unchecked >= stepBytes {
		r.unchecked, r.err = 0, r.ctx.Err()
	}
	if r.err != nil {
		return 0, 0, r.err
	}
	c, size, err = r.text.ReadRune()
	r.unchecked += size
	return c, size, err
}
