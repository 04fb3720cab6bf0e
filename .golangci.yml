version: "2"
linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, gocritic, misspell, nolintlint, revive, unconvert, unparam]
  settings:
    depguard:
      rules:
        # The engine is a pure function that any Go program can import.
        engine:
          files: ["**/decide/**", "!**/cmd/**", "!$test"]
          deny:
            - {pkg: github.com/retry-decider/decider/gen, desc: the engine knows no generated types}
            - {pkg: github.com/retry-decider/decider/service, desc: imports run from cmd to service to decide}
            - {pkg: google.golang.org, desc: the engine knows no gRPC}
            - {pkg: github.com/prometheus, desc: the engine keeps no metrics}
            - {pkg: log, desc: the engine does not log}
            - {pkg: os, desc: the engine does no I/O}
        yaml:
          files: ["!**/internal/yamldoc/**"]
          deny:
            - {pkg: gopkg.in/yaml.v3, desc: internal/yamldoc guards against this library's traps}
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/retry-decider/decider]
