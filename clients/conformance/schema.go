package conformance

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
)

// A schema says what is wrong with a value of a scenario. Without one, a misspelled key would expect nothing.
type schema func(value any) error

var (
	decisionFields = fieldsOf((&deciderv1.DecideResponse{}).ProtoReflect().Descriptor())

	configSchema = record(map[string]schema{
		"addr": text, "token": text, "ca": text, "cert": text, "key": text, "timeoutMs": number,
		"stallTimeoutMs": number, "wholeStreams": flag,
		"routes": listOf(record(map[string]schema{
			"name": text, "url": text, "key": text, "model": text, "contextTokens": number,
		})),
	})

	callSchema = record(map[string]schema{
		"via": oneOf("http", "retry", "decide"), "method": text, "url": text, "headers": mapOf(text), "body": text,
		"requestId": text, "provider": text, "model": text, "context": mapOf(text), "deadlineMs": number,
		"oneShot": flag, "idempotent": flag, "nonIdempotent": flag, "circuitOpen": flag, "hookThrows": flag,
		"facts": record(map[string]schema{
			"status": number, "body": text, "headers": mapOf(text), "error": text, "attempt": number,
			"outputStarted": flag, "history": text,
		}),
	})

	// observationSchema describes what [call.observe] returns.
	observationSchema = record(map[string]schema{
		"status": number, "headers": mapOf(text), "body": text, "error": text, "route": text,
		"output": flag, "intact": flag, "held": flag, "hooks": text,
		"attempts": number, "open": number, "pending": number,
		"asked":   listOf(record(fieldsOf((&deciderv1.DecideRequest{}).ProtoReflect().Descriptor()))),
		"answers": listOf(record(decisionFields)),
		"reports": listOf(record(fieldsOf((&deciderv1.ReportRequest{}).ProtoReflect().Descriptor()))),
		"sent": listOf(record(map[string]schema{
			"origin": oneOf("first", "second"), "path": text, "query": text, "headers": mapOf(text), "body": text,
		})),
		"retries": listOf(record(map[string]schema{
			"attempt": number, "requestId": text, "delayMs": number,
			"reason": decisionFields["reason"], "standIn": flag,
		})),
		"decision": record(map[string]schema{
			"action": decisionFields["action"], "reason": decisionFields["reason"], "scope": decisionFields["scope"],
			"failureClass": decisionFields["failureClass"], "delayMs": number, "resume": flag, "standIn": flag,
			"history": text, "uncertain": flag, "route": text, "message": text,
		}),
	})

	text, number, flag = scalar[string], scalar[float64], scalar[bool]
)

func scalar[T any](value any) error {
	expression, ok := asExpression(value)
	if ok {
		_, err := regexp.Compile(expression)
		return err
	}
	want, ok := value.(T)
	if !ok && value != nil {
		return fmt.Errorf("%v is not a %T", value, want)
	}
	return nil
}

func oneOf(choices ...string) schema {
	return func(value any) error {
		choice, _ := value.(string)
		if value != nil && !slices.Contains(choices, choice) {
			return fmt.Errorf("%v is not one of %s", value, strings.Join(choices, ", "))
		}
		return nil
	}
}

func listOf(item schema) schema {
	return func(value any) error {
		items, ok := value.([]any)
		if !ok {
			return fmt.Errorf("%v is not a list", value)
		}
		var problems []error
		for _, each := range items {
			problems = append(problems, item(each))
		}
		return errors.Join(problems...)
	}
}

func record(fields map[string]schema) schema {
	return keyed(func(key string) schema { return fields[key] })
}

func mapOf(field schema) schema {
	return keyed(func(string) schema { return field })
}

// keyed checks an object. schemaOf returns nil for an unknown key.
func keyed(schemaOf func(key string) schema) schema {
	return func(value any) error {
		fields, ok := value.(object)
		if !ok && value != nil {
			return fmt.Errorf("%v is not a mapping", value)
		}
		for key, field := range fields {
			check := schemaOf(key)
			if check == nil {
				return fmt.Errorf("unknown key %q", key)
			}
			if err := check(field); err != nil {
				return fmt.Errorf("%s: %w", key, err)
			}
		}
		return nil
	}
}

// fieldsOf returns the schema of each field of a message, by its JSON name.
func fieldsOf(message protoreflect.MessageDescriptor) map[string]schema {
	fields := map[string]schema{}
	for i := range message.Fields().Len() {
		field := message.Fields().Get(i)
		fields[field.JSONName()] = schemaOfValue(field)
		if field.IsList() {
			fields[field.JSONName()] = listOf(schemaOfValue(field))
		}
	}
	return fields
}

func schemaOfValue(field protoreflect.FieldDescriptor) schema {
	switch {
	case field.IsMap():
		return mapOf(text)
	case field.Kind() == protoreflect.MessageKind:
		return record(fieldsOf(field.Message()))
	case field.Kind() == protoreflect.EnumKind:
		var names []string
		for i := range field.Enum().Values().Len() {
			names = append(names, string(field.Enum().Values().Get(i).Name()))
		}
		return oneOf(names...)
	case field.Kind() == protoreflect.StringKind:
		return text
	case field.Kind() == protoreflect.BoolKind:
		return flag
	default:
		return number
	}
}
