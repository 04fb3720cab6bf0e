package policy

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/retry-decider/decider/decide/classify"
	"github.com/retry-decider/decider/decide/internal/jsonpath"
	"github.com/retry-decider/decider/internal/yamldoc"
)

// This file translates the retry policies of DeepSeek Harness into ordinary groups.

const (
	piKey            = "llm-pi-ai"
	deepSeekKey      = "llm-deepseek"
	deepSeekProvider = "deepseek-official"
	accountProvider  = "deepseek-account"
	// maxProviders bounds memory, since a few bytes of retryPolicy become up to six groups.
	maxProviders = 2000
)

var (
	harnessKeys  = []string{piKey, deepSeekKey}
	defaultCodes = []string{"RATE_LIMIT", "SERVER", "TIMEOUT", "TRANSPORT", "EMPTY_RESPONSE"}
	codeClasses  = map[string][]classify.Class{
		// A transient quota is a limit that names its end.
		"RATE_LIMIT":              {classify.RateLimit, classify.Quota},
		"SERVER":                  {classify.Server, classify.Overloaded},
		"TIMEOUT":                 {classify.Timeout},
		"TRANSPORT":               {classify.Transport},
		"EMPTY_RESPONSE":          {classify.EmptyResponse},
		"AUTH":                    {classify.Auth},
		"QUOTA":                   {classify.Quota},
		"INVALID_REQUEST":         {classify.InvalidRequest},
		"CONTEXT_WINDOW_EXCEEDED": {classify.ContextLength},
	}
	// The plugin sends the harness's own code here.
	codePath, _ = jsonpath.Parse("$.error.code")
)

var harnessTerms = &Terms{
	Title:         "the retryPolicy of",
	WhyFail:       "it is not among the retryableCodes of",
	Unshadow:      "limit that group with providers",
	WaitLonger:    "raise maxRetries and backoff.maxDelayMs",
	ObeyLongHints: "under backoff",
	LimitRetries:  "a wrong API key is one, so use mode: normal with a large maxRetries",
}

// isHarnessSection reports whether a top-level key marks the file as the harness's,
// which it may be with no provider in it.
func isHarnessSection(entry yamldoc.Entry) bool {
	family, _, _ := strings.Cut(entry.Key, "-")
	return family != entry.Key && (family == "llm" || family == "ui" || family == "agent")
}

// harness reads the adapters' sections of settings.yaml.
func (r *reader) harness(top map[string]*yamldoc.Node) {
	r.piProviders(top[piKey])
	r.provider(deepSeekProvider, top[deepSeekKey], deepSeekKey)
	r.addStockProviders()
}

// piProviders reads the settings of the adapter llm-pi-ai, which serves the providers that a user names.
func (r *reader) piProviders(section *yamldoc.Node) {
	providers := r.only(section, piKey, "providers")
	if yamldoc.IsNull(providers) {
		return
	}
	for _, provider := range r.Entries(providers, "providers") {
		if len(r.file.Providers) == maxProviders {
			r.Errorf(provider.At, "there are more providers than the limit of %d; remove some", maxProviders)
			return
		}
		hasPolicy := r.provider(provider.Key, provider.Value, "a provider")
		if !hasPolicy {
			continue
		}
		r.checkName(provider.Key, provider.At)
		if strings.Contains(provider.Key, "*") {
			r.Errorf(provider.At, "a * in a provider's name would match other providers too; rename it")
		}
	}
}

// provider reads one provider's section, if there is one, and reports whether it has a retryPolicy.
func (r *reader) provider(name string, section *yamldoc.Node, what string) bool {
	if section == nil {
		return false
	}
	r.file.Providers = append(r.file.Providers, name)
	retryPolicy := r.only(section, what, "retryPolicy")
	if yamldoc.IsNull(retryPolicy) {
		return false
	}
	r.retryPolicy(name, retryPolicy)
	return true
}

// addStockProviders adds the providers that the harness has with no settings. A file that
// sets up no provider gets none, since the user's providers are then in another file.
func (r *reader) addStockProviders() {
	if len(r.file.Providers) == 0 {
		return
	}
	for _, name := range []string{deepSeekProvider, accountProvider} {
		if !slices.Contains(r.file.Providers, name) {
			r.file.Providers = append(r.file.Providers, name)
		}
	}
}

// only returns one key of a mapping whose other keys are the harness's business.
// A slip for that key is still refused, since it would silently drop a policy.
func (r *reader) only(n *yamldoc.Node, what, key string) (value *yamldoc.Node) {
	if yamldoc.IsNull(n) {
		return nil
	}
	for _, entry := range r.Entries(n, what) {
		if entry.Key == key {
			value = entry.Value
		} else if sameWord(entry.Key, key) {
			r.UnknownKey(entry, what, []string{key})
		}
	}
	return value
}

var separators = strings.NewReplacer("_", "", "-", "")

func sameWord(a, b string) bool {
	return strings.EqualFold(separators.Replace(a), separators.Replace(b))
}

// harnessFields reads a mapping in which, as in the harness, null means the default.
func (r *reader) harnessFields(n *yamldoc.Node, what string, known ...string) map[string]*yamldoc.Node {
	if yamldoc.IsNull(n) {
		return nil
	}
	fields := r.Fields(n, what, known...)
	maps.DeleteFunc(fields, func(_ string, value *yamldoc.Node) bool { return yamldoc.IsNull(value) })
	return fields
}

