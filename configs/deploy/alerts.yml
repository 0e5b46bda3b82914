# Prometheus rules for instances that are scraped as the job "ladder". docs/operations.md has the scrape.
groups:
  - name: ladder
    rules:
      - alert: LadderDown
        expr: up{job="ladder"} == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} does not answer, or refuses the scrape's key."

      - alert: LadderRefusingRequests
        expr: rate(ladder_requests_failed_total[2m]) > 0
        for: 3m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} keeps answering 503. Its log names the store that is failing."

      - alert: LadderBoardDown
        expr: ladder_board_up == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "The boards of {{ $labels.game }} get 503 on {{ $labels.instance }}. Its log and ladder check name the cause."

      - alert: LadderLogRolledBack
        expr: increase(ladder_log_rollbacks_total[1h]) > 0
        labels: { severity: critical }
        annotations:
          summary: "PostgreSQL has gone back to an older copy under {{ $labels.instance }}. The scores and changes since that copy are lost."

      - alert: LadderJournalNotDraining
        expr: ladder_journal_backlog > 0 and rate(ladder_journal_copies_total[2m]) == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "{{ $value }} records on {{ $labels.instance }} are only in its journal. Check PostgreSQL."

      - alert: LadderJournalBacklog
        expr: ladder_journal_backlog > 100000
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "PostgreSQL is {{ $value }} records behind {{ $labels.instance }}. At postgres.max_backlog, scores get 503."

      - alert: LadderSlowWrites
        expr: rate(ladder_log_appends_seconds_total[5m]) / rate(ladder_log_appends_total[5m]) > 0.25
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "A batch takes {{ $value | humanizeDuration }} to become durable on {{ $labels.instance }}. Check the disk or PostgreSQL."

      - alert: LadderScoresQueueing
        expr: ladder_intake_waiting > 1000
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: "{{ $value }} scores wait for the log on {{ $labels.instance }}."

      # Every instance looks at its ranks every 3 s, and only calls that succeed are counted.
      - alert: LadderRedisSilent
        expr: rate(ladder_redis_calls_total[2m]) == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} has had no answer from Redis, so its boards get 503."

      - alert: LadderSlowRedis
        expr: rate(ladder_redis_calls_seconds_total[5m]) / rate(ladder_redis_calls_total[5m]) > 0.05
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "A round trip from {{ $labels.instance }} to Redis takes {{ $value | humanizeDuration }}."

      - alert: LadderStreamsRefused
        expr: rate(ladder_stream_refused_total[2m]) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} turns watchers away. Raise live.max_connections, or add an instance."

      # Expired tokens are left out: every returning player brings one.
      - alert: LadderCredentialsFailing
        expr: sum by (reason) (increase(ladder_credentials_failed_total{reason!="expired"}[10m])) > 100
        labels: { severity: warning }
        annotations:
          summary: "{{ $value | humanize }} requests in ten minutes had a credential that is {{ $labels.reason }}. The log has their routes and addresses."

      - alert: LadderOutOfFiles
        expr: process_open_fds{job="ladder"} / process_max_fds{job="ladder"} > 0.9
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} is near its limit on open files."

      - alert: LadderShardDown
        expr: min by (shard) (ladder_shard_up) == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "The games on shard {{ $labels.shard }} get 503. Start it, or run: ladder shards drain {{ $labels.shard }}"

      - alert: LadderKafkaDown
        expr: ladder_screening_brokers_up == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} cannot reach Kafka. New scores are kept, but stay pending."

      - alert: LadderScreeningBehind
        expr: max(ladder_screening_scores{outcome="pending"}) > 1000 or max(ladder_screening_consumer_lag) > 1000
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $value }} scores wait for a verdict."

      - alert: LadderMessagesSetAside
        expr: max(ladder_screening_set_aside) > 0
        labels: { severity: warning }
        annotations:
          summary: "Screening could not process some messages. See /api/admin/anticheat/set-aside."

      - alert: LadderReviewQueueWaiting
        expr: max(ladder_screening_waiting) > 0
        for: 24h
        labels: { severity: info }
        annotations:
          summary: "The review queue has not been empty for a day. {{ $value }} cases wait in the console."
