include ../../tools.mk

.PHONY: test race lint generate bench burst batch

# The package's own tests run with the main module's. sdktest is a module of its
# own, so that an application does not inherit the SDKs.
test:
	go build $(RACE) -o $(ROOT)/bin/go-adapter ./internal/adapter
	go run ../conformance/cmd/run -decider $(DECIDER) -with stallTimeoutMs,wholeStreams -- $(ROOT)/bin/go-adapter
	go test -C sdktest $(RACE) -count=1 . -decider $(DECIDER)

# Apart from `test`, since the SDKs take minutes to compile for the race detector.
race:
	go test -race ./...
	$(MAKE) test RACE=-race

lint: $(GOLANGCI_LINT)
	cd sdktest && $(GOLANGCI_LINT) run

generate:

bench:
	go test -C sdktest -run '^$$' -bench . -benchtime 3s
	go run ./internal/load questions $(DECIDER)

# 5,000 calls fail at once, with another core busy.
burst:
	go run ./internal/load burst $(DECIDER)

# A batch meets a rate limit, through the client and through the SDKs' backoff.
batch:
	go run ./internal/load batch $(DECIDER)
