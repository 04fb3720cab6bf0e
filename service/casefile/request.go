package casefile

import (
	"math"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/retry-decider/decider/internal/yamldoc"
)

// readMessage reads a mapping into a message of the API, by either of the names that
// protobuf JSON gives a field. It goes by the descriptor, so that a new field needs no
// change here. carried lists the fields that a series sets, and so may not be written.
func (r *reader) readMessage(n *yamldoc.Node, what string, into protoreflect.Message, carried []string) {
	fields := into.Descriptor().Fields()
	seen := map[protoreflect.FieldDescriptor]bool{}
	for _, entry := range r.Entries(n, what) {
		field := fields.ByJSONName(entry.Key)
		if field == nil {
			field = fields.ByTextName(entry.Key)
		}
		switch {
		case field == nil:
			r.UnknownKey(entry, what, jsonNames(fields))
		case seen[field]:
			r.Errorf(entry.At, "%s is given under both of its names; keep one", field.JSONName())
		case slices.Contains(carried, field.JSONName()):
			r.Errorf(entry.At, "a series carries %s from each failure to the next; "+
				"give its first value in the request beside series", field.JSONName())
		case !yamldoc.IsNull(entry.Value):
			r.readField(entry.Value, into, field)
		}
		seen[field] = true
	}
}

func jsonNames(fields protoreflect.FieldDescriptors) []string {
	names := make([]string, fields.Len())
	for i := range names {
		names[i] = fields.Get(i).JSONName()
	}
	return names
}

// readField sets a field. A map adds to the entries that it has, and any other value replaces the old one.
func (r *reader) readField(n *yamldoc.Node, into protoreflect.Message, field protoreflect.FieldDescriptor) {
	switch {
	case field.IsMap():
		for _, entry := range r.Entries(n, field.JSONName()) {
			text, _ := r.Text(entry.Value, yamldoc.Quote(entry.Key))
			key := protoreflect.ValueOfString(entry.Key).MapKey()
			into.Mutable(field).Map().Set(key, protoreflect.ValueOfString(text))
		}
	case field.IsList():
		list := into.NewField(field).List()
		for _, item := range r.Items(n, field.JSONName()) {
			list.Append(r.readValue(item, field, list.NewElement()))
		}
		into.Set(field, protoreflect.ValueOfList(list))
	default:
		into.Set(field, r.readValue(n, field, into.NewField(field)))
	}
}

// readValue reads one value of a field. empty is a new value of the field's type.
func (r *reader) readValue(
	n *yamldoc.Node, field protoreflect.FieldDescriptor, empty protoreflect.Value,
) protoreflect.Value {
	name := field.JSONName()
	switch field.Kind() {
	case protoreflect.MessageKind:
		r.readMessage(n, name, empty.Message(), nil)
		return empty
	case protoreflect.EnumKind:
		return protoreflect.ValueOfEnum(r.readEnum(n, name, field.Enum()))
	case protoreflect.Uint32Kind:
		number, _ := r.Int(n, name, 0, math.MaxUint32)
		return protoreflect.ValueOfUint32(uint32(number))
	case protoreflect.BoolKind:
		flag, _ := r.Bool(n, name)
		return protoreflect.ValueOfBool(flag)
	}
	if name == "body" && (yamldoc.IsMap(n) || yamldoc.IsList(n)) {
		return protoreflect.ValueOfString(r.JSON(n, name))
	}
	text, _ := r.Text(n, name)
	return protoreflect.ValueOfString(text)
}

// readEnum takes a short name such as rate_limit, or the API's FAILURE_CLASS_RATE_LIMIT.
func (r *reader) readEnum(n *yamldoc.Node, what string, enum protoreflect.EnumDescriptor) protoreflect.EnumNumber {
	prefix, names := shortNames(enum)
	text, _ := r.Text(n, what)
	name := strings.ToLower(strings.TrimPrefix(text, prefix))
	if name == "unspecified" {
		name = names[0]
	}
	number := slices.Index(names, name)
	if name == "" || number < 0 {
		r.Enum(n, what, names...) // records the mistake, with a suggestion
		return 0
	}
	return protoreflect.EnumNumber(number)
}

// zeroNames gives the short name of an enum's zero value, where that value has a meaning.
var zeroNames = map[protoreflect.Name]string{"Advice": "none", "Admission": "open"}

// shortNames returns the prefix of an enum's names in the API, and its short names by number.
func shortNames(enum protoreflect.EnumDescriptor) (prefix string, names []string) {
	values := enum.Values()
	prefix = strings.TrimSuffix(string(values.Get(0).Name()), "UNSPECIFIED")
	names = []string{zeroNames[enum.Name()]}
	for i := 1; i < values.Len(); i++ {
		names = append(names, strings.ToLower(strings.TrimPrefix(string(values.Get(i).Name()), prefix)))
	}
	return prefix, names
}
