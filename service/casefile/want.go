package casefile

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/retry-decider/decider/decide"
	"github.com/retry-decider/decider/decide/classify"
	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
	"github.com/retry-decider/decider/internal/yamldoc"
)

type response = deciderv1.DecideResponse

// An expectation is one entry of want.
type expectation struct {
	field, text string
	check       func(*response) (got string, ok bool)
}

var wantKeys = []string{"action", "reason", "failureClass", "group", "delayMs", "hintMs", "maxRetries", "resume", "advice", "message"}

func (r *reader) want(n *yamldoc.Node) []expectation {
	if yamldoc.IsMap(n) && len(r.Entries(n, "want")) == 0 {
		r.Errorf(yamldoc.At(n), "want is empty, so the case checks nothing; add a field such as action")
	}
	var want []expectation
	fields := r.Fields(n, "want", wantKeys...)
	for _, key := range wantKeys {
		if fields[key] != nil {
			e := r.expectation(key, fields[key])
			e.field = key
			want = append(want, e)
		}
	}
	return want
}

func (r *reader) expectation(key string, n *yamldoc.Node) expectation {
	switch key {
	case "action":
		return enum(r, n, key, "ACTION_", decide.ActionNames[:], (*response).GetAction)
	case "reason":
		return enum(r, n, key, "REASON_", decide.ReasonNames[:], (*response).GetReason)
	case "failureClass":
		return enum(r, n, key, "FAILURE_CLASS_", classify.ClassNames[:], (*response).GetFailureClass)
	case "advice":
		return enum(r, n, key, "ADVICE_", slices.Concat([]string{"none"}, classify.AdviceNames[1:]), (*response).GetAdvice)
	case "delayMs":
		return r.between(n, key, (*response).GetDelayMs)
	case "hintMs":
		return r.between(n, key, (*response).GetHintMs)
	case "maxRetries":
		return r.maxRetries(n)
	case "resume":
		resume, _ := r.Bool(n, key)
		return equal(strconv.FormatBool(resume), func(got *response) string { return strconv.FormatBool(got.Resume) })
	case "group":
		group, _ := r.Text(n, key)
		return equal(group, (*response).GetGroup)
	}
	part, ok := r.Text(n, key)
	if part = strings.TrimRight(part, "\n"); ok && part == "" {
		r.Errorf(yamldoc.At(n), "an empty message checks nothing; give a part of the message, or remove it")
	}
	return expectation{text: "one that holds " + strconv.Quote(part), check: func(got *response) (string, bool) {
		return strconv.Quote(got.Message), strings.Contains(got.Message, part)
	}}
}

func equal(want string, field func(*response) string) expectation {
	return expectation{text: want, check: func(got *response) (string, bool) { return field(got), field(got) == want }}
}

// enum takes a short name such as rate_limit, or the API's FAILURE_CLASS_RATE_LIMIT.
func enum[E ~int32](r *reader, n *yamldoc.Node, key, prefix string, names []string, field func(*response) E) expectation {
	text, _ := r.Text(n, key)
	want := strings.ToLower(strings.TrimPrefix(text, prefix))
	if want == "unspecified" {
		want = names[0]
	}
	if want == "" || !slices.Contains(names, want) {
		r.Enum(n, key, names...) // words the mistake
	}
	return equal(want, func(got *response) string {
		if i := int(field(got)); i >= 0 && i < len(names) {
			return cmp.Or(names[i], "none")
		}
		return fmt.Sprint(field(got)) // from a newer server
	})
}

// between takes a number or [least, most].
func (r *reader) between(n *yamldoc.Node, key string, field func(*response) uint32) expectation {
	var bounds []int64
	for _, item := range r.Items(n, key) {
		bound, ok := r.Int(item, key, 0, math.MaxUint32)
		if !ok {
			return expectation{}
		}
		bounds = append(bounds, bound)
	}
	if len(bounds) == 0 || len(bounds) > 2 || !slices.IsSorted(bounds) {
		r.Errorf(yamldoc.At(n), "%s must be a number or [least, most]", key)
		return expectation{}
	}
	least, most := bounds[0], bounds[len(bounds)-1]
	text := fmt.Sprint(least)
	if least != most {
		text = fmt.Sprintf("%d to %d", least, most)
	}
	return expectation{text: text, check: func(got *response) (string, bool) {
		value := int64(field(got))
		return fmt.Sprint(value), least <= value && value <= most
	}}
}

func (r *reader) maxRetries(n *yamldoc.Node) expectation {
	const unlimited = "unlimited"
	want := unlimited
	if !yamldoc.Is(n, unlimited) {
		count, _ := r.Int(n, "maxRetries", 0, math.MaxUint32)
		want = fmt.Sprint(count)
	}
	return equal(want, func(got *response) string {
		if got.MaxRetries == nil {
			return unlimited
		}
		return fmt.Sprint(*got.MaxRetries)
	})
}
