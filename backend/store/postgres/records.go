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

// recordColumns are those that are read back. A row is written with two more.
const recordColumns = "game, seq, at, submitted_at, score, time_spent_ms, id, kind, source, user_id, name, department, region, detail"

func scanRecord(row pgx.CollectableRow) (backend.Record, error) {
	var r backend.Record
	var at time.Time
	var submittedAt pgtype.Timestamptz
	var detail []byte
	err := row.Scan((*int64)(&r.Game), &r.Seq, &at, &submittedAt, &r.Score, &r.TimeSpent, &r.ID,
		(*string)(&r.Kind), (*string)(&r.Source), &r.UserID, &r.Name, &r.Department, &r.Region, &detail)
	if r.At = backend.MillisOf(at); submittedAt.Valid {
		r.SubmittedAt = backend.MillisOf(submittedAt.Time)
	}
	if err == nil && detail != nil {
		err = json.Unmarshal(detail, &r.Detail)
	}
	return r, err
}

// Read implements backend.Log.
func (s *Store) Read(ctx context.Context, selection backend.Selection) ([]backend.Record, error) {
	if selection.Game == 0 && len(selection.IDs) == 0 {
		return nil, errors.New("a selection needs a game or ids")
	}
	var conditions []string
	var args []any
	where := func(condition string, arg any) {
		args = append(args, arg)
		conditions = append(conditions, fmt.Sprintf(condition, len(args)))
	}
	// Statistics that predate a game would have the planner walk all of it to find a few rows. Adding 0
	// hides the primary key from it.
	hide := ""
	if len(selection.IDs) > 0 {
		where("id = ANY($%d)", selection.IDs)
		hide = " + 0"
	}
	if len(selection.Users) > 0 {
		where("user_id = ANY($%d)", selection.Users)
		hide = " + 0"
	}
	if selection.Game != 0 {
		where("game"+hide+" = $%d", int64(selection.Game))
	}
	where("seq"+hide+" > $%d", selection.After)
	where("seq"+hide+" <= $%d", cmp.Or(selection.UpTo, math.MaxInt64))
	if selection.Only != 0 {
		conditions = append(conditions, fmt.Sprintf("class = %d", selection.Only))
	}
	if selection.NameContains != "" {
		where("strpos(search, $%d) > 0", selection.NameContains)
	}
	sql := "SELECT " + recordColumns + " FROM records WHERE " + strings.Join(conditions, " AND ") + " ORDER BY seq"
	if selection.NewestFirst {
		sql += " DESC"
	}
	if selection.Limit > 0 {
		sql += fmt.Sprintf(" LIMIT %d", selection.Limit)
	}
	limit := longTimeout
	if len(selection.IDs) > 0 {
		limit = timeFor(len(selection.IDs))
	}
	return selectWithin(ctx, s, limit, scanRecord, sql, args...)
}
