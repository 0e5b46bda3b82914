-- +goose Up

CREATE TABLE users (
    user_id     text COLLATE "C" PRIMARY KEY,
    name        text NOT NULL,
    region_id   text NOT NULL,
    incarnation text NOT NULL,
    created_at  timestamptz NOT NULL DEFAULT now()
);

-- Games that were deleted lately. Their keys are cleared again if Redis was down, or comes back from a dump.
CREATE TABLE deleted_games (
    id         bigint PRIMARY KEY,
    game_id    text NOT NULL,
    partitions integer NOT NULL,
    shards     text[],
    deleted_at timestamptz NOT NULL DEFAULT now()
);

-- Everything below is derived from the log, and is rebuilt if these rows are deleted.

-- How far each game's log has been sorted into periods.
CREATE TABLE period_cursors (
    game bigint PRIMARY KEY REFERENCES leaderboard_registry ON DELETE CASCADE,
    seq  bigint NOT NULL
);

-- Each period that has had a score. Its tables are out of date while built_seq < changed_seq.
CREATE TABLE periods (
    id          bigserial PRIMARY KEY,
    game        bigint NOT NULL REFERENCES period_cursors ON DELETE CASCADE,
    round       integer NOT NULL,
    dimension   text NOT NULL,
    period      text NOT NULL,
    starts_at   timestamptz NOT NULL,
    ends_at     timestamptz NOT NULL,
    first_seq   bigint NOT NULL, -- the stretch of the log that its scores lie in
    last_seq    bigint NOT NULL,
    changed_seq bigint NOT NULL,
    built_seq   bigint NOT NULL DEFAULT 0,
    held        boolean NOT NULL DEFAULT false, -- a freeze kept some scores out of its tables
    total       integer NOT NULL DEFAULT 0,
    UNIQUE (game, round, dimension, period)
);
CREATE INDEX periods_to_build ON periods (ends_at) WHERE built_seq < changed_seq;

-- The whole table of each finished period. Positions count from 0.
CREATE TABLE period_standings (
    period_id     bigint NOT NULL,
    score         bigint NOT NULL,
    time_spent_ms bigint NOT NULL,
    reached_at    timestamptz NOT NULL,
    seq           bigint NOT NULL,
    position      integer NOT NULL,
    tie_start     integer NOT NULL, -- the run of entries that are equal in score and time
    tie_end       integer NOT NULL,
    user_id       text COLLATE "C" NOT NULL,
    metadata      text NOT NULL,
    PRIMARY KEY (period_id, position)
);
CREATE INDEX period_standings_by_user ON period_standings (user_id, period_id);

-- The top 100 of each finished period, for reports.
CREATE TABLE leaderboard_snapshots (
    id          bigserial PRIMARY KEY,
    period_id   bigint NOT NULL REFERENCES periods ON DELETE CASCADE,
    game_id     text NOT NULL,
    round       integer NOT NULL,
    dimension   text NOT NULL,
    period      text NOT NULL,
    rank        integer NOT NULL,
    user_id     text NOT NULL,
    score       numeric NOT NULL,
    snapshot_at timestamptz NOT NULL,
    UNIQUE (period_id, user_id)
);
