version: "2"

run:
  build-tags: [soak]
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - gocritic
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars

  settings:
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]

    misspell:
      locale: UK
      # Comments only: strings hold protocol words such as "Authorization" and "color".
      mode: restricted

    nolintlint:
      require-explanation: true
      require-specific: true

    staticcheck:
      # QF1008 would shorten game.Calendar.SpanAt to game.SpanAt, which hides whose method it is.
      checks: [all, -ST1000, -ST1003, -ST1016, -ST1020, -ST1021, -ST1022, -QF1008]

    # Imports point inwards, and each library stays behind the one package that adapts it.
    depguard:
      rules:
        pure:
          files: ["**/backend/*.go", "**/backend/calendar/*.go", "**/backend/ranking/*.go", "!$test"]
          list-mode: lax
          allow: [ladder/backend$, ladder/backend/calendar]
          deny:
            - { pkg: ladder, desc: the core types and the rules depend on nothing else }
            - { pkg: net, desc: the core types and the rules do no I/O }
            - { pkg: os, desc: the core types and the rules do no I/O }
        services:
          files: ["**/backend/**", "!**/backend/store/**", "!**/backend/cli/**", "!**/backend/backendtest/**", "!$test"]
          deny:
            - { pkg: ladder/backend/store, desc: "a service states what it needs as an interface, and stages picks the store" }
            - { pkg: ladder/backend/httpapi, desc: nothing depends on the HTTP layer }
            - { pkg: ladder/stages, desc: only the commands start a stage }
        echo:
          files: ["!**/backend/httpapi/**", "!**/backend/backendtest/**", "!**/e2e/**", "!$test"]
          deny:
            - { pkg: github.com/labstack/echo, desc: it belongs in backend/httpapi }
        redis:
          files: ["!**/backend/store/redis/**", "!**/backend/backendtest/**", "!**/e2e/**", "!$test"]
          deny:
            - { pkg: github.com/redis/go-redis, desc: "it belongs in backend/store/redis" }
        postgres:
          files: ["!**/backend/store/postgres/**", "!**/backend/backendtest/**", "!**/e2e/**", "!$test"]
          deny:
            - { pkg: github.com/jackc/pgx, desc: it belongs in backend/store/postgres }
            - { pkg: github.com/pressly/goose, desc: it belongs in backend/store/postgres }
        kafka:
          files: ["!**/backend/store/kafka/**", "!**/backend/backendtest/**", "!**/e2e/**", "!$test"]
          deny:
            - { pkg: github.com/segmentio/kafka-go, desc: it belongs in backend/store/kafka }
        kfake:
          files: ["!**/backend/store/local/**", "!**/backend/backendtest/**", "!**/e2e/**", "!$test"]
          deny:
            - { pkg: github.com/twmb/franz-go, desc: it belongs in backend/store/local }
        koanf:
          files: ["!**/configs/**", "!**/backend/backendtest/**", "!**/e2e/**", "!$test"]
          deny:
            - { pkg: github.com/knadh/koanf, desc: it belongs in configs }
        excelize:
          files: ["!**/backend/sheets/**", "!**/backend/backendtest/**", "!**/e2e/**", "!$test"]
          deny:
            - { pkg: github.com/xuri/excelize, desc: it belongs in backend/sheets }
        bbolt:
          files: ["!**/backend/store/journal/**", "!**/backend/backendtest/**", "!**/e2e/**", "!$test"]
          deny:
            - { pkg: go.etcd.io/bbolt, desc: it belongs in backend/store/journal }

  exclusions:
    rules:
      - linters: [errcheck]
        source: '^\s*defer .*\.Close\(\)'
      - linters: [errcheck]
        path: '_test\.go$|^backend/backendtest/|^stages/e2e/'
        text: '\.Close` is not checked'

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [ladder]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
