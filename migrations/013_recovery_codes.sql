-- +goose Up

-- A user's way back in. The row goes with the user, so a later holder of the same id inherits nothing.
CREATE TABLE recovery_codes (
    user_id    text COLLATE "C" PRIMARY KEY REFERENCES users ON DELETE CASCADE,
    -- Null for a work account, which may never have a code.
    hash       bytea UNIQUE,
    -- Of the request that made the code, so that it can be repeated if its reply was lost.
    request_id text
);
