include ../../tools.mk

BIN := node_modules/.bin
INSTALLED := node_modules/.package-lock.json

.PHONY: build mock-provider test test-package bench lint generate

build: dist/cjs/package.json

$(INSTALLED): package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund --loglevel=error

dist/cjs/package.json: $(INSTALLED) build.js tsconfig.json $(shell find src -type f)
	node build.js

$(DECIDER):
	$(MAKE) -C $(ROOT) build

mock-provider:
	go build -o $(ROOT)/bin/mock-provider ../conformance/cmd/mock-provider

test: build $(DECIDER) mock-provider
	node --test test/*.test.js
	go run ../conformance/cmd/run -decider $(DECIDER) -- node test/adapter.js

# Installs the packed tarball in an empty project outside the checkout.
test-package: build $(DECIDER) mock-provider
	node test/consumer/check.js

# The overhead on a successful call. ARGS='SECONDS_PER_ROW ROW_REGEXP' narrows it.
bench: build mock-provider
	node bench/overhead.js $(ARGS)

lint: $(INSTALLED)
	$(BIN)/tsc --noEmit
	$(BIN)/eslint .
	$(BIN)/prettier --check --log-level warn src test bench

generate: $(INSTALLED) $(BUF)
	$(BUF) generate
