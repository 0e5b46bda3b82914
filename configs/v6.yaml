# Stage v6: shards, friends, regions and screening. The keys of v5.yaml apply too.
stage: v6

redis:
  # url: redis://localhost:6379/0

  # Added to the database's list of shards at each start; `ladder shards` manages it from there.
  # With none, every game is on redis.url.
  # shards: [redis://localhost:6380/0, redis://localhost:6381/0]

  # Where friends are kept. The default is redis.url.
  # social_url: redis://localhost:6382/0

kafka:
  # With none, Ladder runs a broker of its own, which is for trials and not for production.
  # brokers: [localhost:9092]
  # topic: ladder.scores
  # partitions: 4 # of a topic that Ladder creates; no more instances than that screen at once
  # tls: { enabled: true, ca_file: ca.pem }
  # sasl: { mechanism: scram-sha-512, username: ladder } # and LADDER_KAFKA__SASL__PASSWORD

anticheat:
  # false ranks every new score at once. Thresholds are each game's own: see docs/anticheat.md.
  enabled: true

regions:
  # The default is China's 34 divisions. Every instance must have the same two lists.
  # ids: [north, south, east, west]

  # These are filtered from the global board when asked for, instead of kept on every write.
  cold: []
  # cold: [tibet, qinghai]

  # A GeoJSON file to draw instead of the built-in map.
  # map_file: /etc/ladder/map.json
