package policy

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/retry-decider/decider/decide/classify"
	"github.com/retry-decider/decider/decide/internal/jsonpath"
	"github.com/retry-decider/decider/internal/humanize"
	"github.com/retry-decider/decider/internal/yamldoc"
)

var matchKeys = []string{
	"statusCodes", "errorRegex", "responsePath", "valueIn", "classes", "transient", "uncertain",
	"providers", "models", "any",
}

func (r *reader) match(n *yamldoc.Node) *Match {
	if n == nil {
		return nil
	}
	fields := r.nestedFields(n, "match", matchKeys)
	if yamldoc.IsMap(n) && len(r.Entries(n, "match")) == 0 {
		r.Errorf(yamldoc.At(n), `match has no condition; add one, or write "any: true"`)
	}
	m := &Match{}
	m.Regex, m.RegexSteps = r.regex(fields["errorRegex"])
	m.Path = r.path(fields["responsePath"])
	statuses, _ := listOf(statusRange)(r.Doc, fields["statusCodes"], "statusCodes")
	m.Statuses = disjoint(statuses)
	m.Values, _ = listOf((*yamldoc.Doc).Text)(r.Doc, fields["valueIn"], "valueIn")
	m.Classes, _ = listOf(class)(r.Doc, fields["classes"], "classes")
	m.Providers, _ = listOf(glob)(r.Doc, fields["providers"], "providers")
	m.Models, _ = listOf(glob)(r.Doc, fields["models"], "models")
	if transient, ok := r.Bool(fields["transient"], "transient"); ok {
		m.Transient = &transient
	}
	if uncertain, ok := r.Bool(fields["uncertain"], "uncertain"); ok {
		m.Uncertain = &uncertain
	}
	if always, ok := r.Bool(fields["any"], "any"); ok && !always {
		r.Errorf(yamldoc.At(fields["any"]), "any can only be true; remove it")
	}
	if fields["valueIn"] != nil && fields["responsePath"] == nil {
		r.Errorf(yamldoc.At(fields["valueIn"]), "valueIn needs a responsePath to read; add one, such as $.error.code")
	}
	return m
}

func (r *reader) path(n *yamldoc.Node) *jsonpath.Path {
	text, ok := r.Text(n, "responsePath")
	if !ok {
		return nil
	}
	path, err := jsonpath.Parse(text)
	if err != nil {
		r.Errorf(yamldoc.At(n), "responsePath %s %v; use $.a.b, $['a'], [0] and [*]", humanize.Quote(text), err)
	}
	return path
}

var statusForm = regexp.MustCompile(`^(?:([1-9])[xX]{2}|([1-9]\d\d)(?: ?- ?([1-9]\d\d))?)$`)

func statusRange(d *yamldoc.Doc, n *yamldoc.Node, what string) (StatusRange, bool) {
	text, ok := d.Text(n, what)
	if !ok {
		return StatusRange{}, false
	}
	if strings.EqualFold(text, "none") {
		return StatusRange{}, true
	}
	statuses, ok := parseStatuses(strings.TrimSuffix(text, ".0")) // as spreadsheets write whole numbers
	if !ok {
		d.Errorf(yamldoc.At(n), `%s is not a status from 100 to 999; write a list such as [429, "5xx", "500-504"], `+
			`with none for a failure that had no response`, humanize.Quote(text))
	}
	return statuses, ok
}

func parseStatuses(text string) (StatusRange, bool) {
	parts := statusForm.FindStringSubmatch(strings.TrimSpace(text))
	if parts == nil {
		return StatusRange{}, false
	}
	first, last := parts[2], parts[3]
	if parts[1] != "" {
		first, last = parts[1]+"00", parts[1]+"99"
	} else if last == "" {
		last = first
	}
	low, _ := strconv.ParseUint(first, 10, 32)
	high, _ := strconv.ParseUint(last, 10, 32)
	return StatusRange{uint32(low), uint32(high)}, low <= high
}

// disjoint sorts ranges and joins those that overlap, so that a walk of them meets each status once.
func disjoint(ranges []StatusRange) (joined []StatusRange) {
	slices.SortFunc(ranges, func(a, b StatusRange) int { return cmp.Compare(a.Min, b.Min) })
	for _, r := range ranges {
		if last := len(joined) - 1; last >= 0 && r.Min <= joined[last].Max {
			joined[last].Max = max(joined[last].Max, r.Max)
		} else {
			joined = append(joined, r)
		}
	}
	return joined
}

func class(d *yamldoc.Doc, n *yamldoc.Node, _ string) (classify.Class, bool) {
	i, ok := d.Enum(n, "a class", classify.ClassNames[:]...)
	return classify.Class(i), ok
}

func glob(d *yamldoc.Doc, n *yamldoc.Node, what string) (Glob, bool) {
	text, ok := d.Text(n, what)
	if ok && strings.ContainsAny(text, ",，") {
		d.Errorf(yamldoc.At(n), "%s has a comma inside one name, %s; write a list such as [a, b]",
			what, humanize.Quote(text))
	}
	return Glob(strings.ToLower(text)), ok
}
