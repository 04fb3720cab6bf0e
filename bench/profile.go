package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"path/filepath"
	"runtime/pprof"
	"syscall"

	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
	"github.com/retry-decider/decider/internal/testbin"
	"github.com/retry-decider/decider/service"
)

// profilePath is where `go build` looks for a profile to optimize by.
const profilePath = "cmd/decider/default.pgo"

// writeProfile takes a CPU profile of the server at full load.
func writeProfile(requests mix, scratch string) {
	addr := testbin.FixedAddr()
	server := start(addr, must(os.Executable()), "-serve-profiled", addr)
	defer server.stop()
	requests = append(mix{withHistoryAndRoutes(), closingALine()}, requests...)
	load := target{"The decider", server, addr + deciderv1.DeciderService_Decide_FullMethodName, overGRPC, requests}
	for range rounds {
		load.cpuPerCall(filepath.Join(scratch, "body"))
	}
	check(server.cmd.Process.Signal(syscall.SIGTERM))
	check(server.cmd.Wait())
	fmt.Println("Wrote", profilePath)
}

// serveProfiled is the decider's server with the profiler on, until SIGTERM.
func serveProfiled(addr string) {
	file := must(os.Create(profilePath))
	defer file.Close()
	check(pprof.StartCPUProfile(file))
	defer pprof.StopCPUProfile()
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	config := service.Config{Listen: addr, HTTPListen: service.Off, MaxConnections: 100}
	check(service.Run(ctx, config, slog.New(slog.DiscardHandler)))
}
