# `make generate` puts the pinned plugins on PATH.
version: v2
clean: true
plugins:
  - local: protoc-gen-go
    out: gen
    opt: paths=source_relative
  - local: protoc-gen-go-grpc
    out: gen
    opt: paths=source_relative
  - local: protoc-gen-go-vtproto
    out: gen
    opt: [paths=source_relative, features=marshal+unmarshal_unsafe+size]
