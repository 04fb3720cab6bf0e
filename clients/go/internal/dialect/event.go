package dialect

import (
	"encoding/json"
	"slices"

	"github.com/tidwall/gjson"
)

// eventKind is what an event means for its stream.
type eventKind int

const (
	openingEvent      eventKind = iota // carries no output
	outputEvent                        // carries output, or is unknown
	finalEvent                         // ends the answer
	errorEvent                         // is an error, which SDKs report themselves
	failedFinishEvent                  // has a failing finish reason, which SDKs take for an answer
)

// doneData ends an OpenAI stream. It is the only event of a known dialect that is not JSON.
const doneData = "[DONE]"

// parse returns an event's fields, and whether its data is well formed. Its name stands for a missing type.
func (e event) parse() (fields object, wellFormed bool) {
	if e.data == doneData {
		return object{"type": {Type: gjson.String, Str: doneData}}, true
	}
	fields = object{}
	wellFormed = json.Valid([]byte(e.data))
	if wellFormed {
		fields = fieldsOf(gjson.Parse(e.data))
	}
	if e.name == "error" || (e.name != "" && fields["type"].Str == "") {
		fields["type"] = gjson.Result{Type: gjson.String, Str: e.name}
	}
	return fields, wellFormed
}

func kindOf(e event, fields object) eventKind {
	holdsError := fields.hasShape(ErrorFieldShapes) && !fields.hasShape(AnswerShapes)
	switch {
	case holdsError || fields.hasShape(ErrorShapes):
		return errorEvent
	case fields.hasShape(FailedFinishShapes):
		return failedFinishEvent
	case fields.hasShape(FinalShapes):
		return finalEvent
	case e.data == "" || fields.hasShape(OpeningShapes):
		return openingEvent
	default:
		return outputEvent
	}
}

// maxChoices bounds what is kept for a stream. It is the most that OpenAI allows.
const maxChoices = 128

// choices says, for the index of each choice that has begun, whether it has finished.
type choices map[int64]bool

// note records an event's choices, and reports whether one of them has a finish reason.
func (c choices) note(fields object, kind eventKind) (anyFinished bool) {
	for _, list := range ChoiceLists {
		if !fields[list].IsArray() {
			continue
		}
		for _, value := range fields[list].Array() {
			choice := fieldsOf(value)
			index := min(max(int64(choice["index"].Num), 0), maxChoices)
			isGiven := func(name string) bool { return isFilled(choice[name]) }
			finished := slices.ContainsFunc(FinishReasonFields, isGiven)
			if finished || kind == outputEvent {
				c[index] = c[index] || finished
			}
			anyFinished = anyFinished || finished
		}
	}
	return anyFinished
}

func (c choices) allFinished() bool {
	for _, finished := range c {
		if !finished {
			return false
		}
	}
	return len(c) > 0
}
