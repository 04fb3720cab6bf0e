include ../../tools.mk

PYTHON ?= python3
# Packages are installed uncompiled, so without this each of the tests' processes would compile the SDKs again.
unexport PYTHONDONTWRITEBYTECODE
BIN := .venv/bin
INSTALLED := .venv/installed
GENERATOR := $(TOOLS)/python-generator
# Its output is the oldest that we support, and has no check that ties it to one protobuf version.
# It has wheels for Python up to 3.12.
GRPCIO_TOOLS := grpcio-tools==1.62.3
CONFORMANCE := cd $(ROOT) && go run ./clients/conformance/cmd/run -decider $(DECIDER)
FRAMEWORKS := tests/frameworks/.venv
# It installs the frameworks' 120 packages in seconds, where pip takes minutes.
UV := uv==0.13.8
BENCH := DECIDER_BIN=$(DECIDER) PYTHONPATH=tests $(BIN)/python
ADAPTER := $(CURDIR)/$(BIN)/python $(CURDIR)/tests/adapter.py

.PHONY: test conformance lint generate test-frameworks burst batch bench mock-provider

$(INSTALLED): pyproject.toml requirements-dev.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-compile --requirement requirements-dev.txt --editable .
	touch $@

mock-provider:
	cd $(ROOT) && go build -o bin/mock-provider ./clients/conformance/cmd/mock-provider

test: $(INSTALLED) mock-provider conformance
	$(BIN)/pytest --quiet

$(FRAMEWORKS)/installed: pyproject.toml tests/frameworks/requirements.txt
	$(PYTHON) -m venv $(FRAMEWORKS)
	$(FRAMEWORKS)/bin/pip install --quiet $(UV)
	$(FRAMEWORKS)/bin/uv pip install --quiet --python $(FRAMEWORKS) -r tests/frameworks/requirements.txt --editable .
	touch $@

# The frameworks' own warnings, such as of clients that they never close, are not ours to fail on.
test-frameworks: $(FRAMEWORKS)/installed mock-provider
	$(FRAMEWORKS)/bin/python -W ignore -m pytest --quiet -W ignore tests/frameworks

conformance: $(INSTALLED)
	$(CONFORMANCE) -- $(ADAPTER) asyncio httpx2
	$(CONFORMANCE) -without cancel -- $(ADAPTER) blocking httpx

lint: $(INSTALLED)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

generate:
	$(PYTHON) -m venv $(GENERATOR)
	$(GENERATOR)/bin/pip install --quiet $(GRPCIO_TOOLS) 'setuptools<80'
	rm -rf src/retry_decider/_gen && mkdir src/retry_decider/_gen
	$(GENERATOR)/bin/python -m grpc_tools.protoc -I $(ROOT)/proto \
		--python_out=src/retry_decider/_gen --pyi_out=src/retry_decider/_gen decider/v1/decider.proto

burst: $(INSTALLED)
	$(BENCH) bench/burst.py

batch: $(INSTALLED)
	$(BENCH) bench/batch.py

bench: $(INSTALLED) mock-provider
	$(BENCH) bench/questions.py
	$(BENCH) bench/overhead.py
