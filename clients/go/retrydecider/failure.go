package retrydecider

import (
	"errors"
	"fmt"
	"math"
	"net/http"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/retry-decider/decider/clients/go/internal/dialect"
	"github.com/retry-decider/decider/decide"
	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
)

// Limits on what is sent to the decider, in bytes.
const (
	maxError = 8 << 10
	maxName  = 1 << 10 // of a header, a model and the like
)

// Failure holds the facts of one failed attempt. Of these the decider is sent
// the first 64 KiB of the body, the headers on an allow-list, and the error's
// text without bearer tokens or the queries and credentials of URLs.
type Failure struct {
	// Attempt counts the attempts so far: 1 on the first failure. It is required.
	Attempt int
	// Status is the HTTP status, or 0 if there was no response.
	Status int
	// Header holds the response's headers.
	Header http.Header
	// Body is the response's body, or the data of an SSE error event.
	Body string
	// Err is the transport's or the SDK's error.
	Err error
	// Elapsed is the time since the first attempt began.
	Elapsed time.Duration
	// OutputStarted says that part of a stream has reached the application.
	OutputStarted bool
	// CircuitOpen says that the application's circuit breaker is open.
	CircuitOpen bool
	// History is that of the call's previous decision, so that each kind of failure has its own count.
	History string
}

// FailureOf reads the facts from the error of an attempt, counted from 1. It
// knows the errors of the OpenAI and Anthropic SDKs, and any other with a field
// Response of type *http.Response or StatusCode of type int.
func FailureOf(err error, attempt int) Failure {
	failure := Failure{Attempt: attempt, Err: err}
	failure.Status, _ = field[int](err, "StatusCode")
	if response := responseOf(err); response != nil { //nolint:bodyclose // it is the error's
		failure.Status, failure.Header = response.StatusCode, response.Header
		if failure.Status >= http.StatusBadRequest && response.Body != nil {
			_, read := readError(response)
			failure.Body = read.Body
		}
	}
	if sdk, ok := errors.AsType[rawJSONError](err); ok && failure.Body == "" {
		failure.Body = sdk.RawJSON()
	}
	if data, ok := field[[]byte](err, "Event", "Data"); ok { // OpenAI's StreamError
		failure.Status, failure.Body = http.StatusOK, string(data)
	}
	return failure
}

func responseOf(err error) *http.Response {
	response, _ := field[*http.Response](err, "Response")
	return response
}

type rawJSONError interface {
	error
	RawJSON() string
}

// chain lists an error and its causes, outermost first.
func chain(err error) []error {
	switch wrapper := err.(type) { //nolint:errorlint // this is the walk that errors.As does
	case nil:
		return nil
	case interface{ Unwrap() []error }:
		all := []error{err}
		for _, cause := range wrapper.Unwrap() {
			all = append(all, chain(cause)...)
		}
		return all
	default:
		return append([]error{err}, chain(errors.Unwrap(err))...)
	}
}

// field finds a field by its path in an error or its causes. Reflection spares
// importing the SDKs, whose errors have no methods for these.
func field[T any](err error, path ...string) (found T, ok bool) {
	for _, cause := range chain(err) {
		value := reflect.ValueOf(cause)
		for _, name := range path {
			value = structField(reflect.Indirect(value), name)
		}
		if value.IsValid() {
			found, ok = reflect.TypeAssert[T](value)
		}
		if ok {
			break
		}
	}
	return found, ok
}

func structField(value reflect.Value, name string) (member reflect.Value) {
	if value.Kind() == reflect.Struct {
		if declared, ok := value.Type().FieldByName(name); ok {
			member, _ = value.FieldByIndexErr(declared.Index) // fails on a nil embedded pointer
		}
	}
	return member
}

// newRequest makes the question about a failure. deadline is zero if there is none.
func newRequest(options Options, failure *Failure, deadline time.Time) *deciderv1.DecideRequest {
	request := &deciderv1.DecideRequest{
		Attempt:       uint32(max(failure.Attempt, 0)),
		Status:        uint32(failure.Status),
		Body:          clip(failure.Body, dialect.MaxBodyBytes),
		Headers:       allowedHeaders(failure.Header),
		Context:       make(map[string]string, len(options.Context)),
		RequestId:     clip(options.RequestID, maxName),
		Provider:      clip(options.Provider, maxName),
		Model:         clip(options.Model, maxName),
		ElapsedMs:     milliseconds(failure.Elapsed),
		OutputStarted: failure.OutputStarted,
		NonIdempotent: options.NonIdempotent,
		CircuitOpen:   failure.CircuitOpen,
		History:       clip(withoutRetryMarks(failure.History), maxName),
	}
	request.RetryAfter = request.Headers["retry-after"]
	for key, value := range options.Context {
		request.Context[clip(key, maxName)] = clip(value, maxName)
	}
	// An SDK's text only repeats the body, where the decider can tell an echoed request from the error.
	if failure.Err != nil && failure.Body == "" {
		request.Error = describe(failure.Err)
	}
	if !deadline.IsZero() {
		request.RemainingMs = new(milliseconds(time.Until(deadline)))
	}
	return request
}

// allowedHeaders returns the headers that the decider reads, with their names in lower case.
func allowedHeaders(header http.Header) map[string]string {
	allowed := map[string]string{}
	// Those that are only prefixed leave room for those that are named, such as Retry-After.
	room := decide.MaxHeaderEntries - len(dialect.DeciderHeaders)
	for name, values := range header {
		if len(values) == 0 {
			continue
		}
		name = strings.ToLower(name)
		hasPrefix := func(prefix string) bool { return strings.HasPrefix(name, prefix) }
		switch {
		case slices.Contains(dialect.DeciderHeaders, name):
			allowed[name] = clip(values[0], maxName)
		case room > 0 && slices.ContainsFunc(dialect.DeciderHeaderPrefixes, hasPrefix):
			allowed[clip(name, maxName)] = clip(values[0], maxName)
			room--
		}
	}
	return allowed
}

// secrets matches a URL's credentials, a query or a bearer token, and captures the text before it.
var secrets = regexp.MustCompile(`(://)[^\s/?"]*@|\?[^\s"]+|(\bBearer )[\w.~+/=-]{8,}`)

// describe gives the type and the text of an error and of each cause.
func describe(err error) string {
	var causes []string
	for _, cause := range chain(err) {
		text := secrets.ReplaceAllString(clip(cause.Error(), maxError), "$1$2")
		causes = append(causes, fmt.Sprintf("%T: %s", cause, text))
	}
	return clip(strings.Join(causes, "\ncaused by "), maxError)
}

// clip returns valid UTF-8, which protobuf demands, of at most limit bytes.
func clip(text string, limit int) string {
	return strings.ToValidUTF8(text[:min(len(text), limit)], "?")
}

func milliseconds(d time.Duration) uint32 {
	return uint32(min(max(d.Milliseconds(), 0), math.MaxUint32))
}
