-- +goose Up

-- Someone who has signed in through the company has no other way in.
ALTER TABLE users ADD COLUMN work_account boolean NOT NULL DEFAULT false;

-- A user's way back in. The row goes with the user, so a later holder of the same id inherits nothing.
CREATE TABLE recovery_codes (
    user_id    text COLLATE "C" PRIMARY KEY REFERENCES users ON DELETE CASCADE,
    hash       bytea NOT NULL UNIQUE,
    -- Of the request that made the code, so that it can be repeated if its reply was lost.
    request_id text
);
