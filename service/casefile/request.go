package casefile

import (
	"math"

	"google.golang.org/protobuf/reflect/protoreflect"

	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
	"github.com/retry-decider/decider/internal/yamldoc"
)

// request reads a DecideRequest by either of the names that protobuf JSON gives a
// field. It goes by the descriptor, so that a new field needs no change here.
func (r *reader) request(n *yamldoc.Node, into *deciderv1.DecideRequest) {
	message := into.ProtoReflect()
	fields := message.Descriptor().Fields()
	seen := map[protoreflect.FieldDescriptor]bool{}
	for _, entry := range r.Entries(n, "request") {
		field := fields.ByJSONName(entry.Key)
		if field == nil {
			field = fields.ByTextName(entry.Key)
		}
		switch {
		case field == nil:
			r.UnknownKey(entry, "request", jsonNames(fields))
		case seen[field]:
			r.Errorf(entry.At, "%s is given under both of its names; keep one", field.JSONName())
		case !yamldoc.IsNull(entry.Value):
			r.setField(message, field, entry.Value)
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

func (r *reader) setField(message protoreflect.Message, field protoreflect.FieldDescriptor, n *yamldoc.Node) {
	switch name := field.JSONName(); {
	case field.IsMap():
		for _, entry := range r.Entries(n, name) {
			text, _ := r.Text(entry.Value, yamldoc.Quote(entry.Key))
			message.Mutable(field).Map().Set(protoreflect.ValueOfString(entry.Key).MapKey(), protoreflect.ValueOfString(text))
		}
	case field.Kind() == protoreflect.Uint32Kind:
		number, _ := r.Int(n, name, 0, math.MaxUint32)
		message.Set(field, protoreflect.ValueOfUint32(uint32(number)))
	case field.Kind() == protoreflect.BoolKind:
		flag, _ := r.Bool(n, name)
		message.Set(field, protoreflect.ValueOfBool(flag))
	case name == "body" && (yamldoc.IsMap(n) || yamldoc.IsList(n)):
		message.Set(field, protoreflect.ValueOfString(r.bodyJSON(n)))
	default:
		text, _ := r.Text(n, name)
		message.Set(field, protoreflect.ValueOfString(text))
	}
}
