package explain

import (
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/retry-decider/decider/decide"
	"github.com/retry-decider/decider/service/convert"
)

var (
	statusLine = regexp.MustCompile(`^HTTP/[\d.]+ +(\d{3})\b`)
	// curlError is what curl writes to standard error, such as "curl: (7) Failed to connect".
	// Its buffers decide whether that comes on a line of its own or right after a cut body.
	curlError = regexp.MustCompile(`(?m:^)curl: \(\d+\) .*\n?|curl: \(\d+\) [^"\n]*$`)
	// tunnel is a proxy's answer to CONNECT, which says nothing of the provider.
	tunnel = regexp.MustCompile(`(?i)^HTTP/\S+ 200 Connection established\r?\n([\w-]+:.*\n)*\r?\n`)

	errNoFailure = errors.New(`the input is neither the output of "curl -si" nor a DecideRequest in JSON; ` +
		`for a body alone, use --status N --body @FILE, with - for standard input`)
)

// ReadText reads a body or a response, in UTF-8 or in UTF-16 with a byte order mark.
func ReadText(in io.Reader) (string, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(in, unicode.BOMOverride(transform.Nop)), decide.MaxRequestBytes+1))
	if len(text) > decide.MaxRequestBytes {
		return "", convert.ErrTooLarge
	}
	return string(text), err
}

// Parse reads a failure from what `curl -si` prints, with or without its standard
// error, or from a DecideRequest in protobuf JSON.
func Parse(text string) (decide.Request, error) {
	text = strings.TrimSpace(text)
	if strings.HasPrefix(text, "% Total") {
		return decide.Request{}, errors.New("curl's progress meter is mixed into the input; give curl -sS")
	}
	if strings.HasPrefix(text, "{") {
		in, err := convert.ParseRequest([]byte(text))
		if err != nil {
			return decide.Request{}, errors.Join(err, errNoFailure)
		}
		return convert.Request(in), nil
	}
	var req decide.Request
	if at := curlError.FindStringIndex(text); at != nil {
		req.Error, text = strings.TrimSpace(text[at[0]:at[1]]), text[:at[0]]+text[at[1]:]
	}
	text = tunnel.ReplaceAllString(text, "")
	// The last response counts. Those before it are a proxy's, redirects or 100 Continue.
	for statusLine.MatchString(text) {
		text = readHead(text, &req)
		req.Body = text
	}
	if req.Status == 0 && req.Error == "" {
		return req, errNoFailure
	}
	return req, nil
}

// readHead reads a status line and its headers into req, and returns what follows.
func readHead(text string, req *decide.Request) string {
	status, _ := strconv.ParseUint(statusLine.FindStringSubmatch(text)[1], 10, 32)
	req.Status, req.Headers = uint32(status), map[string]string{}
	_, text, _ = strings.Cut(text, "\n")
	for {
		line, rest, _ := strings.Cut(text, "\n")
		if strings.TrimSpace(line) == "" {
			return rest
		}
		if !AddHeader(req, line) {
			return text // pasted without its blank line
		}
		text = rest
	}
}

var headerLine = regexp.MustCompile(`^([\w.-]+):(.*)$`)

// AddHeader adds a "Name: value" line to req, and reports whether it is one.
func AddHeader(req *decide.Request, line string) bool {
	parts := headerLine.FindStringSubmatch(strings.TrimSpace(line))
	if parts == nil {
		return false
	}
	if req.Headers == nil {
		req.Headers = map[string]string{}
	}
	req.Headers[strings.ToLower(parts[1])] = strings.TrimSpace(parts[2])
	return true
}
