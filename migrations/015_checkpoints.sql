-- +goose Up

-- The fold of each long log up to a position, from which its ranks are rebuilt. It is derived from the log, and is
-- made again if these rows are deleted.
CREATE TABLE checkpoints (
    id         text PRIMARY KEY,
    game       bigint NOT NULL REFERENCES leaderboard_registry ON DELETE CASCADE,
    seq        bigint, -- null while it is a draft
    summary    jsonb,
    written_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX checkpoints_by_game ON checkpoints (game);
CREATE UNIQUE INDEX checkpoints_one_draft ON checkpoints (game) WHERE seq IS NULL;

-- Its players, about a thousand to a row. A row for each would cost several times as much to write.
CREATE TABLE checkpoint_chunks (
    checkpoint text NOT NULL REFERENCES checkpoints ON DELETE CASCADE,
    number     integer NOT NULL,
    types      bytea NOT NULL, -- the start of a gob stream, which the states continue
    user_ids   text[] NOT NULL,
    states     bytea[] NOT NULL, -- one for each id; an erasure makes both null
    PRIMARY KEY (checkpoint, number)
);
-- Compressing them would cost more than all the rest of a write.
ALTER TABLE checkpoint_chunks ALTER user_ids SET STORAGE EXTERNAL, ALTER states SET STORAGE EXTERNAL;
