include tools.mk

# Each of these folders has a Makefile with `test`, `lint` and `generate`.
PARTS := $(patsubst %/Makefile,%,$(wildcard clients/*/Makefile deploy/Makefile))
CLIENTS := clients/go clients/python clients/typescript
# The packages that share state between goroutines. The tests of service/ start a server with the detector in it too.
CONCURRENT := ./service/... ./clients/go/... ./clients/proxy/... ./cmd/...
VERSION := $(shell git describe --tags --always --dirty 2>/dev/null)
BUILD_FLAGS := -trimpath -ldflags '-X main.version=$(VERSION)'
GENERATORS := $(PROTOC_GEN_GO) $(PROTOC_GEN_GRPC) $(PROTOC_GEN_VT)

.PHONY: help build install run test test-go test-race test-frameworks test-examples lint breaking generate
.PHONY: burst batch bench bench-server bench-proxy bench-clients load dist dist-all test-dist

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## /{printf "  %-16s %s\n", $$1, $$2}' Makefile

build: ## Build bin/decider
	CGO_ENABLED=0 go build $(BUILD_FLAGS) -o bin/decider ./cmd/decider

install: ## Install decider into GOBIN (by default ~/go/bin)
	CGO_ENABLED=0 go install $(BUILD_FLAGS) ./cmd/decider

run: build ## Serve the built-in policy; pass flags with ARGS='--policy FILE'
	bin/decider serve $(ARGS)

test: build test-go ## Run every test; needs Go, Python 3 and Node
	@for part in $(PARTS); do $(MAKE) -C $$part test; done

test-go: ## Run the tests of the main Go module alone
	go test -pgo=off ./...

test-race: ## Run the Go tests under the race detector; needs a C compiler
	go test -pgo=off -race $(CONCURRENT)

test-frameworks: build ## Run the recipe for each agent framework with its real package
	$(MAKE) -C clients/python test-frameworks
	$(MAKE) -C clients/typescript test-frameworks

test-examples: build ## Build and run the Java and Rust examples; needs JDK 17, Maven and Cargo
	$(MAKE) -C examples test

lint: $(BUF) $(GOLANGCI_LINT) ## Run the linters and type checkers
	$(BUF) lint
	$(BUF) format --diff --exit-code
	$(GOLANGCI_LINT) run --build-tags examples
	@for part in $(PARTS); do $(MAKE) -C $$part lint; done
	$(MAKE) -C packaging lint

breaking: $(BUF) ## Check that the API has only grown since SINCE (default: before its latest change)
	$(BUF) breaking --against '.git#ref=$(or $(SINCE),$(shell git log -2 --format=%H -- proto | tail -n 1))'

generate: $(BUF) $(GENERATORS) ## Regenerate code from proto/
	PATH="$(subst / ,/:,$(dir $(GENERATORS))):$$PATH" $(BUF) generate
	$(BUF) build --as-file-descriptor-set --exclude-imports --output service/decider.binpb
	@for part in $(PARTS); do $(MAKE) -C $$part generate; done

burst: build ## Fail thousands of calls at once in each client, with a core kept busy
	@for client in $(CLIENTS); do $(MAKE) -C $$client burst; done

batch: build ## Run a batch against a rate limit in each client, beside the SDKs' own backoff
	@for client in $(CLIENTS); do $(MAKE) -C $$client batch; done

bench: bench-server bench-proxy bench-clients ## Run the three benchmarks below; needs Linux

bench-server: build $(OPA) $(GHZ) ## Measure beside an empty gRPC server and OPA; needs h2load
	go run ./bench -opa $(OPA) -ghz $(GHZ) $(ARGS)

bench-proxy: build ## Measure the proxy beside a bare one and two LLM gateways
	$(MAKE) -C clients/proxy bench

bench-clients: build ## Measure each client's questions a second, and what it adds to a success
	@for client in $(CLIENTS); do $(MAKE) -C $$client bench; done

load: $(GHZ) ## Send 100,000 calls to the decider of `make run`, and print their latency
	$(GHZ) --insecure --call decider.v1.DeciderService/Decide --total 100000 $(ARGS) \
	  --data '{"status": 429, "attempt": 1, "retry_after": "8.515", "body": "inference tpm exhausted"}' 127.0.0.1:7429

dist: ## Build this platform's archive, wheel and npm tarballs into dist/
	$(MAKE) -C packaging dist VERSION='$(VERSION)'

dist-all: ## Build them for Linux, macOS and Windows, on x86-64 and Arm
	$(MAKE) -C packaging dist VERSION='$(VERSION)' PLATFORM=all

test-dist: dist ## Run every install command outside the checkout, and a real minute's limit in DeepSeek Harness
	$(MAKE) -C packaging test-dist
