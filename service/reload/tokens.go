package reload

import (
	"bytes"
	"fmt"
	"regexp"

	"github.com/retry-decider/decider/internal/jsonlines"
)

var tokenShape = regexp.MustCompile(`^[!-~]+$`)

// ParseTokens reads a file of at least one bearer token, with one on each line.
// Blank lines and lines that start with # are skipped. No error quotes the file.
func ParseTokens(path string, data []byte) (tokens []string, _ error) {
	in := jsonlines.NewReader(bytes.NewReader(data))
	for line, err := in.Next(); err == nil; line, err = in.Next() {
		switch {
		case line[0] == '#':
		case tokenShape.Match(line):
			tokens = append(tokens, string(line))
		default:
			return nil, fmt.Errorf("%s:%d: a token is printable ASCII with no spaces; write it alone on its line, without \"Bearer\"", path, in.Number)
		}
	}
	if len(tokens) == 0 {
		return nil, fmt.Errorf("%s holds no token; write one on each line", path)
	}
	return tokens, nil
}

// readToken returns the first token of a file.
func readToken(path string) (string, error) {
	data, err := readFile(path)
	if err != nil {
		return "", err
	}
	tokens, err := ParseTokens(path, data)
	if err != nil {
		return "", err
	}
	return tokens[0], nil
}
