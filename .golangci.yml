version: "2"
linters:
  enable: [errorlint, revive, unconvert, unparam]
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/dap-numba]
