-- +goose Up

-- Finds the periods that have just ended without a walk over every game's current ones.
CREATE INDEX periods_due ON periods (ends_at) WHERE checked_seq < changed_seq;

-- Finds a player's records in one game without reading those in all their others. Queries that go by the player
-- multiply the game by 1, which keeps the planner off the primary key. No other query may, or the planner could
-- walk all of this index for it.
CREATE INDEX records_by_player ON records (user_id, (game * 1));
DROP INDEX records_by_user;
