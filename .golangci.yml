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

    # Each library stays behind the one package that adapts it.
    depguard:
      rules:
        echo:
          files: ["!**/backend/httpapi/**", "!**/backend/backendtest/**", "!$test"]
          deny:
            - { pkg: github.com/labstack/echo, desc: it belongs in backend/httpapi }
        redis:
          files: ["!**/backend/redis*/**", "!**/backend/backendtest/**", "!$test"]
          deny:
            - { pkg: github.com/redis/go-redis, desc: "it belongs in backend/redisrank, redissocial or redisconn" }
        postgres:
          files: ["!**/backend/pgstore/**", "!**/backend/backendtest/**", "!$test"]
          deny:
            - { pkg: github.com/jackc/pgx, desc: it belongs in backend/pgstore }
            - { pkg: github.com/pressly/goose, desc: it belongs in backend/pgstore }
        kafka:
          files: ["!**/backend/kafkaqueue/**", "!**/backend/backendtest/**", "!$test"]
          deny:
            - { pkg: github.com/segmentio/kafka-go, desc: it belongs in backend/kafkaqueue }
        kfake:
          files: ["!**/backend/local/**", "!**/backend/backendtest/**", "!$test"]
          deny:
            - { pkg: github.com/twmb/franz-go, desc: it belongs in backend/local }
        koanf:
          files: ["!**/configs/**", "!**/backend/backendtest/**", "!$test"]
          deny:
            - { pkg: github.com/knadh/koanf, desc: it belongs in configs }
        excelize:
          files: ["!**/backend/sheets/**", "!**/backend/backendtest/**", "!$test"]
          deny:
            - { pkg: github.com/xuri/excelize, desc: it belongs in backend/sheets }
        bbolt:
          files: ["!**/backend/journal/**", "!**/backend/backendtest/**", "!$test"]
          deny:
            - { pkg: go.etcd.io/bbolt, desc: it belongs in backend/journal }

  exclusions:
    rules:
      - linters: [errcheck]
        source: '^\s*defer .*\.Close\(\)'
      - linters: [errcheck]
        path: '_test\.go$|^backend/backendtest/'
        text: '\.Close` is not checked'

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [ladder]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
