# Each target gets what it needs through scripts/setup.

BINARY := bin/dap-numba
SEED ?= 1000
# Sets the interpreters that the tests use.
STACKS = scripts/setup old && (scripts/setup jupyter >/dev/null || true) && DAP_NUMBA_NEW_PYTHON=$$(scripts/setup new) && export DAP_NUMBA_NEW_PYTHON
# Put Node.js, and the editors and the Lua linters, on PATH.
NODE = node=$$(scripts/setup node) && export PATH="$$node:$$PATH"
EDITORS = $(NODE) && editors=$$(scripts/setup editors) && export PATH="$$editors:$$PATH"

.PHONY: build dist demo quick test test-all test-races test-editors test-vscode test-intel matrix kernel-libraries lint lint-editors bench differential numba-suite numba-findings soak fuzz clean

build:
	CGO_ENABLED=0 go build -o $(BINARY) ./cmd/dap-numba

dist: build
	$(NODE) && scripts/dist

demo: build
	python=$$(scripts/setup demo) && $(BINARY) run --python "$$python" \
		-b examples/heat.py:15 -p 'grid[0, j]' --items 3 --max-stops 1 examples/heat.py

# The core, on fake processes and debuggers. It needs only Go.
quick:
	go test -timeout 1m ./adapter ./internal ./internal/backend/fake ./internal/dapio ./internal/debugger/... \
		./internal/debugpy ./internal/engine/... ./internal/panics ./internal/session/...

# The end-to-end tests drive a separate binary, so the race detector would only slow them.
test:
	$(STACKS) && go test -race $$(go list ./... | grep -v /e2e) && go test -count=1 -timeout 20m ./e2e
	$(MAKE) test-races

# `make test` gives the old stack and nvim-dap a sample of the end-to-end tests. This gives them all.
test-all:
	$(STACKS) && go test -count=1 -timeout 1h ./e2e -all

# Some of the scenarios again, with that binary built for the race detector.
test-races:
	$(STACKS) && go test -count=1 -timeout 10m -run TestRaces ./e2e -races

# What `make dist` writes, and the real editors. Neovim's test needs a checkout of nvim-dap in NVIM_DAP_DIR.
test-editors: test-vscode
	$(STACKS) && $(EDITORS) && go test -count=1 -v -run 'TestInstalled|TestNeovim' ./e2e -editors

# It runs JupyterLab too, and leaves screenshots in vscode-ext/screenshots.
test-vscode: dist
	$(STACKS) && scripts/setup browser && $(EDITORS) && extension=$$(scripts/setup python-extension) && \
		cd vscode-ext && PYTHON_EXTENSION=$$extension npm test

# The kernel tests on Intel's runtime, the only one that compiles vectors of half.
test-intel:
	$(STACKS) && vendors=$$(scripts/setup intel) && OCL_ICD_VENDORS=$$vendors go test -count=1 -run TestIntel ./e2e -intel

# The kernel scenarios on PoCL 3.1, 5.0, 6.0 and 7.1, and the main ones on Python 3.9 to 3.14t.
# ONLY picks some, as in ONLY=5.0/barriers or ONLY=python-3.9/stepping.
matrix:
	$(STACKS) && scripts/setup matrix && scripts/setup pythons && \
		go test -count=1 -timeout 1h -run 'Test(Matrix|Pythons)/$(ONLY)' ./e2e -matrix

# Real programs on those versions, against their plain runs. ONLY picks some, as in ONLY=6.0/sgemm.
kernel-libraries:
	$(STACKS) && scripts/setup matrix && go test -count=1 -v -timeout 3h -run 'TestKernelLibraries/$(ONLY)' ./e2e -libraries

lint: lint-editors
	tools=$$(scripts/setup lint) && "$$tools/golangci-lint" run && \
		"$$tools/ruff" check && "$$tools/ruff" format --check && "$$tools/mypy"
	GOOS=darwin go vet ./cmd/...
	scripts/setup old && cppcheck --quiet --error-exitcode=1 --enable=warning,performance,portability internal/runtime/opencl/helpers/source \
		internal/runtime/numba/shadow/source
	scripts/api check

lint-editors:
	$(EDITORS) && selene --quiet lua e2e/testdata/neovim && stylua --check lua e2e/testdata/neovim && cd vscode-ext && npm run --silent lint

bench:
	$(STACKS) && peers=$$(scripts/setup peers) && \
		DAP_NUMBA_PEERS=$$peers go test -run '^$$' -bench . -benchtime 1x -timeout 1h ./e2e

# More generated programs, expressions and conditions than `make test` has time for.
differential:
	$(STACKS) && go test -count=1 -v -timeout 2h -run 'TestDifferential|TestSwitching|TestKernelExpressions|TestPlantedFaults|TestKernelChecks' ./e2e -all \
		-patience 30m -generated 60 -switches 3000 -expressions 50 -planted 150 -seed $(SEED) && \
		go test -count=1 -v -timeout 2h -run TestAgainstNumPy ./internal/expr/python -rounds 5000 -seed $(SEED) && \
		go test -count=1 -v -timeout 2h -run TestNoStopIsEverSkipped ./internal/expr/condition -conditions 20000 -seed $(SEED)

# Numba's own tests as user code. PYTHON picks the stack, and MODULES some of the tests.
numba-suite: build
	python=$(or $(PYTHON),$$(scripts/setup new)) && "$$python" e2e/numba_suite/compare.py $(BINARY) $(MODULES)

# Numba's tests of parallel loops and arrays under `check`, which must find only their known faults.
numba-findings: build
	python=$(or $(PYTHON),$$(scripts/setup new)) && "$$python" e2e/numba_suite/findings.py $(BINARY) $(MODULES)

soak:
	$(STACKS) && go test -count=1 -v -timeout 2h -run TestSoak ./e2e -soak
	go test -count=50 -timeout 2h ./internal/backend/delve

# TIME is for each fuzzer.
fuzz:
	$(STACKS) && scripts/fuzz $(or $(TIME),5m)

clean:
	rm -rf bin dist .editors .env .intel .jupyter .matrix .peers .python-extension .tools vscode-ext/node_modules vscode-ext/out
