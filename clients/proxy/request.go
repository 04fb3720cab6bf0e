package proxy

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/retry-decider/decider/clients/go/retrydecider"
	"github.com/retry-decider/decider/decide"
)

// The request headers that the proxy reads. None that starts with headerPrefix is passed on.
const (
	headerPrefix = "X-Decider-"

	// TokenHeader holds the proxy's own token.
	TokenHeader      = "X-Decider-Token"
	contextHeader    = "X-Decider-Context"
	deadlineHeader   = "X-Decider-Deadline-Ms"
	requestIDHeader  = "X-Decider-Request-Id"
	idempotentHeader = "X-Decider-Idempotent"
)

// sdkTimeoutHeaders say after how many seconds an SDK stops listening. The first two are the
// OpenAI and Anthropic SDKs', and the third is Google's.
var sdkTimeoutHeaders = []string{"X-Stainless-Timeout", "X-Stainless-Read-Timeout", "X-Server-Timeout"}

// readOptions reads a call's options from its headers. A header can lower waitLimit, but not raise it.
func readOptions(header http.Header, waitLimit time.Duration) (retrydecider.Options, error) {
	options := retrydecider.Options{RequestID: header.Get(requestIDHeader), WaitLimit: waitLimit}
	lowerLimit := func(limit time.Duration) {
		if options.WaitLimit == 0 || limit < options.WaitLimit {
			options.WaitLimit = limit
		}
	}
	if text := header.Get(deadlineHeader); text != "" {
		ms, err := strconv.ParseUint(text, 10, 32)
		if err != nil || ms == 0 {
			return options, headerError(deadlineHeader, "a whole number of milliseconds above 0")
		}
		lowerLimit(time.Duration(ms) * time.Millisecond)
	}
	for _, name := range sdkTimeoutHeaders {
		text := header.Get(name)
		if text == "" {
			continue
		}
		// An SDK with no timeout sends "None" or the like.
		if timeout, err := time.ParseDuration(text + "s"); err == nil && timeout > 0 {
			lowerLimit(timeout)
		}
	}
	if text := header.Get(idempotentHeader); text != "" {
		idempotent, err := strconv.ParseBool(text)
		if err != nil {
			return options, headerError(idempotentHeader, "true or false")
		}
		options.Idempotent, options.NonIdempotent = idempotent, !idempotent
	}
	var err error
	options.Context, err = readContext(header.Values(contextHeader))
	return options, err
}

// readContext reads lists such as "priority=high, team=search".
func readContext(lists []string) (map[string]string, error) {
	if len(lists) == 0 {
		return nil, nil
	}
	context := map[string]string{}
	for pair := range strings.SplitSeq(strings.Join(lists, ","), ",") {
		if strings.TrimSpace(pair) == "" {
			continue
		}
		key, value, found := strings.Cut(pair, "=")
		key = strings.TrimSpace(key)
		if !found || key == "" {
			return nil, headerError(contextHeader, "key=value pairs with commas between them")
		}
		context[key] = strings.TrimSpace(value)
	}
	if len(context) > decide.MaxContextEntries {
		return nil, headerError(contextHeader, fmt.Sprintf("at most %d pairs", decide.MaxContextEntries))
	}
	return context, nil
}

func headerError(name, want string) error {
	return fmt.Errorf("the header %s must hold %s", strings.ToLower(name), want)
}
