include ../../tools.mk

BIN := node_modules/.bin
INSTALLED := node_modules/.package-lock.json
FRAMEWORKS := test/frameworks/$(INSTALLED)

.PHONY: build mock-provider test test-package test-frameworks burst batch bench lint generate

build: dist/cjs/package.json

$(INSTALLED): package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund --loglevel=error

dist/cjs/package.json: $(INSTALLED) build.js tsconfig.json $(shell find src -type f)
	node build.js

$(DECIDER):
	$(MAKE) -C $(ROOT) build

mock-provider:
	go build -o $(ROOT)/bin/mock-provider ../conformance/cmd/mock-provider

# The tests mostly wait, so more files run at once than there are cores.
test: build $(DECIDER) mock-provider
	node --test --test-concurrency=4 test/*.test.js
	go run ../conformance/cmd/run -decider $(DECIDER) -- node test/adapter.js

# Installs the packed tarball in an empty project outside the checkout, and uses it from ESM, CommonJS and Jest.
test-package: build $(DECIDER) mock-provider
	node test/consumer/check.js

# Runs the recipes for LangChain, LangGraph, Google's SDK and the Vercel AI SDK with the real packages.
test-frameworks: build $(DECIDER) mock-provider $(FRAMEWORKS)
	DO_NOT_TRACK=1 LANGSMITH_TRACING=false node --test test/frameworks/*.test.js

$(FRAMEWORKS): test/frameworks/package-lock.json
	cd test/frameworks && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error

# 5,000 calls fail at once while another process keeps a core busy.
burst: build $(DECIDER)
	node bench/burst.js $(ARGS)

# A batch against a rate limit, through the bare SDK and through the line.
batch: build $(DECIDER)
	node bench/batch.js $(ARGS)

# Questions a second, the private decider's first answer, and the overhead on a successful call.
bench: build $(DECIDER) mock-provider
	node bench/questions.js
	node bench/overhead.js $(ARGS)

lint: $(INSTALLED)
	$(BIN)/tsc --noEmit
	$(BIN)/eslint .
	$(BIN)/prettier --check --log-level warn src test bench build.js

generate: $(INSTALLED) $(BUF)
	$(BUF) generate
