package classify

// Scope is what must change for a failed call to work at once. Its values equal
// those of the API's Scope.
type Scope uint8

// The API's Scope enum describes each value.
const (
	ScopeRequest Scope = iota + 1
	ScopeKey
	ScopeModel
	ScopeProvider
)

// ScopeNames spells each scope as data files do, indexed by Scope.
var ScopeNames = [...]string{"", "request", "key", "model", "provider"}

func (s Scope) String() string { return ScopeNames[s] }

// UsualScope is the scope of a failure of this class, where nothing shows another.
func (c Class) UsualScope() Scope {
	switch c {
	case RateLimit, Quota, Auth:
		return ScopeKey
	case NotFound:
		return ScopeModel
	case Overloaded, Server, Timeout, Transport, EmptyResponse:
		return ScopeProvider
	}
	return ScopeRequest
}
