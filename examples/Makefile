include ../tools.mk

.PHONY: test java rust lint

# Builds the Java and Rust examples, and runs them against the mock provider. It needs JDK 17, Maven and Cargo.
test: java rust
	go test -tags examples -count=1 .

java:
	cd java && nice mvn --batch-mode --quiet compile

# The mock provider needs no TLS, which would be most of the build. For the same reason Cargo.lock holds
# idna_adapter at 1.1, which does without ICU.
rust:
	cd rust && nice cargo build --locked --quiet --no-default-features

lint:
	cd rust && cargo fmt --check
