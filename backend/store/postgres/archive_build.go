package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"ladder/backend"
	"ladder/backend/calendar"
	"ladder/backend/lookup"
	"ladder/backend/ranking"
)

// snapshotSize is how much of a period's table goes to leaderboard_snapshots.
const snapshotSize = 100

// periodRow is what a build needs of a row of periods.
type periodRow struct {
	Game                          backend.GameKey
	Round                         int
	Dimension, Period             string
	FirstSeq, LastSeq, ChangedSeq int64
}

// buildStale builds those of the chosen periods whose tables are out of date.
func (a *Archive) buildStale(ctx context.Context, chosen string, args []any) error {
	stale, err := selectAll(ctx, a.Store, callTimeout, pgx.RowTo[int64], "SELECT id"+chosen+" AND built_seq < changed_seq", args...)
	if err != nil {
		return err
	}
	for _, id := range stale {
		if err := a.build(ctx, id); err != nil {
			return err
		}
	}
	return nil
}

// build replaces a period's tables in one transaction, unless someone else just has. The scores are
// folded and keyed by the same code as for the ranks, one player at a time; PostgreSQL only sorts.
func (a *Archive) build(ctx context.Context, id int64) error {
	return transact(ctx, a.Store.archiving, 10*longTimeout, func(ctx context.Context, tx pgx.Tx) error {
		locked, _ := tx.Query(ctx, `
			SELECT game, round, dimension, period, first_seq, last_seq, changed_seq FROM periods
			WHERE id = $1 AND built_seq < changed_seq FOR NO KEY UPDATE`, id)
		period, err := pgx.CollectOneRow(locked, pgx.RowToStructByPos[periodRow])
		if errors.Is(err, pgx.ErrNoRows) {
			return nil
		} else if err != nil {
			return err
		}
		round, err := a.roundOf(ctx, period)
		if err != nil {
			return err
		}
		game := round.Game
		span := game.Calendar.SpanOf(calendar.Period(period.Dimension + ":" + period.Period))
		// Once a round is over only reports read its tables, so its freeze holds nothing back.
		var frozenAt int64
		if round.EndedAt == nil && game.FrozenAt != 0 {
			frozenAt, period.LastSeq = game.FrozenAt, min(period.LastSeq, game.FrozenAt)
		}
		facts, err := lookup.Facts(ctx, a.Store, round)
		if err != nil {
			return err
		}
		scores := stream(ctx, a.Store.reads, scanRecord, selectByPlayer("class = 1 AND submitted_at >= $4 AND submitted_at < $5"),
			int64(game.Key), period.FirstSeq-1, period.LastSeq, span.Start, span.End)
		corrections := ranking.CorrectionsOf(ranking.BeforeFreeze(facts, frozenAt))
		players := ranking.FolderFor(game, span).Players(game.EachShown(scores), corrections)
		digest := ranking.NewDigest(game, span.Period)
		if err := stageStandings(ctx, tx, game, span.Period, digest.Adding(players)); err != nil {
			return err
		}
		var batch pgx.Batch
		batch.Queue("DELETE FROM period_standings WHERE period_id = $1", id)
		batch.Queue("DELETE FROM leaderboard_snapshots WHERE period_id = $1", id)
		batch.Queue(fmt.Sprintf(`
			INSERT INTO period_standings
			SELECT $1, score, time_spent_ms, reached_at, seq, row_number() OVER (ORDER BY %s) - 1,
				rank() OVER ties - 1, count(*) OVER ties, user_id, metadata
			FROM staged_standings WINDOW ties AS (ORDER BY %s)`,
			bestFirst(game, "score", "tie", "rest"), bestFirst(game, "score", "tie")), id)
		batch.Queue(`
			INSERT INTO leaderboard_snapshots (period_id, game_id, round, dimension, period, rank, user_id, score, snapshot_at)
			SELECT $1, $2, $3, $4, $5, 1 + CASE WHEN $6 THEN tie_start ELSE position END, user_id,
				trim_scale(score * ('1e-' || $7::int)::numeric), $8
			FROM period_standings WHERE period_id = $1 AND position < $9 ORDER BY position`,
			id, game.ID, period.Round, period.Dimension, period.Period, game.Ties == backend.SharedRank, game.Decimals, a.Clock(), snapshotSize)
		batch.Queue("UPDATE periods SET built_seq = $2, held = $3, digest = $4, total = (SELECT count(*) FROM staged_standings) WHERE id = $1",
			id, period.ChangedSeq, frozenAt != 0 || game.Importer != nil, digest.String())
		return tx.SendBatch(ctx, &batch).Close()
	})
}

// roundOf returns the round that a period's scores belong to, whose rules they must be ranked by.
func (a *Archive) roundOf(ctx context.Context, period periodRow) (lookup.Round, error) {
	head, err := a.Store.headByKey(ctx, period.Game)
	if err != nil {
		return lookup.Round{}, err
	}
	rounds, err := a.roundsAfter(ctx, head, period.FirstSeq)
	if len(rounds) == 0 || rounds[0].Game.Round != period.Round {
		return lookup.Round{}, cmp.Or[error](err, backend.ErrUnknownGame)
	}
	return rounds[0], nil
}
