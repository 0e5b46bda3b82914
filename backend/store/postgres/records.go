package postgres

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"ladder/backend"
)

// The columns that are read back. A row is also written with its search key and its class, by which queries
// pick records: 1 for scores, 2 for facts, 3 for the steps of screening and 4 for events.
var (
	recordColumns    = "detail, " + columnsButDetail
	columnsButDetail = "game, seq, at, submitted_at, score, time_spent_ms, charged_players, charged_bytes, id, kind, source, user_id, name, " + groupColumns("")
)

// groupColumns lists a column for each kind of group, each followed by a suffix. A column is named after
// its kind, so all that a new kind needs here is a migration that adds it to records.
func groupColumns(suffix string) string {
	var columns []string
	for _, kind := range backend.GroupKinds {
		columns = append(columns, string(kind)+suffix)
	}
	return strings.Join(columns, ", ")
}

// scanWithGroups scans a row that has a column for each target, and then the groupColumns.
func scanWithGroups(row pgx.Row, groups *backend.Groups, targets ...any) error {
	names := make([]string, len(backend.GroupKinds))
	for i := range names {
		targets = append(targets, &names[i])
	}
	err := row.Scan(targets...)
	for i, kind := range backend.GroupKinds {
		groups.Join(backend.Group{Kind: kind, Name: names[i]})
	}
	return err
}

func scanRecord(row pgx.CollectableRow) (backend.Record, error) { return scanRecordAfter(row) }

// scanRecordAfter scans a row that has a column for each target, and then the recordColumns.
func scanRecordAfter(row pgx.CollectableRow, targets ...any) (backend.Record, error) {
	var r backend.Record
	var at time.Time
	var submittedAt pgtype.Timestamptz
	var detail []byte
	targets = append(targets, &detail, (*int64)(&r.Game), &r.Seq, &at, &submittedAt, &r.Score, &r.TimeSpent,
		&r.Charge.Players, &r.Charge.Bytes, &r.ID, (*string)(&r.Kind), (*string)(&r.Source), &r.UserID, &r.Name)
	err := scanWithGroups(row, &r.Groups, targets...)
	r.At = backend.MillisOf(at)
	if submittedAt.Valid {
		r.SubmittedAt = backend.MillisOf(submittedAt.Time)
	}
	if err == nil && detail != nil {
		err = json.Unmarshal(detail, &r.Detail)
	}
	return r, err
}

// recordsAtPositions stands for the records of the game $1 at the positions $2. The limit makes the planner look up
// each of them, where with "seq = ANY" it would walk all of a game that it has no statistics of.
const recordsAtPositions = `(SELECT DISTINCT unnest($2::bigint[]) AS wanted) positions,
	LATERAL (SELECT * FROM records WHERE game = $1 AND seq = wanted LIMIT 1) records`

// Read returns the selected records in order.
func (s *Store) Read(ctx context.Context, selection backend.Selection) ([]backend.Record, error) {
	if selection.Game == 0 && len(selection.IDs) == 0 {
		return nil, errors.New("a selection needs a game or ids")
	}
	limit := longTimeout
	if len(selection.IDs) > 0 {
		limit = timeFor(len(selection.IDs))
	}
	sql, args := queryFor(selection)
	return selectAll(ctx, s, limit, scanRecord, sql, args...)
}

func queryFor(selection backend.Selection) (sql string, args []any) {
	var conditions []string
	from := "records"
	if len(selection.Positions) > 0 {
		from, args = recordsAtPositions, []any{int64(selection.Game), selection.Positions}
	}
	where := func(condition string, arg any) {
		args = append(args, arg)
		conditions = append(conditions, fmt.Sprintf(condition, len(args)))
	}
	// With statistics that are older than a game, the planner would walk all of the game to find a few rows.
	// It cannot use an index on a column that has 0 added. Only the index of players is on game * 1.
	// Other queries in this package do the same.
	game, seq := "game", "seq"
	if len(selection.IDs) > 0 {
		where("id = ANY($%d)", selection.IDs)
		game, seq = "game + 0", "seq + 0"
	}
	if len(selection.Users) > 0 {
		where("user_id = ANY($%d)", selection.Users)
		game, seq = "game * 1", "seq + 0"
	}
	if selection.Game != 0 {
		where(game+" = $%d", int64(selection.Game))
	}
	where(seq+" > $%d", selection.After)
	where(seq+" <= $%d", cmp.Or(selection.UpTo, math.MaxInt64))
	if selection.Only != 0 {
		conditions = append(conditions, fmt.Sprintf("class = %d", selection.Only))
	}
	if len(selection.Kinds) > 0 {
		where("kind = ANY($%d)", selection.Kinds)
	}
	if selection.NotImported {
		where("source <> $%d", string(backend.FromImport))
	}
	if selection.NameContains != "" {
		where("strpos(search, $%d) > 0", selection.NameContains)
	}
	sql = "SELECT " + recordColumns + " FROM " + from + " WHERE " + strings.Join(conditions, " AND ") + " ORDER BY seq"
	if selection.NewestFirst {
		sql += " DESC"
	}
	if selection.Limit > 0 {
		sql += fmt.Sprintf(" LIMIT %d", selection.Limit)
	}
	return sql, args
}

// recordAt returns the zero Record if the log has none at that position.
func (s *Store) recordAt(ctx context.Context, game backend.GameKey, seq int64) (backend.Record, error) {
	records, err := s.Read(ctx, backend.Position(game, seq))
	if len(records) == 0 {
		return backend.Record{}, err
	}
	return records[0], nil
}

// Newcomers returns the players whose first score or fact of the round is in a stretch of the log. The
// limit stops the search at a player's first earlier record.
func (s *Store) Newcomers(ctx context.Context, game *backend.Game, after, upTo int64) ([]string, error) {
	return selectAll(ctx, s, longTimeout, pgx.RowTo[string], `
		SELECT user_id
		FROM (
			SELECT DISTINCT user_id FROM records
			WHERE game = $1 AND seq > $3 AND seq <= $4 AND class + 0 IN (1, 2) AND user_id <> ''
		) named
		WHERE (
			SELECT true FROM records earlier
			WHERE earlier.user_id = named.user_id AND game * 1 = $1 AND seq + 0 > $2 AND seq + 0 <= $3 AND class + 0 IN (1, 2)
			LIMIT 1
		) IS NULL`, int64(game.Key), game.RoundStart, after, upTo)
}
