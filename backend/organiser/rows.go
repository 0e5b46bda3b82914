package organiser

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"ladder/backend"
	"ladder/backend/people"
	"ladder/backend/ranking"
	"ladder/backend/sheets"
)

// maxListedRows bounds the reply to a file that is wrong throughout.
const maxListedRows = 1000

// badRows collects what is wrong with a sheet.
type badRows struct {
	count  int
	listed []*backend.Error
}

func (b *badRows) add(problem *backend.Error, line int) {
	b.count++
	if b.count <= maxListedRows {
		b.listed = append(b.listed, problem.At(line))
	}
}

func (b *badRows) err() error {
	if b.count == 0 {
		return nil
	}
	err := backend.ErrBadRows.With(b.count, b.listed[0].Line, b.listed[0].Text)
	err.Rows = b.listed
	return err
}

// draftOf lets a sheet that has only names serve a game whose players go by id.
func draftOf(game *backend.Game, row *sheets.Row) *ranking.Draft {
	draft := row.Draft
	if game.IdentifyBy == backend.ByID {
		draft.UserID = cmp.Or(draft.UserID, strings.TrimSpace(draft.Name))
	} else {
		draft.UserID = strings.TrimSpace(draft.UserID)
	}
	return &draft
}

var errNameWasID = backend.Define(backend.Invalid, "row_name_is_id",
	"%[2]q is already the id of a player, and the sheet has several people with that name. Head the column of numbers %[1]s, and write %[2]q in it for the one who is that player",
	"%[2]q 已是一位选手的 ID，而表中有多人同名。请把编号列的表头改为“%[1]s”，并在该选手的那一行填写 %[2]q")

// keepNamesAsIDs is for a game that goes by id, where a sheet without ids makes each name an id. When staff
// numbers arrive beside those names, the game's players stay who they are. It returns the rows to go by.
func (s *Service) keepNamesAsIDs(ctx context.Context, head backend.Head, register *people.Register, rows []sheets.Row) ([]sheets.Row, error) {
	if head.Game.IdentifyBy != backend.ByID || len(rows) == 0 || !rows[0].IsStaffNumber {
		return rows, nil
	}
	numbers := map[string]map[string]bool{} // of each name
	for i := range rows {
		name := strings.TrimSpace(rows[i].Name)
		if ranking.CheckUserID(name) != nil || ranking.CheckUserID(rows[i].UserID) != nil {
			continue
		}
		if numbers[name] == nil {
			numbers[name] = map[string]bool{}
		}
		numbers[name][rows[i].UserID] = true
	}
	var userIDs []string
	for name := range numbers {
		userIDs = slices.AppendSeq(append(userIDs, name), maps.Keys(numbers[name]))
	}
	known, err := s.knownPlayers(ctx, head, register, userIDs)
	if err != nil {
		return nil, err
	}
	rows = slices.Clone(rows)
	var problems badRows
	for i := range rows {
		switch name := strings.TrimSpace(rows[i].Name); {
		case !known[name] || known[rows[i].UserID]:
		case len(numbers[name]) > 1:
			problems.add(errNameWasID.On("user_id", name), rows[i].Line)
		default:
			rows[i].UserID = name
		}
	}
	return rows, problems.err()
}

// knownPlayers returns those of some ids that the round or the register has.
func (s *Service) knownPlayers(ctx context.Context, head backend.Head, register *people.Register, userIDs []string) (map[string]bool, error) {
	known := map[string]bool{}
	for some := range slices.Chunk(userIDs, lookupChunk) {
		records, err := s.options.Log.Read(ctx, backend.Selection{Game: head.Game.Key, After: head.Game.RoundStart, Users: some})
		if err != nil {
			return nil, fmt.Errorf("look for the sheet's players: %w", err)
		}
		for _, userID := range some {
			known[userID] = register.Member(userID) != nil
		}
		for i := range records {
			known[records[i].UserID] = true
		}
	}
	return known, nil
}
