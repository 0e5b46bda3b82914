-- +goose Up

-- A game's rules belong to its round. The volume now says whether the round has a score: it is 0 if not.
-- Until now it stayed 0 while every score was 0, and a reset did not clear it.
UPDATE leaderboard_registry g
SET volume = CASE
    WHEN EXISTS (
        SELECT FROM records r
        WHERE r.game = g.id AND r.kind IN ('score', 'pending', 'erased')
            AND r.seq > (state.detail -> 'state' ->> 'round_start')::bigint
    ) THEN greatest(g.volume, 1)
    ELSE 0
END
FROM records state
WHERE state.game = g.id AND state.seq = g.revision;

-- Each score is shown with the decimals that the game had when it was logged.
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
       r.submitted_at, r.seq
FROM leaderboard_registry g
JOIN states s ON s.game = g.id
JOIN records r ON r.game = g.id AND r.class = 1 AND r.seq > s.seq AND r.seq < coalesce(s.until, g.head + 1);
