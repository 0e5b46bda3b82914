-- +goose Up

-- A document holds a key's name, role, games and hash, and never changes. A revoked key keeps its row, so
-- that an instance which still has a copy of it cannot bring it back.
CREATE TABLE api_keys (
    id       text COLLATE "C" PRIMARY KEY,
    document json NOT NULL,
    revoked  boolean NOT NULL
);
