.PHONY: test lint generate

# This folder is part of the main Go module, which the root Makefile tests and lints.
test lint:

generate:
	go run ./cmd/generate ..
