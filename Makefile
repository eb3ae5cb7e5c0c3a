# Each target installs what it lacks, and says so first.

COMPUTER := bubblewrap xvfb xserver-xephyr xkb-data openbox dbus dbus-x11 dconf-service dconf-gsettings-backend ffmpeg fonts-dejavu-core
# Without python3-gi Dia lacks a menu, and its window is too narrow for its demonstration's clicks.
TESTED := abiword osmo lyx dia python3-gi libreoffice-writer libreoffice-calc libreoffice-impress libreoffice-gtk3 mousepad xterm
TEST_TOOLS := xdotool x11-utils x11-xkb-utils dconf-cli libglib2.0-bin sqlite3 chromium gnupg dpkg-dev apt-utils curl xz-utils gcc libc6-dev python3-venv
BENCH_TOOLS := restic imagemagick

GOLANGCI := .tools/lint/bin/golangci-lint
GOLANGCI_VERSION := 2.12.2
# Cached findings hold absolute paths, and //nolint is read from those paths, so each place of a checkout has its own cache.
GOLANGCI_CACHE := $(CURDIR)/.tools/lint-cache$(CURDIR)
VENV := .venv/installed
MCP_CLIENTS := .tools/mcp-python-2 .tools/mcp-typescript

# With the flags of scripts/build, the program, the tests and the linters share one compilation of the libraries.
export CGO_ENABLED := 0
export GOFLAGS := $(shell go env GOFLAGS) -trimpath
# These packages run many goroutines. The race detector makes a test several times slower, so only they get it.
RACED := ^rea/(capture|computer|internal/(desktop|files)|cmd/rea/internal|export/(audit|runs))

.PHONY: build dist install-test demo compile test test-raced test-others test-needs lint bench harbor trainers soak

build:
	scripts/build bin/rea

dist:
	@scripts/need python3-venv
	scripts/dist $(COMPUTER)

# It downloads and sets up a whole Debian, which takes minutes, so it is no part of `make test`.
install-test:
	@scripts/need $(COMPUTER) abiword mmdebstrap uidmap git
	@$(MAKE) --no-print-directory dist ARCHES=$$(dpkg --print-architecture)
	scripts/install-test

demo: build
	@scripts/need $(COMPUTER) abiword
	bin/rea demo

test-needs:
	@scripts/need $(COMPUTER) $(TESTED) $(TEST_TOOLS)
	@$(MAKE) --no-print-directory $(VENV) $(MCP_CLIENTS)

# This fills Go's cache with what the linters and the tests need.
compile:
	go vet ./...
	CGO_ENABLED=1 go build -race ./...

# The raced tests mostly wait for a screen, and the others compute, so the two overlap.
# e2e runs after them, since its demonstrations wait by the clock and need the machine to themselves.
test: test-needs
	@$(MAKE) --no-print-directory -j2 test-raced test-others
	go test -timeout 30m -parallel 3 ./e2e

test-raced:
	CGO_ENABLED=1 go test -race -p 3 -parallel 3 $$(go list ./... | grep -E '$(RACED)')

test-others:
	go test $$(go list ./... | grep -Ev '$(RACED)|^rea/e2e$$')

lint: $(GOLANGCI) test-needs
	go vet ./...
	GOLANGCI_LINT_CACHE="$(GOLANGCI_CACHE)" $(GOLANGCI) run
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	.venv/bin/mypy

bench: test-needs
	@scripts/need $(BENCH_TOOLS)
	go test ./bench -run '^$$' -bench . -benchtime 1x -timeout 60m

harbor:
	scripts/harbor.sh

trainers:
	@scripts/need $(COMPUTER) abiword xdotool
	scripts/trainers.sh

soak: test-needs
	scripts/soak.sh

$(VENV): requirements-test.txt
	@scripts/venv
	@touch $@

# agentenv holds the tests' environment to mcp 1, while a user's pip installs mcp 2.
.tools/mcp-python-2: | $(VENV)
	@echo "Installing the Python MCP SDK 2 into $@"
	.venv/bin/pip install -q --no-warn-conflicts --target $@ mcp==2.4.1

.tools/mcp-typescript:
	@command -v npm >/dev/null || scripts/need npm
	@echo "Installing the TypeScript MCP SDK into $@"
	npm install --silent --ignore-scripts --prefix $@ @modelcontextprotocol/sdk@1.32.3

# conda-forge's build spares minutes of compiling.
$(GOLANGCI):
	@echo "Installing golangci-lint $(GOLANGCI_VERSION) into .tools"
	{ command -v micromamba >/dev/null && micromamba create -y -q -p "$(CURDIR)/.tools/lint" -c conda-forge golangci-lint=$(GOLANGCI_VERSION); } || \
		GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(GOLANGCI_VERSION)
