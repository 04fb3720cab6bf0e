include ../../tools.mk

# DSH needs a newer Node than the other clients do, and pnpm. Both are in node_modules/.bin.
export PATH := $(CURDIR)/node_modules/.bin:$(PATH)
INSTALLED := node_modules/.package-lock.json

.PHONY: bundle pack client mock-provider test test-minute lint generate

# The bundle holds the client and all it needs, so the tarball installs with no registry.
bundle: $(INSTALLED) client
	rm -rf dist
	esbuild src/index.ts --bundle --splitting --platform=node --format=esm --outdir=dist --log-level=warning

# The tarball for this machine. `make dist` in the root makes one too, beside the other packages.
pack: bundle
	$(MAKE) -C $(ROOT) build
	mkdir -p native && cp -f $(DECIDER) native/
	npm pack --loglevel=error

test: pack mock-provider
	node --test --test-concurrency=1 test/*.test.js

# The token limit at its real length, on the built-in policy, with stock DSH beside it.
# TARBALL names another tarball to test, such as the one in dist/.
test-minute: $(if $(TARBALL),$(INSTALLED),pack) mock-provider
	FULL_LENGTH=1 node --test --test-name-pattern=minute test/headless.test.js

lint: $(INSTALLED) client
	tsc
	eslint .
	prettier --check --log-level warn src test

generate:

client:
	$(MAKE) -C ../typescript build

mock-provider:
	go build -o $(ROOT)/bin/mock-provider ../conformance/cmd/mock-provider

$(INSTALLED): package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund --loglevel=error
	npm rebuild node --loglevel=error
