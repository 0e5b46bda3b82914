-- +goose Up

-- What all instances on this database agree on: its identity, and the generated credentials.
CREATE TABLE deployment (
    name  text PRIMARY KEY,
    value text NOT NULL
);
INSERT INTO deployment VALUES ('id', gen_random_uuid()::text);

-- A row for each game. An append locks it, which is what orders the instances.
-- The game's whole state is in the record at `revision`; the columns before `head` are copies of it.
CREATE TABLE leaderboard_registry (
    id          bigint PRIMARY KEY, -- never reused, unlike game_id
    game_id     text NOT NULL UNIQUE,
    game_name   text NOT NULL,
    description text NOT NULL,
    score_type  text NOT NULL,
    created_at  timestamptz NOT NULL,
    head        bigint NOT NULL, -- the seq of the last record
    head_at     timestamptz NOT NULL,
    revision    bigint NOT NULL,
    scores      bigint NOT NULL,
    volume      bigint NOT NULL
) WITH (fillfactor = 50);

-- The log: every score, and every fact that changes a table. Periods and scopes are derived from it.
-- It has no foreign key, which would cost a look-up for each row.
CREATE TABLE records (
    game          bigint NOT NULL,
    seq           bigint NOT NULL,
    at            timestamptz NOT NULL,
    submitted_at  timestamptz,
    score         bigint NOT NULL, -- in units of the game's last decimal
    time_spent_ms bigint NOT NULL, -- 0 is absent
    class         smallint NOT NULL, -- 1 for a score, 2 for a fact, 0 for anything else
    id            text COLLATE "C" NOT NULL,
    kind          text NOT NULL,
    source        text NOT NULL,
    user_id       text COLLATE "C" NOT NULL,
    name          text NOT NULL,
    department    text NOT NULL,
    region        text NOT NULL,
    search        text NOT NULL, -- the player, as names are compared
    detail        json,
    PRIMARY KEY (game, seq)
);
CREATE INDEX records_by_id ON records (id);
CREATE INDEX records_by_user ON records (user_id);
CREATE INDEX records_facts ON records (game, seq) WHERE class = 2;

-- The submissions, for people who read the database by hand.
CREATE VIEW scores AS
SELECT r.id, g.game_id, r.user_id, r.name, r.department,
       trim_scale(r.score / power(10::numeric, (state.detail -> 'state' ->> 'decimals')::int)) AS score,
       trim_scale(nullif(r.time_spent_ms, 0) / 1000.0) AS time_spent,
       r.submitted_at, r.seq
FROM leaderboard_registry g
JOIN records state ON state.game = g.id AND state.seq = g.revision
JOIN records r ON r.game = g.id AND r.class = 1;
