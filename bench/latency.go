package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// benchLatency measures latency under ghz at 5,000 calls a second, as the median of several runs.
func benchLatency(requests mix, scratch string) {
	decider, empty := startDecider(), startEmpty()
	defer decider.stop()
	defer empty.stop()
	var list []json.RawMessage
	for _, request := range requests {
		list = append(list, asJSON(request))
	}
	data := filepath.Join(scratch, "requests.json")
	check(os.WriteFile(data, must(json.Marshal(list)), 0o600))

	var p50, p99 [2][]float64
	for range rounds {
		for i, server := range []*process{decider, empty} {
			percentiles := ghz(server.addr, data)
			p50[i], p99[i] = append(p50[i], percentiles[50]), append(p99[i], percentiles[99])
		}
	}
	printHeader("Latency under ghz at 5,000 calls a second", "p50", "p99")
	for i, name := range []string{"Decider", "Empty grpc-go server"} {
		fmt.Printf("| %s | %.0f µs | %.0f µs |\n", name, median(p50[i]), median(p99[i]))
	}
}

// ghz returns the latency in microseconds at each percentile.
func ghz(addr, dataPath string) map[int]float64 {
	const calls = 20_000
	var report struct {
		StatusCodeDistribution map[string]int
		LatencyDistribution    []struct {
			Percentage int
			Latency    time.Duration
		}
	}
	out := generate(*ghzPath, "--insecure", "--format", "json",
		"--proto", "proto/decider/v1/decider.proto", "--call", "decider.v1.DeciderService/Decide",
		"--data-file", dataPath, "--disable-template-functions", "--disable-template-data",
		"--rps", "5000", "--total", fmt.Sprint(calls+1000), "--skipFirst", "1000", addr)
	check(json.Unmarshal(out, &report))
	if report.StatusCodeDistribution["OK"] != calls {
		panic(fmt.Sprint("ghz saw ", report.StatusCodeDistribution))
	}
	percentiles := map[int]float64{}
	for _, point := range report.LatencyDistribution {
		percentiles[point.Percentage] = float64(point.Latency.Microseconds())
	}
	return percentiles
}
