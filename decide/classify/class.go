package classify

// Class is what happened. Its values equal those of the API's FailureClass.
type Class uint8

// The first six classes are normally transient and the rest normally permanent.
// [Classification.Transient] has the last word on one failure.
const (
	RateLimit Class = iota + 1
	Overloaded
	Server
	Timeout
	Transport
	EmptyResponse
	Quota
	Auth
	InvalidRequest
	ContextLength
	ContentFilter
	NotFound
	Canceled
	Unknown
)

// ClassNames spells each class as policy files do, indexed by Class.
var ClassNames = [...]string{
	"", "rate_limit", "overloaded", "server", "timeout", "transport", "empty_response",
	"quota", "auth", "invalid_request", "context_length", "content_filter", "not_found", "canceled", "unknown",
}

func (c Class) String() string { return ClassNames[c] }

// NormallyTransient reports whether waiting usually clears a failure of this class.
func (c Class) NormallyTransient() bool { return c >= RateLimit && c <= EmptyResponse }

// Advice is what could make a failed call work. Its values equal those of the API's Advice.
type Advice uint8

// The API's Advice enum describes each value.
const (
	NoAdvice Advice = iota
	ShrinkRequest
	FixCredentials
	AddCredit
	SwitchProvider
	RetryLater
	FixRequest
	ChangeContent
	CheckModel
	FixConnection
	CheckEffects
	InspectError
)

// AdviceNames spells each piece of advice as data files do, indexed by Advice.
var AdviceNames = [...]string{
	"", "shrink_request", "fix_credentials", "add_credit", "switch_provider", "retry_later",
	"fix_request", "change_content", "check_model", "fix_connection", "check_effects", "inspect_error",
}

func (a Advice) String() string { return AdviceNames[a] }
