package main

import (
	"bufio"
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
		lines = fmt.Appendf(lines, "%s\n", asJSON(request))
	}
	large := filepath.Join(scratch, "large.yaml")
	match := func(i int) string { return fmt.Sprintf("{providers: [p%d], statusCodes: [5xx]}", i) }
	check(os.WriteFile(large, policyOf(999, match, "{statusCodes: [404]}"), 0o600))
	copies := 200_000 / len(requests)

	printHeader("Command, start-up included", "Time")
	for _, run := range []struct {
		name    string
		measure func() float64
	}{
		{"`decide`, until its first answer", func() float64 { return timeFirstAnswer(asJSON(requests[0])) }},
		{"`decide`, 200,000 lines", timeCommand(bytes.Repeat(lines, copies), "decide")},
		{"`check`, a small policy", timeCommand(nil, "check", "examples/layers.yaml")},
		{"`check`, 1,000 groups", timeCommand(nil, "check", large)},
		{"`simulate`, the built-in scenarios", timeCommand(nil, "simulate")},
		{
			"`simulate`, each with 10,000 agents, one run",
			timeCommand(nil, "simulate", "--agents", "10000", "--runs", "1", "--shared-client"),
		},
	} {
		fmt.Printf("| %s | %.0f ms |\n", run.name, inTurns(run.measure)[0])
	}
}

// timeCommand returns a measure of the milliseconds of a whole run.
func timeCommand(input []byte, args ...string) func() float64 {
	return func() float64 {
		cmd := exec.Command(*deciderPath, args...)
		cmd.Stdin, cmd.Stderr = bytes.NewReader(input), os.Stderr
		began := time.Now()
		check(cmd.Run())
		return millisSince(began)
	}
}

// timeFirstAnswer returns the milliseconds for which a client waits on a new private decider.
func timeFirstAnswer(request []byte) float64 {
	cmd := exec.Command(*deciderPath, "decide")
	questions, answers := must(cmd.StdinPipe()), must(cmd.StdoutPipe())
	began := time.Now()
	check(cmd.Start())
	must(fmt.Fprintf(questions, "%s\n", request))
	must(bufio.NewReader(answers).ReadString('\n'))
	took := millisSince(began)
	check(questions.Close())
	check(cmd.Wait())
	return took
}

func millisSince(began time.Time) float64 { return float64(time.Since(began).Microseconds()) / 1000 }
