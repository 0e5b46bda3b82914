STAGE ?=
ARGS ?=

# .ci/install fills .tools/bin with whatever the machine lacks, or has too old.
export PATH := $(CURDIR)/.tools/bin:$(PATH)

# The linter's cache holds absolute paths, so one shared between clones reports another clone's files.
export GOLANGCI_LINT_CACHE := $(CURDIR)/.tools/lint-cache

.PHONY: help build run test lint bench soak dist

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z]+:.*## / { printf "  make %-6s %s\n", $$1, $$2 }' Makefile

build: ## Build ./ladder
	CGO_ENABLED=0 go build -o ladder .

run: build ## Serve STAGE (default: the last one run, or v2), installing what it needs; ARGS adds flags
ifneq ($(filter-out v1 v2,$(STAGE)),)
	@.ci/install redis postgres
endif
	./ladder $(if $(STAGE),--stage $(STAGE)) $(ARGS)

test: build ## Run the Go tests with the race detector, then the browser tests
	@.ci/install redis postgres nginx pgbouncer kcat compiler chromium firefox examples fonts node packages
	CGO_ENABLED=1 go test -race -count 1 -timeout 30m ./...
	cd static && LADDER_BINARY="$(CURDIR)/ladder" npm test

lint: ## Lint Go and JavaScript, check types, and cross-compile
	@.ci/install linter node packages
	@# Through env, because the make that macOS ships ignores the PATH above for plain commands.
	env golangci-lint run ./...
	cd static && npm run lint && npm run typecheck
	for target in windows/amd64 darwin/arm64 linux/amd64; do \
		CGO_ENABLED=0 GOOS=$${target%/*} GOARCH=$${target#*/} go build ./... || exit; \
	done

bench: ## Run the Go benchmarks, then time the pages in a browser
	@.ci/install redis postgres chromium firefox fonts node packages
	go test -run '^$$' -bench . -timeout 2h ./...
	cd static && npm run bench

dist: ## Build archives for Linux, macOS and Windows in dist/, with their checksums
	.ci/dist

soak: ## Run the long tests under load
	@.ci/install redis postgres
	go test -tags soak -run Soak -count 1 -timeout 6h ./...
