package main

import (
	"fmt"
	"slices"
	"strings"
)

// rounds is how many times each figure is measured. The median is shown.
const rounds = 5

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// inTurns returns the median of each measure. They take turns, so that a change in the
// machine's speed falls on all of them.
func inTurns(measures ...func() float64) []float64 {
	results := make([][]float64, len(measures))
	for range rounds {
		for i, measure := range measures {
			results[i] = append(results[i], measure())
		}
	}
	var medians []float64
	for _, values := range results {
		medians = append(medians, median(values))
	}
	return medians
}

// printHeader starts a Markdown table, as docs/performance.md has it.
func printHeader(columns ...string) {
	fmt.Printf("\n| %s |\n|%s\n", strings.Join(columns, " | "), strings.Repeat("---|", len(columns)))
}
