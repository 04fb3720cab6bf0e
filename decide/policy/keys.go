package policy

import (
	"fmt"
	"math"
	"strconv"

	"github.com/retry-decider/decider/internal/yamldoc"
)

// settingKeys is the one list of settings: how each is spelled, read, laid over another and shown.
var settingKeys = []settingKey{
	key("action", func(s *Settings) *Setting[Action] { return &s.Action }, oneOf(Retry, Fail)),
	key("maxRetries", func(s *Settings) *Setting[int64] { return &s.MaxRetries }, retryCount),
	key("delayStrategy", func(s *Settings) *Setting[Strategy] { return &s.DelayStrategy },
		oneOf(Immediate, Fixed, Linear, Exponential, JitteredExponential)),
	key("baseDelayMs", func(s *Settings) *Setting[int64] { return &s.BaseDelayMs }, delayMs),
	key("delayMultiplier", func(s *Settings) *Setting[float64] { return &s.DelayMultiplier }, number(1, LongestDelayMs)),
	key("delaysMs", func(s *Settings) *Setting[[]int64] { return &s.DelaysMs }, listOf(delayMs)),
	key("jitterRatio", func(s *Settings) *Setting[float64] { return &s.JitterRatio }, ratio),
	key("maxDelayMs", func(s *Settings) *Setting[int64] { return &s.MaxDelayMs }, delayMs),
	key("retryAfter", func(s *Settings) *Setting[HintUse] { return &s.RetryAfter }, oneOf(HintFloor, HintExact, HintIgnore)),
	key("longRetryAfter", func(s *Settings) *Setting[LongHint] { return &s.LongRetryAfter }, oneOf(LongHintFail, LongHintBackoff)),
	key("maxElapsedMs", func(s *Settings) *Setting[int64] { return &s.MaxElapsedMs }, whole(0, math.MaxUint32)),
	key("resumeFromLastToken", func(s *Settings) *Setting[bool] { return &s.ResumeFromLastToken }, (*yamldoc.Doc).Bool),
	key("restartStream", func(s *Settings) *Setting[bool] { return &s.RestartStream }, (*yamldoc.Doc).Bool),
	key("contentionRatio", func(s *Settings) *Setting[float64] { return &s.ContentionRatio }, ratio),
	key("spreadPerWaiterMs", func(s *Settings) *Setting[int64] { return &s.SpreadPerWaiterMs }, delayMs),
	key("maxSpreadMs", func(s *Settings) *Setting[int64] { return &s.MaxSpreadMs }, delayMs),
	key("budgetRatio", func(s *Settings) *Setting[float64] { return &s.BudgetRatio }, ratio),
	key("budgetMinAttempts", func(s *Settings) *Setting[int64] { return &s.BudgetMinAttempts }, whole(1, math.MaxUint32)),
}

var (
	delayMs = whole(0, LongestDelayMs)
	ratio   = number(0, 1)
)

type settingKey struct {
	name    string
	read    func(d *yamldoc.Doc, n *yamldoc.Node, layer string, into *Settings)
	overlay func(s, top *Settings)
	show    func(s *Settings) Shown
}

// A valueReader reads one value, or records why it cannot. what is the key's name.
type valueReader[T any] func(d *yamldoc.Doc, n *yamldoc.Node, what string) (T, bool)

func key[T any](name string, field func(*Settings) *Setting[T], read valueReader[T]) settingKey {
	return settingKey{
		name: name,
		read: func(d *yamldoc.Doc, n *yamldoc.Node, layer string, into *Settings) {
			*field(into) = readSetting(d, n, name, layer, read)
		},
		overlay: func(s, top *Settings) { field(s).overlay(*field(top)) },
		show:    func(s *Settings) Shown { return Shown{name, show(field(s).Value), field(s).Origin} },
	}
}

func readSetting[T any](d *yamldoc.Doc, n *yamldoc.Node, name, layer string, read valueReader[T]) Setting[T] {
	if n == nil {
		return Setting[T]{}
	}
	value, _ := read(d, n, name)
	return Setting[T]{value, Origin{layer, yamldoc.At(n)}}
}

// Shown is a setting as text.
type Shown struct {
	Name, Value string
	Origin
}

// List returns the settings that are set, as a policy file spells them.
func (s *Settings) List() []Shown {
	var list []Shown
	for _, key := range settingKeys {
		if shown := key.show(s); shown.IsSet() {
			list = append(list, shown)
		}
	}
	return list
}

// settingNames holds every key that base or a group's policy may have.
var settingNames = func() []string {
	names := make([]string, len(settingKeys))
	for i, key := range settingKeys {
		names[i] = key.name
	}
	return names
}()

func show(value any) string {
	if value == int64(Unlimited) {
		return "unlimited"
	}
	if number, ok := value.(float64); ok {
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return fmt.Sprint(value)
}

func whole(least, most int64) valueReader[int64] {
	return func(d *yamldoc.Doc, n *yamldoc.Node, what string) (int64, bool) { return d.Int(n, what, least, most) }
}

func number(least, most float64) valueReader[float64] {
	return func(d *yamldoc.Doc, n *yamldoc.Node, what string) (float64, bool) {
		return d.Float(n, what, least, most)
	}
}

func oneOf[T ~string](choices ...T) valueReader[T] {
	words := make([]string, len(choices))
	for i, choice := range choices {
		words[i] = string(choice)
	}
	return func(d *yamldoc.Doc, n *yamldoc.Node, what string) (T, bool) {
		i, ok := d.Enum(n, what, words...)
		return choices[i], ok
	}
}

// listOf reads a list of at least one value. It returns nil if the key is absent.
func listOf[T any](read valueReader[T]) valueReader[[]T] {
	return func(d *yamldoc.Doc, n *yamldoc.Node, what string) (values []T, ok bool) {
		items := d.Items(n, what)
		if yamldoc.IsList(n) && len(items) == 0 {
			d.Errorf(yamldoc.At(n), "%s is an empty list; give it an entry or remove it", what)
		}
		for _, item := range items {
			if value, ok := read(d, item, what); ok {
				values = append(values, value)
			}
		}
		return values, len(values) > 0 && len(values) == len(items)
	}
}

func retryCount(d *yamldoc.Doc, n *yamldoc.Node, what string) (int64, bool) {
	if yamldoc.Is(n, "unlimited") {
		return Unlimited, true
	}
	text, ok := d.Text(n, what)
	if !ok {
		return 0, false
	}
	if count, err := strconv.ParseFloat(text, 64); err != nil || count < 0 || math.IsInf(count, 0) {
		d.Errorf(yamldoc.At(n), "%s must be a whole number from 0, or the word unlimited, not %s", what, yamldoc.Quote(text))
		return 0, false
	}
	return d.Int(n, what, 0, math.MaxUint32)
}
