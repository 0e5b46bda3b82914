-- +goose Up

-- Class 3 holds the steps of screening: pending records, which are the outbox for Kafka, and verdicts.
CREATE INDEX records_screening ON records (game, seq) WHERE class = 3;
CREATE INDEX records_verdicts ON records (game, (detail -> 'verdict' ->> 'status'), seq) WHERE kind = 'verdict';

-- Every pending record up to `settled` has its outcome. The counts are of the log up to there, and are
-- made again if the row is deleted.
CREATE TABLE screening_cursors (
    game       bigint PRIMARY KEY REFERENCES leaderboard_registry ON DELETE CASCADE,
    settled    bigint NOT NULL,
    received   bigint NOT NULL,
    held       bigint NOT NULL,
    rejected   bigint NOT NULL,
    rejections bigint NOT NULL,
    appeals    bigint NOT NULL,
    overturned bigint NOT NULL
);

-- The latest messages that could not be processed, each with the place where it was last seen.
CREATE TABLE dead_letters (
    value     bytea PRIMARY KEY,
    partition integer NOT NULL,
    "offset"  bigint NOT NULL,
    problem   text NOT NULL,
    at        timestamptz NOT NULL,
    times     bigint NOT NULL DEFAULT 1
);
