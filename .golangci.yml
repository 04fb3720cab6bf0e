version: "2"
linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, gocritic, lll, misspell, nolintlint, revive, unconvert, unparam]
  settings:
    lll: {line-length: 120, tab-width: 4}
    depguard:
      rules:
        # Imports run one way: cmd, clients, service, decide, internal.
        clients:
          files: ["${config-path}/clients/**"]
          deny:
            - &cmd {pkg: github.com/retry-decider/decider/cmd, desc: nothing imports cmd}
        service:
          files: ["${config-path}/service/**"]
          deny:
            - *cmd
            - &clients {pkg: github.com/retry-decider/decider/clients, desc: only cmd imports clients}
        decide:
          files: ["${config-path}/decide/**"]
          deny:
            - *cmd
            - *clients
            - &service {pkg: github.com/retry-decider/decider/service, desc: only cmd and clients import service}
        internal:
          files: ["${config-path}/internal/**"]
          deny:
            - *cmd
            - *clients
            - *service
            - {pkg: github.com/retry-decider/decider/decide, desc: internal knows nothing of decisions}
        # The engine is a function of its arguments, which any Go program can import.
        engine:
          files: ["${config-path}/decide/**", "!$test"]
          deny:
            - {pkg: github.com/retry-decider/decider/gen, desc: the engine knows no generated types}
            - {pkg: github.com/retry-decider/decider/decide/lint, desc: deciding needs no warnings}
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
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/retry-decider/decider]
