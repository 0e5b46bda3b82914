-- +goose Up

-- Class 4 holds the events. feed_position is an event's place among those of all games. It is NULL until
-- the feed is next read.
ALTER TABLE records ADD COLUMN feed_position bigint;
CREATE INDEX records_feed ON records (feed_position) WHERE class = 4;
CREATE INDEX records_events ON records (game, seq) WHERE class = 4;

-- A period's digest has yet to be compared with that of its last result while checked_seq < changed_seq.
-- in_bulk says that all its changes since then are of a kind that shares one event, as an import of history is.
ALTER TABLE periods
    ADD COLUMN digest text NOT NULL DEFAULT '',
    ADD COLUMN checked_seq bigint NOT NULL DEFAULT 0,
    ADD COLUMN in_bulk boolean NOT NULL DEFAULT false;

-- The periods that have ended already are built again for their digests, and share one event.
UPDATE periods SET built_seq = 0, in_bulk = ends_at <= now();

DROP INDEX periods_to_build;
CREATE INDEX periods_to_check ON periods (game, ends_at) WHERE checked_seq < changed_seq;
