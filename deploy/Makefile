include ../tools.mk

LONG_TEST := go test -tags long -count 1 -v -run

.PHONY: test lint generate soak flood prometheus kubernetes

# promtool cannot be built with `go install`. Debian has it in the package prometheus, which .ci/run fetches.
test:
ifeq ($(shell command -v promtool),)
	@echo 'deploy: SKIPPED the alert tests, since promtool is not installed'
else
	promtool test rules prometheus/alerts_test.yaml
endif

lint: $(GOLANGCI_LINT)
	$(GOLANGCI_LINT) run --build-tags long .

generate:

# The floods, and then a minute of good, malformed and oversized requests on 500 connections. Needs Linux.
soak: flood
	$(LONG_TEST) TestSoak

# Thousands of large requests at once, in about 90 s. Needs Linux and 10,000 file descriptors.
flood:
	$(LONG_TEST) TestFlood

# Every dashboard query and alert, against a decider under load. Needs prometheus.
prometheus:
	$(LONG_TEST) TestPrometheus

# The manifests, against an API server. Needs etcd, kube-apiserver, kubectl and openssl.
kubernetes:
	$(LONG_TEST) TestKubernetes
