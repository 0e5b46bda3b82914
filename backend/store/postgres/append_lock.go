package postgres

import (
	"cmp"
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"ladder/backend"
)

const (
	lockOrWait = selectHeads + " WHERE id = ANY($1) FOR NO KEY UPDATE"
	lockOrSkip = lockOrWait + " SKIP LOCKED"
)

var selectRecordsByID = "SELECT " + recordColumns + " FROM records WHERE id = ANY($1)"

// lock begins the transaction, and returns the heads of the games that it has locked. The same round trip
// makes the calls' look-ups. Each is a statement of its own, and so sees all that was committed during the
// wait for the lock.
func (s *Store) lock(ctx context.Context, conn *pgx.Conn, statement string, calls []*appendCall) (rows []headRow, err error) {
	var games []int64
	var userIDs, recordIDs []string
	for _, call := range calls {
		games = append(games, int64(call.Game))
		userIDs = append(userIDs, call.UserIDs...)
		recordIDs = append(recordIDs, call.RecordIDs...)
	}
	var begin pgx.Batch
	var bansStamp string
	var users []backend.User
	var records []backend.Record
	begin.Queue("BEGIN")
	begin.Queue(statement, games).Query(collectInto(&rows, scanHead))
	begin.Queue(selectBansStamp).QueryRow(into(&bansStamp))
	if len(userIDs) > 0 {
		begin.Queue(selectUsersByID, userIDs).Query(collectInto(&users, pgx.RowToStructByPos[backend.User]))
	}
	if len(recordIDs) > 0 {
		begin.Queue(selectRecordsByID, recordIDs).Query(collectInto(&records, scanRecord))
	}
	if err := conn.SendBatch(ctx, &begin).Close(); err != nil {
		return nil, err
	}
	slices.SortFunc(records, func(a, b backend.Record) int { return cmp.Compare(a.Seq, b.Seq) })
	usersFound, recordsFound := usersByID(users), groupByGame(records)
	for _, call := range calls {
		call.Users, call.Records = usersFound, recordsFound[call.Game]
	}
	return rows, s.bans.catchUp(ctx, conn, bansStamp)
}
