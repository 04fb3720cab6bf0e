package casefile

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
	"github.com/retry-decider/decider/internal/yamldoc"
)

type response = deciderv1.DecideResponse

// An expectation is one entry of want.
type expectation struct {
	field string
	text  string // what is wanted, for a person
	check func(*response) (got string, ok bool)
}

// A wantReader reads the value of one key of want.
type wantReader func(r *reader, n *yamldoc.Node, key string) expectation

// wantFields lists the keys of want, in the order that their differences are shown.
var wantFields = []struct {
	key  string
	read wantReader
}{
	{"action", wantEnum((*response).GetAction)},
	{"reason", wantEnum((*response).GetReason)},
	{"failureClass", wantEnum((*response).GetFailureClass)},
	{"uncertain", wantBool((*response).GetUncertain)},
	{"scope", wantEnum((*response).GetScope)},
	{"group", wantText((*response).GetGroup)},
	{"delayMs", wantRange((*response).GetDelayMs)},
	{"hintMs", wantRange((*response).GetHintMs)},
	{"maxRetries", wantMaxRetries},
	{"resume", wantBool((*response).GetResume)},
	{"advice", wantEnum((*response).GetAdvice)},
	{"message", wantMessage},
	{"closeLine", wantBool(func(got *response) bool { return got.CloseLine != nil })},
	{"holdMs", wantRange(func(got *response) uint32 { return got.CloseLine.GetHoldMs() })},
	{"divertMs", wantRange(func(got *response) uint32 { return got.CloseLine.GetDivertMs() })},
	{"otherRoutes", wantList(func(got *response) []string { return got.CloseLine.GetOtherRoutes() })},
	{"skipLine", wantBool((*response).GetSkipLine)},
	{"route", wantText((*response).GetRoute)},
	{"fallbackRoutes", wantList((*response).GetFallbackRoutes)},
	{"keepError", wantBool((*response).GetKeepError)},
}

func (r *reader) readWant(n *yamldoc.Node) []expectation {
	if yamldoc.IsMap(n) && len(r.Entries(n, "want")) == 0 {
		r.Errorf(yamldoc.At(n), "want is empty, so the case checks nothing; add a field such as action")
	}
	var keys []string
	for _, field := range wantFields {
		keys = append(keys, field.key)
	}
	values := r.Fields(n, "want", keys...)
	var want []expectation
	for _, field := range wantFields {
		if values[field.key] != nil {
			e := field.read(r, values[field.key], field.key)
			e.field = field.key
			want = append(want, e)
		}
	}
	return want
}

// equal expects a field, as text, to be want.
func equal(want string, field func(*response) string) expectation {
	return expectation{text: cmp.Or(want, `""`), check: func(got *response) (string, bool) {
		text := field(got)
		return cmp.Or(text, `""`), text == want
	}}
}

func wantText(field func(*response) string) wantReader {
	return func(r *reader, n *yamldoc.Node, key string) expectation {
		want, _ := r.Text(n, key)
		return equal(want, field)
	}
}

func wantBool(field func(*response) bool) wantReader {
	return func(r *reader, n *yamldoc.Node, key string) expectation {
		want, _ := r.Bool(n, key)
		return equal(strconv.FormatBool(want), func(got *response) string { return strconv.FormatBool(field(got)) })
	}
}

func wantList(field func(*response) []string) wantReader {
	return func(r *reader, n *yamldoc.Node, key string) expectation {
		want := r.Texts(n, key)
		return equal(fmt.Sprintf("%q", want), func(got *response) string { return fmt.Sprintf("%q", field(got)) })
	}
}

func wantEnum[E protoreflect.Enum](field func(*response) E) wantReader {
	return func(r *reader, n *yamldoc.Node, key string) expectation {
		var zero E
		_, names := shortNames(zero.Descriptor())
		nameOf := func(number protoreflect.EnumNumber) string {
			if number < 0 || int(number) >= len(names) {
				return fmt.Sprint(number) // from a later release of the server
			}
			return cmp.Or(names[number], "none")
		}
		want := r.readEnum(n, key, zero.Descriptor())
		return equal(nameOf(want), func(got *response) string { return nameOf(field(got).Number()) })
	}
}

// wantRange takes a number, or [min, max].
func wantRange(field func(*response) uint32) wantReader {
	return func(r *reader, n *yamldoc.Node, key string) expectation {
		var bounds []int64
		for _, item := range r.Items(n, key) {
			bound, ok := r.Int(item, key, 0, math.MaxUint32)
			if !ok {
				return expectation{}
			}
			bounds = append(bounds, bound)
		}
		if len(bounds) == 0 || len(bounds) > 2 || !slices.IsSorted(bounds) {
			r.Errorf(yamldoc.At(n), "%s must be a number or [min, max]", key)
			return expectation{}
		}
		minimum, maximum := bounds[0], bounds[len(bounds)-1]
		text := fmt.Sprint(minimum)
		if minimum != maximum {
			text = fmt.Sprintf("%d to %d", minimum, maximum)
		}
		return expectation{text: text, check: func(got *response) (string, bool) {
			value := int64(field(got))
			return fmt.Sprint(value), minimum <= value && value <= maximum
		}}
	}
}

func wantMaxRetries(r *reader, n *yamldoc.Node, key string) expectation {
	const unlimited = "unlimited"
	want := unlimited
	if !yamldoc.Is(n, unlimited) {
		count, _ := r.Int(n, key, 0, math.MaxUint32)
		want = fmt.Sprint(count)
	}
	return equal(want, func(got *response) string {
		if got.MaxRetries == nil {
			return unlimited
		}
		return fmt.Sprint(*got.MaxRetries)
	})
}

func wantMessage(r *reader, n *yamldoc.Node, key string) expectation {
	part, ok := r.Text(n, key)
	part = strings.TrimRight(part, "\n")
	if ok && part == "" {
		r.Errorf(yamldoc.At(n), "an empty message checks nothing; give a part of the message, or remove it")
	}
	return expectation{text: "one that holds " + strconv.Quote(part), check: func(got *response) (string, bool) {
		return strconv.Quote(got.Message), strings.Contains(got.Message, part)
	}}
}
