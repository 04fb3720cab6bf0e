package decide

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/retry-decider/decider/internal/humanize"
)

// Limits on a request.
const (
	MaxRequestBytes   = 1 << 20 // of Body or Error here, and of a whole message in the API
	MaxContextEntries = 64
	MaxHeaderEntries  = 128
	MaxRoutes         = 16
	MaxRouteNameBytes = 128
	MaxFailedBefore   = 32 // entries of LineState.FailedBefore
)

// Request holds the facts of one failed attempt. Only Attempt is required. The
// fields are those of the API's DecideRequest, which describes each in full.
type Request struct {
	Status     uint32 // HTTP status; 0 if there was no response
	Body       string // may be cut short
	RetryAfter string // the header as received, or a duration such as "8515ms"
	Attempt    uint32 // attempts so far: 1 on the first failure
	Context    map[string]string
	Headers    map[string]string // of the response, in any letter case
	Error      string            // transport or SDK error text with its cause chain
	RequestID  string            // the same over a call's attempts; seeds the jitter
	Provider   string
	Model      string

	ElapsedMs     uint32  // since the first attempt began
	RemainingMs   *uint32 // until the caller's deadline; nil if there is none
	OutputStarted bool
	NonIdempotent bool
	CircuitOpen   bool

	Waiting        uint32 // this client's other calls to the provider that wait to retry
	RecentAttempts uint32 // this client's attempts at the provider in the last 10 s
	RecentFailures uint32 // how many of those failed

	History string     // from the call's previous decision, or EmptyHistory
	Line    *LineState // nil if the client keeps no lines
	Routes  []Route    // in order of preference
	Route   string     // the name of the route that failed; empty for the first

	Explain bool // fill in Decision.Trace
}

// EmptyHistory is the history of a call whose earlier failures the decider never saw.
const EmptyHistory = "start"

// LineState is what a client knows of the line that an attempt went through, as in the API.
type LineState struct {
	Memory        string   // from the line's latest closure
	Waiting       uint32   // other calls in the line, or waiting to retry on it
	FailedBefore  []uint32 // how many sends before this attempt each other failed call was sent
	SentBefore    uint32   // attempts before this one, since the line last closed
	SinceClosedMs uint32   // 0 if the line has never closed
	ClosedMs      uint32   // how long it stays closed from now
	Admission     Admission
	UnderWay      bool   // the line closed while the attempt was under way
	AttemptMs     uint32 // from the attempt's send to its failure
}

// Admission is how an attempt left its line. Its values equal those of the API's Admission.
type Admission uint8

// The API's Admission enum describes each value.
const (
	AdmittedOpen Admission = iota
	AdmittedScout
	AdmittedPaced
	AdmittedEarly
)

// Route is one place that a call can be sent to, as in the API.
type Route struct {
	Name          string
	Provider      string
	Model         string
	Account       string // a label that routes with the same credential share
	ClosedMs      uint32 // how long the route stays closed from now
	HoldMs        uint32 // the part of ClosedMs in which no retry may be sent there
	ContextTokens uint32 // 0 if not known
	Origin        string // a label that routes to the same server share; empty for Provider
	CallersKey    bool   // the key is that of a proxy's caller
}

// RequestError tells which field of a request is wrong, by its name in the API.
type RequestError struct {
	Field, Problem string
}

func (e *RequestError) Error() string { return e.Field + " " + e.Problem }

// ValidateAttempt checks the two fields that a request and the report of its retry share.
func ValidateAttempt(attempt, status uint32) error {
	switch {
	case attempt == 0:
		return &RequestError{"attempt", "is missing or 0; it counts attempts so far, so send 1 on the first failure"}
	case status != 0 && (status < 100 || status > 999):
		return &RequestError{"status", fmt.Sprintf(
			"is %d; send an HTTP status from 100 to 999, or 0 if there was no response", status)}
	}
	return nil
}

func (r *Request) validate() error {
	const tooMany = "has %d entries; the limit is %d"
	switch {
	case len(r.Context) > MaxContextEntries:
		return &RequestError{"context", fmt.Sprintf(tooMany, len(r.Context), MaxContextEntries)}
	case len(r.Headers) > MaxHeaderEntries:
		return &RequestError{"headers", fmt.Sprintf(tooMany, len(r.Headers), MaxHeaderEntries)}
	case len(r.Body) > MaxRequestBytes:
		return &RequestError{"body", "is larger than the limit of 1 MiB; send its first 64 KiB"}
	case len(r.Error) > MaxRequestBytes:
		return &RequestError{"error", "is larger than the limit of 1 MiB; send its first 64 KiB"}
	case len(r.Routes) > MaxRoutes:
		return &RequestError{"routes", fmt.Sprintf(tooMany, len(r.Routes), MaxRoutes)}
	case r.Line != nil && len(r.Line.FailedBefore) > MaxFailedBefore:
		return &RequestError{"line.failed_before", fmt.Sprintf(tooMany, len(r.Line.FailedBefore), MaxFailedBefore)}
	}
	if err := r.validateRoutes(); err != nil {
		return err
	}
	return ValidateAttempt(r.Attempt, r.Status)
}

func (r *Request) validateRoutes() error {
	for i, route := range r.Routes {
		if route.Name == "" || len(route.Name) > MaxRouteNameBytes {
			problem := fmt.Sprintf("entry %d needs a name of 1 to %d bytes", i+1, MaxRouteNameBytes)
			return &RequestError{"routes", problem}
		}
		if slices.ContainsFunc(r.Routes[:i], func(earlier Route) bool { return earlier.Name == route.Name }) {
			return &RequestError{"routes", "has two entries named " + humanize.Quote(route.Name) + "; rename one"}
		}
	}
	if len(r.Routes) > 0 && r.routeIndex() < 0 {
		return &RequestError{"route", "is " + humanize.Quote(r.Route) + ", which routes does not list"}
	}
	return nil
}

// routeIndex returns the place in Routes of the route that failed, or -1.
func (r *Request) routeIndex() int {
	name := r.routeName()
	return slices.IndexFunc(r.Routes, func(route Route) bool { return route.Name == name })
}

// routeName returns the name of the route that failed. It is empty if the request has no routes.
func (r *Request) routeName() string {
	if len(r.Routes) == 0 {
		return ""
	}
	return cmp.Or(r.Route, r.Routes[0].Name)
}

func (r *Route) origin() string { return cmp.Or(r.Origin, r.Provider) }
