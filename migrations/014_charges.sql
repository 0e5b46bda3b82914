-- +goose Up

-- What callers without a key have added: by each record, and in sum to each game's current round.
-- Whatever was logged before this counts as nothing.
ALTER TABLE records
    ADD COLUMN charged_players bigint NOT NULL DEFAULT 0,
    ADD COLUMN charged_bytes   bigint NOT NULL DEFAULT 0;

ALTER TABLE leaderboard_registry
    ADD COLUMN charged_players bigint NOT NULL DEFAULT 0,
    ADD COLUMN charged_bytes   bigint NOT NULL DEFAULT 0;
