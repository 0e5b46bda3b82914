# Stage v6 on one machine: two instances behind nginx, two Redis shards, PostgreSQL and Kafka.
#
#   export POSTGRES_PASSWORD=$(openssl rand -hex 16) LADDER_ADMIN_TOKEN=$(openssl rand -hex 16)
#   docker compose -f configs/deploy/compose.yaml up --build
#
# Then open http://localhost:8080/admin and sign in with the token. Only that port is published.
name: ladder

x-ladder: &ladder
  build:
    context: ../..
    dockerfile: configs/deploy/Dockerfile
  # Sharing nginx's network lets ../nginx.conf, which expects the instances on loopback, be used as it is.
  network_mode: service:nginx
  environment:
    LADDER_STAGE: v6
    LADDER_PUBLIC_URL: ${PUBLIC_URL:-}
    LADDER_TRUSTED_PROXIES: 127.0.0.1
    LADDER_AUTH__ADMIN_TOKEN: ${LADDER_ADMIN_TOKEN:?choose an admin token}
    LADDER_POSTGRES__URL: postgres://ladder:${POSTGRES_PASSWORD:?choose a password}@postgres/ladder?sslmode=disable
    LADDER_REDIS__URL: redis://redis-social
    LADDER_REDIS__SHARDS: redis://redis-1,redis://redis-2
    LADDER_KAFKA__BROKERS: kafka:9092
  depends_on:
    postgres: { condition: service_healthy }
    redis-1: { condition: service_started }
    redis-2: { condition: service_started }
    redis-social: { condition: service_started }
  ulimits: { nofile: 65536 }
  stop_grace_period: 30s
  restart: unless-stopped

# Ranks are rebuilt from PostgreSQL, so Redis keeps nothing on disk.
x-redis: &redis
  image: redis:7
  command: [redis-server, --save, "", --maxmemory-policy, noeviction]
  restart: unless-stopped

services:
  nginx:
    image: nginx:stable
    command: [nginx, -p, /var/cache/nginx, -e, stderr, -c, /etc/ladder/nginx.conf, -g, daemon off;]
    volumes: [../nginx.conf:/etc/ladder/nginx.conf:ro]
    ports: ["8080:8080"]
    ulimits: { nofile: 65536 }
    restart: unless-stopped

  ladder-1:
    <<: *ladder
    command: [--listen, "127.0.0.1:8081"]
    healthcheck: { test: [CMD, wget, -qO, /dev/null, "http://127.0.0.1:8081/readyz"] }

  ladder-2:
    <<: *ladder
    command: [--listen, "127.0.0.1:8082"]
    healthcheck: { test: [CMD, wget, -qO, /dev/null, "http://127.0.0.1:8082/readyz"] }

  redis-1: *redis
  redis-2: *redis
  redis-social: *redis

  # The only volume that needs a backup.
  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: ladder
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, ladder]
      interval: 2s
      retries: 30
    restart: unless-stopped

  # Messages are only ids of scores that PostgreSQL holds, and are sent again if lost.
  kafka:
    image: apache/kafka:3.9.1
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
    restart: unless-stopped

volumes:
  postgres:
