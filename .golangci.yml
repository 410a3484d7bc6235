version: "2"
run:
  build-tags: [faults, peers]
linters:
  default: standard
  enable:
    - bodyclose
    - containedctx
    - copyloopvar
    - depguard
    - errorlint
    - forbidigo
    - funlen
    - gocognit
    - gocritic
    - gosec
    - lll
    - misspell
    - nestif
    - nilnil
    - noctx
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
  settings:
    lll:
      line-length: 120
      tab-width: 4
    gocognit:
      min-complexity: 20
    funlen:
      lines: 70
      statements: 50
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^storage\.Shop\.Client$
          msg: features use a repository, and only storage and the doctor speak to the cluster
    gosec:
      excludes:
        - G103 # Three buffers that are never written again are read as strings; each says so.
        - G115 # Counts and offsets are bounded by the stated limits.
        - G204 # Only fixed programs are run, never through a shell.
        - G304 # Operators name the files to read.
        - G404 # Seeded generators make sample data.
        - G703 # As G304.
    misspell:
      # These are the names of columns in other languages.
      ignore-rules: [descripcion, partiel, producto, quantite, transaccion]
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      rules:
        commands:
          files: ["$all", "!**/internal/cli/**"]
          deny:
            - {pkg: github.com/spf13, desc: only the command layer knows cobra and viper}
        client:
          files: ["$all", "!**/internal/cluster/**"]
          deny:
            - {pkg: github.com/elastic, desc: only package cluster speaks to the cluster}
        front-doors:
          files: ["**/internal/**", "!**/internal/cli/**", "!**/internal/server/**"]
          deny:
            - {pkg: recs/internal/cli, desc: nothing depends on a front door}
            - {pkg: recs/internal/server, desc: nothing depends on a front door}
        features:
          files: ["**/internal/{analytics,events,files,lists,privacy}/**", "!$test"]
          deny:
            - {pkg: recs/internal/ops, desc: no feature depends on operations}
        below-analytics:
          files: ["**/internal/{events,files,lists,privacy}/**", "!$test"]
          deny:
            - {pkg: recs/internal/analytics, desc: reports read what the other features store}
        replies:
          files: ["**/internal/{analytics,ops,server,cli}/**", "!$test"]
          deny:
            - {pkg: github.com/tidwall/gjson, desc: replies are decoded in cluster and storage}
        storage:
          files: ["**/internal/storage/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: recs/internal, desc: storage knows only the cluster and the pure models}
          allow:
            - recs/internal/base
            - recs/internal/cluster
            - recs/internal/events/attribution
            - recs/internal/events/event
            - recs/internal/lists/assortment
            - recs/internal/lists/basket
            - recs/internal/lists/catalog
            - recs/internal/lists/kinds # Only for their names: each kind has an index to install.
            - recs/internal/lists/model
            - recs/internal/lists/rank
            - recs/internal/lists/returns
            - recs/internal/lists/rules
            - recs/internal/lists/searched
            - recs/internal/lists/settings
            - recs/internal/privacy/pseudonym
            - recs/internal/storage
        foundations:
          files: ["**/internal/{base,cluster,files/input}/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: recs/, desc: the foundations know nothing of shops}
          allow: [recs/internal/base, recs/internal/files/input/parquet]
        pure:
          files:
            - "**/internal/lists/{assortment,basket,catalog,charge,learn,model,rank,recall,returns,rules,settings}/*.go"
            - "**/internal/lists/{holdout,searched,trend,words}/*.go"
            - "**/internal/events/event/*.go"
            - "**/internal/analytics/lift/*.go"
            - "!$test"
          deny:
            - {pkg: recs/internal/cluster, desc: the models do no I/O}
            - {pkg: recs/internal/storage, desc: the models do no I/O}
            - {pkg: recs/internal/files, desc: the models do no I/O}
            - {pkg: os, desc: the models do no I/O}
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
      - path: (_test\.go|internal/(storage|testkit|ops/doctor)/)
        linters: [forbidigo]
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [recs]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
