VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
BUILD = CGO_ENABLED=0 go build -trimpath -ldflags '-s -w -X recs/internal/cli.version=$(VERSION)'
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
BENCH ?= .

.PHONY: build demo test test-faults test-peers fuzz lint bench dist docs

build:
	$(BUILD) -o bin/recs ./cmd/recs

demo: build
	bin/recs demo $(DEMO)

# With neither Docker nor RECS_TEST_URL the tests start the local node. It is stopped again unless it was running.
test: build
	tools/with-node go test -parallel 6 -timeout 20m $(TESTFLAGS) ./...

test-faults: build
	go test -tags faults -run Fault -count 1 -timeout 60m -v ./acceptance

# This needs Java and Maven. The peers are installed in the user's cache, and listen on loopback.
test-peers: build
	tools/with-node go test -tags peers -run Peer -count 1 -parallel 2 -timeout 60m $(TESTFLAGS) ./acceptance

fuzz:
	go test -run '^$$' -fuzz FuzzTable -fuzztime 30s ./internal/files/input
	go test -run '^$$' -fuzz FuzzSplitter -fuzztime 30s -fuzzminimizetime 1x ./internal/files/input
	go test -run '^$$' -fuzz FuzzOpen -fuzztime 30s ./internal/files/orderfile
	go test -run '^$$' -fuzz FuzzRecords -fuzztime 30s ./internal/files/input
	go test -run '^$$' -fuzz FuzzNormalizer -fuzztime 30s ./internal/events/delivery
	go test -run '^$$' -fuzz FuzzTrackers -fuzztime 20s ./internal/events/normalize
	go test -run '^$$' -fuzz FuzzDisguiseRecord -fuzztime 10s ./internal/privacy/pseudonym
	go test -run '^$$' -fuzz FuzzWorkbook -fuzztime 30s -fuzzminimizetime 1x ./internal/files/input
	go test -run '^$$' -fuzz FuzzFile -fuzztime 30s -fuzzminimizetime 1x ./internal/files/input/parquet
	go test -run '^$$' -fuzz FuzzFeed -fuzztime 10s -fuzzminimizetime 1x ./internal/files/input
	go test -run '^$$' -fuzz FuzzCatalogue -fuzztime 10s -fuzzminimizetime 1x ./internal/files/productfile
	go test -run '^$$' -fuzz FuzzCalls -fuzztime 20s -fuzzminimizetime 1x ./internal/events/flume
	go test -run '^$$' -fuzz FuzzRecovery -fuzztime 10s ./internal/events/archive

lint:
	go vet -tags faults,peers ./...
	golangci-lint run
	tsc --project internal/server/dashboard

bin/python:
	micromamba create --yes --quiet --prefix $(CURDIR)/$@ --channel conda-forge python-duckdb opensearch-py

bench: build $(if $(RECS_BENCH_PYTHON),,bin/python)
	RECS_BENCH_PYTHON=$(or $(RECS_BENCH_PYTHON),$(CURDIR)/bin/python/bin/python) tools/with-node go test -run '^$$' -bench '$(BENCH)' -benchtime 1x -timeout 0 ./bench

dist: build
	rm -rf dist && mkdir -p dist/common/completions
	for shell in bash zsh fish; do bin/recs completion $$shell > dist/common/completions/recs.$$shell; done
	cp -R README.md CHANGELOG.md docs deploy dist/common/
	set -e; for platform in $(PLATFORMS); do \
	  export GOOS=$${platform%/*} GOARCH=$${platform#*/}; name=recs-$(VERSION)-$$GOOS-$$GOARCH; \
	  cp -R dist/common dist/$$name; \
	  $(BUILD) -o dist/$$name/recs ./cmd/recs; \
	  tools/licences dist/$$name/licences; \
	  tar -C dist -czf dist/$$name.tar.gz $$name; rm -rf dist/$$name; \
	done
	rm -rf dist/common && cd dist && shasum -a 256 *.tar.gz > SHA256SUMS

docs:
	go test ./internal/cli -run TestCommandReference -update