func (r *reader) retryPolicy(provider string, n *yamldoc.Node) {
	fields := r.harnessFields(n, "retryPolicy", "mode", "maxRetries", "retryableCodes", "backoff")
	origin := Origin{Layer: GroupLayer, Group: provider, At: yamldoc.At(n)}
	first := len(r.file.Groups)
	add := func(match Match, settings Settings) {
		match.Providers = []Glob{Glob(strings.ToLower(provider))}
		r.file.Groups = append(r.file.Groups, Group{
			Name: provider, At: origin.At, Match: &match, Settings: settings,
			Source: Translated, Terms: harnessTerms, Continues: len(r.file.Groups) > first,
		})
	}
	settings := r.harnessBackoff(fields["backoff"], origin)

	mode, _ := oneOf("normal", "always")(r.Doc, fields["mode"], "mode")
	if mode == "always" {
		settings.Action = Setting[Action]{Retry, origin}
		settings.MaxRetries = Setting[int64]{Unlimited, origin}
		settings.LongRetryAfter.Value = LongHintBackoff
		add(Match{}, settings)
		return
	}
	settings.MaxRetries.override(readSetting(r.Doc, fields["maxRetries"], "maxRetries", origin, harnessRetries))
	codes := defaultCodes
	if fields["retryableCodes"] != nil {
		codes, _ = listOf((*yamldoc.Doc).Text)(r.Doc, fields["retryableCodes"], "retryableCodes")
	}
	for _, match := range codeMatches(codes) {
		add(match, settings)
	}
	add(Match{}, Settings{Action: Setting[Action]{Fail, origin}})
}

// harnessBackoff sets every value that bears on the delay, so that none comes from base.
func (r *reader) harnessBackoff(n *yamldoc.Node, origin Origin) Settings {
	implied := origin
	implied.Implied = true
	s := Settings{
		CountAllAttempts:  Setting[bool]{true, implied},
		Line:              Setting[bool]{false, implied},
		MaxRetries:        Setting[int64]{5, origin},
		DelayStrategy:     Setting[Strategy]{JitteredExponential, origin},
		BaseDelayMs:       Setting[int64]{500, origin},
		DelayMultiplier:   Setting[float64]{2, origin},
		JitterRatio:       Setting[float64]{0.1, origin},
		MaxDelayMs:        Setting[int64]{10_000, origin},
		RetryAfter:        Setting[HintUse]{HintExact, origin},
		LongRetryAfter:    Setting[LongHint]{LongHintFail, origin},
		SpreadPerWaiterMs: Setting[int64]{0, origin},
	}
	fields := r.harnessFields(n, "backoff", "initialDelayMs", "maxDelayMs", "jitterRatio")
	s.BaseDelayMs.override(readSetting(r.Doc, fields["initialDelayMs"], "initialDelayMs", origin, harnessMs))
	s.MaxDelayMs.override(readSetting(r.Doc, fields["maxDelayMs"], "maxDelayMs", origin, harnessMs))
	s.JitterRatio.override(readSetting(r.Doc, fields["jitterRatio"], "jitterRatio", origin, ratio))
	return s
}

// harnessMs takes the fractions of a millisecond that the harness allows.
func harnessMs(d *yamldoc.Doc, n *yamldoc.Node, what string) (int64, bool) {
	ms, ok := d.Float(n, what, 0, LongestDelayMs)
	return round(ms), ok
}

// harnessRetries takes counts up to JavaScript's largest safe integer.
func harnessRetries(d *yamldoc.Doc, n *yamldoc.Node, what string) (int64, bool) {
	count, ok := d.Int(n, what, 0, 1<<53-1)
	return min(count, math.MaxUint32), ok
}

// codeMatches turns retryableCodes into a match for each kind of code that is listed.
// A failure is taken by its class, and also by the harness's own code for it, which
// can differ: to the harness a 504 is SERVER, and not TIMEOUT.
func codeMatches(codes []string) []Match {
	transient, transientCode := Match{Transient: new(true)}, Match{Transient: new(true), Path: codePath}
	permanent, otherCode, byStatus := Match{}, Match{Path: codePath}, Match{}
	for _, code := range codes {
		classes := codeClasses[code]
		digits, isHTTP := strings.CutPrefix(code, "HTTP_")
		switch statuses, isStatus := parseStatuses(digits); {
		case isHTTP && isStatus:
			byStatus.Statuses = append(byStatus.Statuses, statuses)
		case slices.Contains(defaultCodes, code):
			transient.Classes = append(transient.Classes, classes...)
			transientCode.Values = append(transientCode.Values, code)
		default:
			permanent.Classes = append(permanent.Classes, classes...)
			otherCode.Values = append(otherCode.Values, code)
		}
	}
	byStatus.Statuses = disjoint(byStatus.Statuses)
	// Matches that need no look at the body go first.
	return slices.DeleteFunc([]Match{transient, permanent, byStatus, transientCode, otherCode}, func(m Match) bool {
		return len(m.Classes)+len(m.Statuses)+len(m.Values) == 0
	})
}
