# Pinned Go tools, each built on first use into .tools/, so that none is in go.mod.
# A Makefile includes this file and lists a tool, such as $(BUF), as a prerequisite.
ROOT := $(abspath $(dir $(lastword $(MAKEFILE_LIST))))
TOOLS := $(ROOT)/.tools
DECIDER := $(ROOT)/bin/decider

SHELL := bash
.SHELLFLAGS := -eu -o pipefail -c
MAKEFLAGS += --no-print-directory

# $(call tool,VARIABLE,package,version). The version is in the path, so a new pin rebuilds.
define tool
$(1) := $(TOOLS)/$(notdir $(2))@$(3)/$(notdir $(2))
$$($(1)):
	GOBIN=$$(@D) go install $(2)@$(3)
endef

$(eval $(call tool,BUF,github.com/bufbuild/buf/cmd/buf,v1.75.0))
$(eval $(call tool,PROTOC_GEN_GO,google.golang.org/protobuf/cmd/protoc-gen-go,v1.36.12))
$(eval $(call tool,PROTOC_GEN_GRPC,google.golang.org/grpc/cmd/protoc-gen-go-grpc,v1.6.2))
$(eval $(call tool,PROTOC_GEN_VT,github.com/planetscale/vtprotobuf/cmd/protoc-gen-go-vtproto,v0.6.0))
$(eval $(call tool,GOLANGCI_LINT,github.com/golangci/golangci-lint/v2/cmd/golangci-lint,v2.15.0))
$(eval $(call tool,GHZ,github.com/bojand/ghz/cmd/ghz,v0.121.0))
$(eval $(call tool,OPA,github.com/open-policy-agent/opa,v1.22.4))

# The tools' rules come first, but are not what a bare `make` means.
.DEFAULT_GOAL :=
