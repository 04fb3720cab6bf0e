// Package decisionlog is the format of the decision log: JSON Lines in UTF-8, with
// one [Record] on each line. Package logwriter appends to a log.
//
//	{"v":1,"kind":"decision","requestId":"r1","attempt":1,...,"request":{...},"failure":{...},"decision":{...}}
//	{"v":1,"kind":"report","requestId":"r1","attempt":1,...,"report":{...}}
//
// A report belongs to the decision with the same requestId and attempt, which may
// be in another replica's log. A field that is absent is zero, false or empty.
// Enums are spelled as in policy files: "rate_limit", "server_hint".
//
// The format is stored, so later releases must read it. They may add fields and
// enum values within a version; any other change needs a new version. A crash or a
// full disk can leave a torn line, after which the next line is whole.
//
// Bodies, error texts, retry_after and headers can hold prompts and keys, and are
// written only on request, under "texts". So are context values, except for true,
// false, and those of the keys that the policy's contextPolicies select on.
package decisionlog

import "time"

// Version is the version of the format that this release writes.
const Version = 1

// The kinds of record.
const (
	KindDecision = "decision"
	KindReport   = "report"
)

// Record is one line of the log.
type Record struct {
	Version   int       `json:"v"`
	Time      time.Time `json:"time"` // RFC 3339, in UTC
	Kind      string    `json:"kind"`
	RequestID string    `json:"requestId,omitempty"`
	Attempt   uint32    `json:"attempt"`
	Status    uint32    `json:"status"`
	Provider  string    `json:"provider,omitempty"`
	Model     string    `json:"model,omitempty"`

	Request        Request        `json:"request,omitzero"`  // of a decision
	Texts          *Texts         `json:"texts,omitempty"`   // of a decision, if bodies are logged
	Classification Classification `json:"failure,omitzero"`  // of a decision
	Decision       Decision       `json:"decision,omitzero"` // of a decision
	Report         *Report        `json:"report,omitempty"`  // of a report
}

// Request holds the other facts of a DecideRequest that are safe to keep.
type Request struct {
	HasBody  bool              `json:"hasBody,omitempty"`
	HasError bool              `json:"hasError,omitempty"`
	Context  map[string]string `json:"context,omitempty"`
	// WithheldContext lists, in order, the context keys whose values were not written.
	WithheldContext []string `json:"withheldContext,omitempty"`

	ElapsedMs      uint32  `json:"elapsedMs,omitempty"`
	RemainingMs    *uint32 `json:"remainingMs,omitempty"` // absent if there was no deadline
	OutputStarted  bool    `json:"outputStarted,omitempty"`
	NonIdempotent  bool    `json:"nonIdempotent,omitempty"`
	CircuitOpen    bool    `json:"circuitOpen,omitempty"`
	Waiting        uint32  `json:"waiting,omitempty"`
	RecentAttempts uint32  `json:"recentAttempts,omitempty"`
	RecentFailures uint32  `json:"recentFailures,omitempty"`

	// History has a meaning only under the policy that decided about the call's earlier failures.
	History string     `json:"history,omitempty"`
	Line    *LineState `json:"line,omitempty"` // absent if the client keeps no lines
	Routes  []Route    `json:"routes,omitempty"`
	Route   string     `json:"route,omitempty"` // the one that failed; absent for the first
}

// Texts holds the rest of a DecideRequest. Bytes that are not UTF-8 become U+FFFD.
type Texts struct {
	Body       string            `json:"body,omitempty"`
	Error      string            `json:"error,omitempty"`
	RetryAfter string            `json:"retryAfter,omitempty"`
	Headers    map[string]string `json:"headers,omitempty"`
}

// Classification is what the classifier made of the failure.
type Classification struct {
	Class      string `json:"class"`
	Transient  bool   `json:"transient,omitempty"`
	Uncertain  bool   `json:"uncertain,omitempty"`
	Scope      string `json:"scope,omitempty"` // absent from the lines of releases that had no scopes
	NeverBegan bool   `json:"neverBegan,omitempty"`
	Recognized bool   `json:"recognized,omitempty"`
	Rule       string `json:"rule,omitempty"`
	Summary    string `json:"summary,omitempty"`
	Advice     string `json:"advice,omitempty"`
	HintMs     uint32 `json:"hintMs,omitempty"`
	HintSource string `json:"hintSource,omitempty"`
}

// Decision is the answer that the caller got.
type Decision struct {
	Action        string `json:"action"`
	Reason        string `json:"reason"`
	DelayMs       uint32 `json:"delayMs,omitempty"`
	BackoffMs     uint32 `json:"backoffMs,omitempty"` // the schedule's wait, before jitter and hints
	Group         string `json:"group"`
	MaxRetries    *int64 `json:"maxRetries,omitempty"` // absent if unlimited
	Resume        bool   `json:"resume,omitempty"`
	Advice        string `json:"advice,omitempty"`
	Message       string `json:"message,omitempty"`
	PolicyVersion string `json:"policyVersion"`

	History        string       `json:"history,omitempty"` // which the call's next request repeats
	Probe          bool         `json:"probe,omitempty"`
	CloseLine      *LineClosure `json:"closeLine,omitempty"`
	SkipLine       bool         `json:"skipLine,omitempty"`
	Route          string       `json:"route,omitempty"` // of the retry
	FallbackRoutes []string     `json:"fallbackRoutes,omitempty"`
	KeepError      bool         `json:"keepError,omitempty"`
}

// Report is how a retry turned out, as the caller told it.
type Report struct {
	Success bool   `json:"success"`
	Group   string `json:"group,omitempty"`
	DelayMs uint32 `json:"delayMs,omitempty"`
}
