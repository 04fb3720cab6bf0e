//go:build race

package testbin

// Race says that the tests run under the race detector, and so does the binary that they start.
const Race = true
