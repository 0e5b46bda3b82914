-- +goose Up

-- The audit trail. It refers to no other table, since it outlives games and keys. An id sorts by time.
-- What does not apply to an entry is the empty string.
CREATE TABLE audit_trail (
    id          text COLLATE "C" PRIMARY KEY,
    at          timestamptz NOT NULL,
    actor       text COLLATE "C" NOT NULL,
    role        text NOT NULL,
    key_id      text COLLATE "C" NOT NULL,
    actor_id    text COLLATE "C" NOT NULL,
    action      text COLLATE "C" NOT NULL,
    outcome     text NOT NULL,
    game_id     text COLLATE "C" NOT NULL,
    user_id     text COLLATE "C" NOT NULL,
    user_name   text NOT NULL,
    user_erased boolean NOT NULL,
    merge_into  text COLLATE "C" NOT NULL,
    details     json
);
CREATE INDEX audit_trail_by_actor ON audit_trail (actor, id);
CREATE INDEX audit_trail_by_action ON audit_trail (action, id);
CREATE INDEX audit_trail_by_key ON audit_trail (key_id, id) WHERE key_id <> '';
CREATE INDEX audit_trail_by_actor_id ON audit_trail (actor_id, id) WHERE actor_id <> '';
CREATE INDEX audit_trail_by_game ON audit_trail (game_id, id) WHERE game_id <> '';
CREATE INDEX audit_trail_by_user ON audit_trail (user_id, id) WHERE user_id <> '';
CREATE INDEX audit_trail_by_merge ON audit_trail (merge_into) WHERE merge_into <> '';
