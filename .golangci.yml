version: "2"
run:
  build-tags: [faults]
linters:
  default: standard
  enable: [bodyclose, containedctx, copyloopvar, depguard, errorlint, gocritic, gosec, misspell, nilnil, noctx, nolintlint, revive, unconvert, unparam, usetesting]
  settings:
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    gosec:
      excludes:
        - G103 # Three buffers that are never written again are read as strings; each says so.
        - G115 # Counts and offsets are bounded by the stated limits.
        - G204 # Only fixed programs are run, never through a shell.
        - G304 # Operators name the files to read.
        - G404 # Seeded generators make sample data.
        - G703 # As G304.
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      rules:
        commands:
          files: ["$all", "!**/internal/cli/**"]
          deny:
            - {pkg: github.com/spf13, desc: only the command layer knows cobra and viper}
        cluster:
          files: ["$all", "!**/internal/cluster/**"]
          deny:
            - {pkg: github.com/elastic, desc: only package cluster speaks to the cluster}
        layers:
          files: ["**/internal/**", "!**/internal/cli/**"]
          deny:
            - {pkg: recs/internal/cli, desc: nothing depends on the command layer}
            - {pkg: recs/internal/server, desc: only the command layer starts the server}
        foundations:
          files: ["**/internal/cluster/*.go", "**/internal/files/input/*.go", "!$test"]
          allow: [$gostd, github.com, golang.org, recs/internal/rawjson]
        pure:
          files: ["**/internal/lists/{assortment,basket,catalog,charge,rank,returns,rules,settings}/*.go", "!$test"]
          deny:
            - {pkg: recs/internal/cluster, desc: counting and ranking do no I/O}
            - {pkg: recs/internal/input, desc: counting and ranking do no I/O}
            - {pkg: os, desc: counting and ranking do no I/O}
        product:
          files: ["$all", "!$test", "!**/internal/testkit/**"]
          deny:
            - {pkg: recs/internal/testkit, desc: the stand-in and the test kit are for tests only}
  exclusions:
    presets: [std-error-handling]
    rules:
      # Tests start programs, serve files and hold made-up secrets on purpose.
      - path: (_test\.go|internal/testkit/)
        linters: [gosec]
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [recs]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
