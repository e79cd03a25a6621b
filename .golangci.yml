version: "2"
linters:
  enable: [depguard, errorlint, forbidigo, revive, unconvert, unparam]
  settings:
    forbidigo:
      forbid:
        - pattern: ^(t|tb|b|f)\.Skip(f|Now)?$
          msg: use testenv.Missing, which fails in CI, or testenv.OnlyIn
    # Imports point one way: see docs/architecture.md. A test may use any layer.
    depguard:
      rules:
        # The protocol reaches the program only through the session.
        adapter:
          files:
            - "${base-path}/adapter/**"
            - "!$test"
          deny:
            - pkg: github.com/dap-numba/dap-numba/internal/cli
            - pkg: github.com/dap-numba/dap-numba/internal/engine
            - pkg: github.com/dap-numba/dap-numba/internal/debugpy
            - pkg: github.com/dap-numba/dap-numba/internal/runtime
            - pkg: github.com/dap-numba/dap-numba/internal/backend
            - pkg: github.com/dap-numba/dap-numba/internal/symbols
            - pkg: github.com/dap-numba/dap-numba/internal/expr
        # Only the commands and the notebook kernel use the adapter.
        below-adapter:
          files:
            - "${base-path}/internal/**"
            - "!${base-path}/internal/cli/**"
            - "!${base-path}/internal/jupyter/**"
            - "!$test"
          deny:
            - pkg: github.com/dap-numba/dap-numba/adapter
            - pkg: github.com/dap-numba/dap-numba/internal/cli
        # The core knows nothing of the protocol.
        core:
          files:
            - "${base-path}/internal/session/**"
            - "${base-path}/internal/debugger/**"
            - "${base-path}/internal/engine/**"
            - "${base-path}/internal/runtime/**"
            - "!$test"
          deny:
            - pkg: github.com/google/go-dap
            - pkg: github.com/dap-numba/dap-numba/internal/dapio
        # A runtime sees only the engine's own package.
        runtimes:
          files:
            - "${base-path}/internal/runtime/**"
            - "!$test"
          deny:
            - pkg: github.com/dap-numba/dap-numba/internal/session
            - pkg: github.com/dap-numba/dap-numba/internal/debugpy
            - pkg: github.com/dap-numba/dap-numba/internal/engine/
        # The engine knows no runtime, language or layout.
        engine:
          files:
            - "${base-path}/internal/engine/**"
            - "!$test"
          deny:
            - pkg: github.com/dap-numba/dap-numba/internal/session
            - pkg: github.com/dap-numba/dap-numba/internal/debugpy
            - pkg: github.com/dap-numba/dap-numba/internal/runtime
            - pkg: github.com/dap-numba/dap-numba/internal/expr/
            - pkg: github.com/dap-numba/dap-numba/types/
        # The two debuggers meet only in the session.
        debugpy:
          files:
            - "${base-path}/internal/debugpy/**"
            - "!$test"
          deny:
            - pkg: github.com/dap-numba/dap-numba/internal/session
            - pkg: github.com/dap-numba/dap-numba/internal/engine
            - pkg: github.com/dap-numba/dap-numba/internal/runtime
        # The interface knows none of its implementations.
        debugger:
          files:
            - "${base-path}/internal/debugger/**"
            - "!$test"
          deny:
            - pkg: github.com/dap-numba/dap-numba/internal/session
            - pkg: github.com/dap-numba/dap-numba/internal/engine
            - pkg: github.com/dap-numba/dap-numba/internal/debugpy
            - pkg: github.com/dap-numba/dap-numba/internal/runtime
        # These serve the debuggers.
        services:
          files:
            - "${base-path}/internal/expr/**"
            - "${base-path}/internal/symbols/**"
            - "${base-path}/internal/launch/**"
            - "${base-path}/internal/source/**"
            - "${base-path}/internal/hdf5/**"
            - "${base-path}/internal/backend/**"
            - "!$test"
          deny:
            - pkg: github.com/dap-numba/dap-numba/internal/session
            - pkg: github.com/dap-numba/dap-numba/internal/engine
            - pkg: github.com/dap-numba/dap-numba/internal/debugpy
            - pkg: github.com/dap-numba/dap-numba/internal/runtime
            - pkg: github.com/dap-numba/dap-numba/internal/debugger
        # Process control knows nothing of symbols or source lines.
        backend:
          files:
            - "${base-path}/internal/backend/**"
            - "!$test"
          deny:
            - pkg: github.com/dap-numba/dap-numba/internal/expr
            - pkg: github.com/dap-numba/dap-numba/internal/symbols
            - pkg: github.com/dap-numba/dap-numba/internal/launch
            - pkg: github.com/dap-numba/dap-numba/internal/source
            - pkg: github.com/dap-numba/dap-numba/internal/hdf5
        # Values are pure.
        values:
          files:
            - "${base-path}/types/**"
            - "${base-path}/vectors/**"
            - "!${base-path}/types/typestest/**"
            - "!$test"
          deny:
            - pkg: github.com/dap-numba/dap-numba/adapter
            - pkg: github.com/dap-numba/dap-numba/internal
  exclusions:
    rules:
      - {path: internal/testenv/, linters: [forbidigo]}
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/dap-numba]
