package decisionlog

import (
	"errors"
	"fmt"

	"github.com/segmentio/encoding/json" // six times as fast as the standard decoder

	"github.com/retry-decider/decider/internal/safejson"
)

// Errors of [Parse].
var (
	ErrNotRecord = errors.New("not a decision log record")
	ErrNewer     = errors.New("the record is from a later release of decider; read it with that release")
)

// Line returns the record as a line of a log, with its newline. It is safe to print.
func (r *Record) Line() []byte {
	text, _ := safejson.Marshal(r) // a Record holds nothing that JSON lacks
	return append(text, '\n')
}

// Parse reads one line of a log.
func Parse(line []byte) (*Record, error) {
	r := &Record{}
	err := json.Unmarshal(line, r)
	switch {
	case r.Version > Version:
		return nil, ErrNewer
	case err != nil:
		return nil, fmt.Errorf("%w: %w", ErrNotRecord, err)
	case r.Version != Version:
		return nil, ErrNotRecord
	case r.Kind == KindDecision && r.Decision.Action != "":
		return r, nil
	case r.Kind == KindReport && r.Report != nil:
		return r, nil
	}
	return nil, ErrNotRecord
}
