include ../tools.mk

PYTHON ?= python3
# The Python client's environment has the linters.
LINTERS := ../clients/python/.venv/bin

.PHONY: dist test-dist test-installs test-plugin mock-provider lint

# PLATFORM is one such as darwin-arm64, or all. The default is this machine's.
dist:
	$(MAKE) -C ../clients/dsh bundle
	$(PYTHON) dist.py --program-version '$(VERSION)' $(PLATFORM)

# These test the files that `make dist` left in dist/. The plugin's test mostly waits, so they run together.
test-dist:
	$(MAKE) --jobs=2 test-installs test-plugin

# ARGS='-k npm' narrows it.
test-installs: mock-provider
	$(PYTHON) -m unittest discover --start-directory tests --verbose $(ARGS)

test-plugin: mock-provider
	$(MAKE) -C ../clients/dsh test-minute TARBALL='$(wildcard $(ROOT)/dist/dsh-retry-decider-*.tgz)'

mock-provider:
	$(MAKE) -C ../clients/dsh mock-provider

lint:
	$(MAKE) -C ../clients/python .venv/installed
	$(LINTERS)/ruff check
	$(LINTERS)/ruff format --check
	$(LINTERS)/mypy --strict dist.py
