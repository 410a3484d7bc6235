name: test
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - uses: golangci/golangci-lint-action@v8
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-name: lint
          create-args: --channel conda-forge typescript=5
      - run: tsc --project internal/server/dashboard
        shell: bash -el {0}
  elasticsearch:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        version: [8.19.7, 9.2.1]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - run: npm install --no-save --prefix "$RUNNER_TEMP" axe-core@4.14.1
      - run: make test
        env:
          RECS_TEST_AXE: ${{ runner.temp }}/node_modules/axe-core/axe.min.js
          RECS_TEST_IMAGE: elasticsearch:${{ matrix.version }}
