-- +goose Up

-- Finds the periods that have just ended without a walk over every game's current ones.
CREATE INDEX periods_due ON periods (ends_at) WHERE checked_seq < changed_seq;

-- Finds a player's records in one game without reading those in all their others. Queries that go by the player
-- add 0 to the game, which keeps the planner off the primary key.
CREATE INDEX records_by_player ON records (user_id, (game + 0));
DROP INDEX records_by_user;
