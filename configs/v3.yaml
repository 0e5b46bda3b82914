# Stage v3: ranks in Redis, the log in PostgreSQL, and changes pushed to the pages.
# Start it on a v2 data directory, and the contest comes along. The keys of v2.yaml apply too.
stage: v3

# With no URL, Ladder runs the machine's own server privately, in the data directory.
redis:
  # It needs no persistence, but must have maxmemory-policy noeviction. Use rediss:// for TLS.
  # url: redis://:password@localhost:6379/0

postgres:
  # url: postgres://ladder:password@localhost:5432/ladder?sslmode=verify-full

  # While PostgreSQL is down, this many records may wait in the journal. Then scores get a 503.
  max_backlog: 5000000

live:
  # Open streams. 0 allows as many as the limit on open files does.
  max_connections: 0
