version: "2"
linters:
  enable: [errorlint, forbidigo, revive, unconvert, unparam]
  settings:
    forbidigo:
      forbid:
        - pattern: ^(t|tb|b|f)\.Skip(f|Now)?$
          msg: use testenv.Missing, which fails in CI, or testenv.OnlyIn
  exclusions:
    rules:
      - {path: internal/testenv/, linters: [forbidigo]}
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/dap-numba]
