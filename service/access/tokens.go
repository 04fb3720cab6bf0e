package access

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"

	"github.com/retry-decider/decider/internal/jsonlines"
)

var tokenShape = regexp.MustCompile(`^[!-~]+$`)

// HasTokens reports whether callers need a token.
func (c *Control) HasTokens() bool { return c.tokens.Load() != nil }

// AcceptsToken reports whether token is one of the file's, or none is needed.
func (c *Control) AcceptsToken(token string) bool {
	hashes := c.tokens.Load()
	return hashes == nil || (*hashes)[sha256.Sum256([]byte(token))]
}

// BearerToken returns the token in a request's Authorization header, or "".
func BearerToken(r *http.Request) string {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "bearer") {
		return ""
	}
	return token
}

func (c *Control) setTokens(contents [][]byte) error {
	tokens, err := ParseTokens(c.config.TokensFile, contents[0])
	if err != nil {
		return err
	}
	hashes := map[[sha256.Size]byte]bool{}
	for _, token := range tokens {
		hashes[sha256.Sum256([]byte(token))] = true
	}
	c.tokens.Store(&hashes)
	return nil
}

// ParseTokens reads a file of at least one bearer token, with one on each line.
// Blank lines and lines that start with # are skipped. No error quotes the file.
func ParseTokens(path string, data []byte) ([]string, error) {
	var tokens []string
	lines := jsonlines.NewReader(bytes.NewReader(data))
	for {
		line, err := lines.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, lines.Number, err)
		}
		if line[0] == '#' {
			continue
		}
		if !tokenShape.Match(line) {
			const rule = `a token is printable ASCII with no spaces; write it alone on its line, without "Bearer"`
			return nil, fmt.Errorf("%s:%d: %s", path, lines.Number, rule)
		}
		tokens = append(tokens, string(line))
	}
	if len(tokens) == 0 {
		return nil, fmt.Errorf("%s holds no token; write one on each line", path)
	}
	return tokens, nil
}
