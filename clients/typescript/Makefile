include ../../tools.mk

BIN := node_modules/.bin
INSTALLED := node_modules/.package-lock.json

.PHONY: build test lint generate

build: dist/index.js

$(INSTALLED): package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund --loglevel=error

dist/index.js: $(INSTALLED) tsconfig.json $(shell find src -name '*.ts')
	$(BIN)/tsc

test: build
	node --test test/*.test.js

lint: $(INSTALLED)
	$(BIN)/tsc --noEmit
	$(BIN)/eslint .

generate: $(INSTALLED) $(BUF)
	$(BUF) generate
