include ../../tools.mk

.PHONY: test race lint generate bench memory agents

PORTKEY := $(TOOLS)/portkey@1.15.2
LITELLM := $(TOOLS)/litellm@1.108.36
AGENT_PACKAGES := @openai/codex@0.177.4 opencode-ai@1.19.5 @google/gemini-cli@0.72.0
AGENTS := $(TOOLS)/agents-$(firstword $(shell echo $(AGENT_PACKAGES) | cksum))
NPM_INSTALL := npm install --ignore-scripts --no-audit --no-fund --prefix

# Runs a command where there is no network but loopback, so that other people's programs can call nobody.
ISOLATED := unshare --map-root-user --net sh -c 'ip link set lo up && exec "$$@"' --

# The package's own tests run with the main module's, which also lints it.
test:
	go build $(RACE) -o $(ROOT)/bin/proxy-adapter ./internal/adapter
	go run ../conformance/cmd/run -decider $(DECIDER) -with stallTimeoutMs,wholeStreams \
	  -without hooks,retry,decide,oneShot,options,ownKeyFailover -- $(ROOT)/bin/proxy-adapter

race:
	$(MAKE) test RACE=-race

lint generate:

# The targets below need Linux.
bench: $(PORTKEY)/installed $(LITELLM)/installed
	go build -o $(ROOT)/bin/proxy-bench ./internal/bench
	$(ISOLATED) $(ROOT)/bin/proxy-bench -decider $(DECIDER) -litellm $(LITELLM)/bin/litellm \
	  -portkey $(PORTKEY)/node_modules/@portkey-ai/gateway/build/start-server.js

memory:
	go run ./internal/bench -decider $(DECIDER) -memory-only

agents: $(AGENTS)/installed
	go build -o $(ROOT)/bin/proxy-agents ./internal/agents
	$(ISOLATED) $(ROOT)/bin/proxy-agents -decider $(DECIDER) -modules $(AGENTS)/node_modules $(ARGS)

$(PORTKEY)/installed:
	$(NPM_INSTALL) $(@D) @portkey-ai/gateway@$(lastword $(subst @, ,$(@D)))
	touch $@

$(LITELLM)/installed:
	python3 -m venv $(@D)
	$(@D)/bin/pip install --quiet 'litellm[proxy]==$(lastword $(subst @, ,$(@D)))'
	touch $@

$(AGENTS)/installed:
	$(NPM_INSTALL) $(@D) $(AGENT_PACKAGES)
	touch $@
