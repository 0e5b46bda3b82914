-- +goose Up

-- Class 4 holds the events. feed_position is an event's place among those of all games. It is NULL until
-- the feed is next read.
ALTER TABLE records ADD COLUMN feed_position bigint;
CREATE INDEX records_events ON records (feed_position) WHERE class = 4;

-- A period's table has yet to be compared with its last result while checked_seq < changed_seq.
-- in_bulk says that all its changes since then are of a kind that shares one event, as an import of history is.
-- That also holds for the periods that ended before there were events.
ALTER TABLE periods
    ADD COLUMN checked_seq bigint NOT NULL DEFAULT 0,
    ADD COLUMN in_bulk boolean NOT NULL DEFAULT true;
UPDATE periods SET in_bulk = false WHERE ends_at > now();

DROP INDEX periods_to_build;
CREATE INDEX periods_to_check ON periods (game, ends_at) WHERE checked_seq < changed_seq;
