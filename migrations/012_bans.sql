-- +goose Up

-- The ids that are banned, whether or not they are registered. Each game's log repeats those that concern it.
CREATE TABLE bans (
    user_id   text COLLATE "C" PRIMARY KEY,
    banned_at timestamptz NOT NULL DEFAULT now()
);

-- One row, which changes whenever bans does. Instances keep the bans in memory, and an append reads only this.
-- It is random, so that a restored database cannot give the same stamp to other bans.
CREATE TABLE bans_stamp (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    stamp    text NOT NULL DEFAULT gen_random_uuid()::text
);
INSERT INTO bans_stamp DEFAULT VALUES;
