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

	// sdkError is a status and its body as SDKs print them: "429: {...}", "429 Too Many Requests"
	// or, also at the end of a traceback, "openai.RateLimitError: Error code: 429 - {...}".
	sdkError = regexp.MustCompile(
		`(?ms)(?:\A|^[\w.]*(?:Error|Exception): )(?:Error code: |HTTP )?([1-5]\d\d)(?:\z|(?::|\s+-)?\s+(.*)|:(\D.*))`)

	errBodyAlone = errors.New("for a body alone, use --status N --body @FILE, with - for standard input")
)

// readText reads a body or a response, in UTF-8 or in UTF-16 with a byte order mark.
func readText(in io.Reader) (string, error) {
	decoded := transform.NewReader(in, unicode.BOMOverride(transform.Nop))
	text, err := io.ReadAll(io.LimitReader(decoded, decide.MaxRequestBytes+1))
	if len(text) > decide.MaxRequestBytes {
		return "", convert.ErrTooLarge
	}
	return string(text), err
}

// parseFailure reads a failure from a DecideRequest in protobuf JSON, from what `curl -si`
// prints, with or without its standard error, or from an SDK's error.
func parseFailure(text string) (*request, error) {
	text = strings.TrimSpace(strings.ToValidUTF8(text, "\uFFFD"))
	switch {
	case text == "":
		return nil, errors.New("the failure is empty")
	case strings.HasPrefix(text, "% Total"):
		return nil, errors.New("curl's progress meter is mixed into the input; give curl -sS")
	case strings.HasPrefix(text, "{"):
		req, err := convert.ParseRequest([]byte(text))
		if err != nil {
			return nil, errors.Join(err, errBodyAlone)
		}
		return req, nil
	case statusLine.MatchString(text) || curlError.MatchString(text):
		return parseCurl(text)
	}
	if parts := sdkError.FindStringSubmatch(text); parts != nil {
		return &request{Status: parseStatus(parts[1]), Body: parts[2] + parts[3]}, nil
	}
	return &request{Error: text}, nil
}

func parseCurl(text string) (*request, error) {
	req := &request{}
	if at := curlError.FindStringIndex(text); at != nil {
		req.Error = strings.TrimSpace(text[at[0]:at[1]])
		text = text[:at[0]] + text[at[1]:]
	}
	text = tunnel.ReplaceAllString(text, "")
	// The last response counts. Those before it are a proxy's, redirects or 100 Continue.
	for statusLine.MatchString(text) {
		text = readHead(text, req)
		req.Body = text
	}
	if req.Status == 0 && req.Error == "" {
		return nil, errors.New("the input has neither a response nor curl's error; give curl -sSi, and add 2>&1")
	}
	return req, nil
}

// parseStatus reads three digits.
func parseStatus(digits string) uint32 {
	status, _ := strconv.ParseUint(digits, 10, 32)
	return uint32(status)
}

// readHead reads a status line and its headers into req, and returns what follows.
func readHead(text string, req *request) string {
	req.Status = parseStatus(statusLine.FindStringSubmatch(text)[1])
	req.Headers = map[string]string{}
	_, text, _ = strings.Cut(text, "\n")
	for {
		line, rest, _ := strings.Cut(text, "\n")
		if strings.TrimSpace(line) == "" {
			return rest
		}
		isHeader := addHeader(req, line)
		if !isHeader {
			return text // pasted without its blank line
		}
		text = rest
	}
}

var headerLine = regexp.MustCompile(`^([\w.-]+):(.*)$`)

// addHeader adds a "Name: value" line to req, and reports whether it is one.
func addHeader(req *request, line string) bool {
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
