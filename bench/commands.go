package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// benchCommands times the binary's commands, start-up included, on small and large inputs.
func benchCommands(requests mix, scratch string) {
	var lines []byte
	for _, request := range requests {
		lines = append(append(lines, asJSON(request)...), '\n')
	}
	large := filepath.Join(scratch, "large.yaml")
	check(os.WriteFile(large, policyOf(999, func(i int) string { return fmt.Sprintf("{providers: [p%d], statusCodes: [5xx]}", i) }, "{statusCodes: [404]}"), 0o600))
	copies := 200_000 / len(requests)
	for _, run := range []struct {
		name  string
		input []byte
		args  []string
	}{
		{"decide, one line", asJSON(requests[0]), []string{"decide"}},
		{fmt.Sprintf("decide, %d lines", copies*len(requests)), bytes.Repeat(lines, copies), []string{"decide"}},
		{"check, a small policy", nil, []string{"check", "examples/layers.yaml"}},
		{"check, 1,000 groups", nil, []string{"check", large}},
		{"simulate, built-in scenarios", nil, []string{"simulate"}},
		{"simulate, 10,000 agents, one run", nil, []string{"simulate", "--agents", "10000", "--runs", "1", "--shared-client"}},
	} {
		var took []float64
		for range rounds {
			cmd := exec.Command(*deciderPath, run.args...)
			cmd.Stdin, cmd.Stderr = bytes.NewReader(run.input), os.Stderr
			began := time.Now()
			check(cmd.Run())
			took = append(took, float64(time.Since(began).Microseconds())/1000)
		}
		fmt.Printf("%-36s %9.1f ms\n", run.name, median(took))
	}
}
