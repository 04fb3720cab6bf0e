// Package cli holds what the commands have in common: their exit statuses, the
// --json flag, and the flags and arguments that name files.
package cli

import (
	"errors"
	"fmt"
)

// ErrFindings ends a command that ran and has printed what it found wrong. The exit status is 1.
var ErrFindings = errors.New("findings were reported")

// UsageError is a mistake in the command line. The exit status is 2.
type UsageError struct{ error }

// Usage marks err as a mistake in the command line.
func Usage(err error) error { return UsageError{err} }

// Usagef formats a [UsageError].
func Usagef(format string, args ...any) error { return Usage(fmt.Errorf(format, args...)) }
