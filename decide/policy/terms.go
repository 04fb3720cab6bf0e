package policy

// Terms are the words in which messages speak of a group. A group that was
// translated from another program's settings is described in that program's terms,
// since those are what its owner can change.
type Terms struct {
	// Title stands before the group's quoted name.
	Title string
	// WhyFail, if set, explains `action: fail`. It stands before the group's name.
	WhyFail string

	// Each of the rest tells how to remove the cause of a warning.
	Unshadow      string // Earlier groups take the group's failures. If empty, the advice is to move it.
	WaitLonger    string // It gives up within a minute.
	ObeyLongHints string // It fails on an ordinary hint. This follows "raise it to N".
	LimitRetries  string // It retries permanent failures without limit.
}

// OwnTerms describe base and the groups under errorPolicies.
var OwnTerms = &Terms{
	Title:         "group",
	WaitLonger:    "lengthen its schedule, or set maxElapsedMs if callers cannot wait",
	ObeyLongHints: "or set longRetryAfter: backoff",
	LimitRetries:  "add transient: true to its match, or set a number of maxRetries or maxElapsedMs",
}
