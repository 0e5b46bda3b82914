-- +goose Up

-- The Redis servers. Which of them a game is on is a fact in its log, copied to the registry.
CREATE TABLE redis_shards (
    number   integer PRIMARY KEY,
    shard_id text GENERATED ALWAYS AS ('s' || number::text) STORED UNIQUE,
    location text NOT NULL UNIQUE, -- host:port/database, or 'redis.url' for each instance's own setting
    url      text NOT NULL,        -- empty for the latter
    drained  boolean NOT NULL DEFAULT false -- it gets no new games
);

ALTER TABLE leaderboard_registry ADD COLUMN shards text[];

-- Finds where a tier begins in a finished period.
CREATE INDEX period_standings_by_score ON period_standings (period_id, score, position);
