package classify

import "strings"

// ProviderNames returns the name and the aliases of the known provider that has this
// lower-case host or name, or nil. The caller must not change the result.
func ProviderNames(hostOrName string) []string {
	if p := builtin().providers.find(hostOrName); p != nil {
		return p.names
	}
	return nil
}

// providerTable is the files in providers/.
type providerTable struct {
	byName   map[string]*provider     // by name, alias or whole host
	byDomain map[string][]hostPattern // by the last two labels of the host

	body    field             // the root of the paths into a JSON body
	headers map[string]*field // by lower-case name
	texts   map[string]*field // by the words that stand before a code in a plain body

	codes, finishReasons map[string][]*code // by lower-case text
}

type provider struct {
	names         []string // its name, and then its aliases
	codeFields    []*field // the most specific first
	shownByCodeIn []*field // where one of its codes is enough to show it
	callerCodes   bool     // its codes are labels that a caller gave, and are not read as words
	quotaIsRate   bool     // it calls a limit for a minute a quota
}

// hostPattern is a host with a "*" in it.
type hostPattern struct {
	prefix, suffix string
	provider       *provider
}

// field is a place in a response that some provider's file names.
type field struct {
	children   map[string]*field
	envelopes  []envelope
	holdsCodes bool
}

// envelope says that a value in a field shows a provider.
type envelope struct {
	provider *provider
	equals   []string // nil for any value
	status   uint32   // 0 for any
}

// code is a row of a provider's table of codes or of finish reasons.
type code struct {
	provider  *provider
	text      string
	kind      *kind
	status    uint32 // the one that it is documented to come with; 0 if none
	ambiguous bool
}

// The paths in a provider's file that do not lead into JSON.
const (
	headerPrefix = "header:"
	textPrefix   = "text:"
	// exceptionKey stands for the name of a top-level key such as throttlingException.
	exceptionKey = "*Exception"
)

// field returns the field at a path, which it adds if it is new.
func (t *providerTable) field(path string) *field {
	if name, ok := strings.CutPrefix(path, headerPrefix); ok {
		return fieldIn(&t.headers, name)
	}
	if words, ok := strings.CutPrefix(path, textPrefix); ok {
		return fieldIn(&t.texts, words)
	}
	f := &t.body
	for key := range strings.SplitSeq(path, ".") {
		f = fieldIn(&f.children, key)
	}
	return f
}

func fieldIn(fields *map[string]*field, key string) *field {
	if (*fields)[key] == nil {
		put(fields, key, &field{})
	}
	return (*fields)[key]
}

// child returns the field below f at a key, or nil. f may be nil.
func (f *field) child(key string) *field {
	if f == nil {
		return nil
	}
	return f.children[key]
}

// find returns the provider that has a lower-case host or name, or nil.
func (t *providerTable) find(hostOrName string) *provider {
	host, _, _ := strings.Cut(hostOrName, ":")
	if p := t.byName[host]; p != nil {
		return p
	}
	for _, pattern := range t.byDomain[domainOf(host)] {
		rest, ok := strings.CutPrefix(host, pattern.prefix)
		if ok && strings.HasSuffix(rest, pattern.suffix) {
			return pattern.provider
		}
	}
	return nil
}

// selectedBy returns the provider whose table a caller's name for it selects, or nil.
// Users number and qualify names, as in "sensenova-2", so any part of a name counts.
func (t *providerTable) selectedBy(hostOrName string) *provider {
	hostOrName = strings.ToLower(hostOrName)
	p := t.find(hostOrName)
	if p != nil || strings.Contains(hostOrName, ".") {
		return p
	}
	for part := range strings.FieldsFuncSeq(hostOrName, isNameSeparator) {
		if p := t.byName[part]; p != nil {
			return p
		}
	}
	return nil
}

func isNameSeparator(c rune) bool { return c == '-' || c == '_' || c == '/' || c == ' ' }

// domainOf returns the last two labels of a host.
func domainOf(host string) string {
	lastDot := max(strings.LastIndexByte(host, '.'), 0)
	return host[strings.LastIndexByte(host[:lastDot], '.')+1:]
}
