-- +goose Up

-- A constant default rewrites no row, so this is quick on a log of any size.
ALTER TABLE records ADD COLUMN team text NOT NULL DEFAULT '';

-- The view gains each score's team and part.
CREATE OR REPLACE VIEW scores AS
WITH states AS (
    SELECT game, seq, lead(seq) OVER (PARTITION BY game ORDER BY seq) AS until,
           (detail -> 'state' ->> 'decimals')::int AS decimals
    FROM records
    WHERE class = 2 AND kind IN ('create', 'settings', 'reset')
)
SELECT r.id, g.game_id, r.user_id, r.name, r.department,
       trim_scale(r.score / power(10::numeric, s.decimals)) AS score,
       trim_scale(nullif(r.time_spent_ms, 0) / 1000.0) AS time_spent,
       r.submitted_at, r.seq, r.team, r.detail ->> 'part' AS part
FROM leaderboard_registry g
JOIN states s ON s.game = g.id
JOIN records r ON r.game = g.id AND r.class = 1 AND r.seq > s.seq AND r.seq < coalesce(s.until, g.head + 1);
