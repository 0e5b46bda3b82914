package organiser

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"ladder/backend"
	"ladder/backend/lookup"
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
	slices.SortStableFunc(b.listed, func(a, b *backend.Error) int { return cmp.Compare(a.Line, b.Line) })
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
	"A column headed %s must say which of the sheet's people called %[2]q is the player who already has that name as their id. Write %[2]q in it for that one, and the numbers for the others.",
	"表中有多人同名，请用表头为“%s”的一列指明哪一位是 ID 已为 %[2]q 的选手：此人填写 %[2]q，其他人填写编号。")

// namesAsIDs is for a game that goes by id, where a sheet without ids makes each name an id. When staff numbers
// arrive beside those names, the game's players stay who they are.
type namesAsIDs struct {
	numbers map[string]map[string]bool // the sheet's, of each name that is a player's id
	known   map[string]bool            // those of the numbers that are a player's id too
}

// apply gives a row its name for an id, if that is the player's.
func (n namesAsIDs) apply(row *sheets.Row) *backend.Error {
	name := strings.TrimSpace(row.Name)
	switch numbers := n.numbers[name]; {
	case len(numbers) == 0, n.known[row.UserID]:
	case len(numbers) > 1:
		return errNameWasID.On("user_id", name)
	default:
		row.UserID = name
	}
	return nil
}

func (s *Service) findNamesAsIDs(ctx context.Context, head backend.Head, register *people.Register, count int, rowAt func(int) sheets.Row) (namesAsIDs, error) {
	found := namesAsIDs{map[string]map[string]bool{}, map[string]bool{}}
	if head.Game.IdentifyBy != backend.ByID || count == 0 || !rowAt(0).IsStaffNumber {
		return found, nil
	}
	for start := 0; start < count; start += lookupChunk / 2 {
		var ids []string // each name, and then its number
		for i := start; i < min(count, start+lookupChunk/2); i++ {
			row := rowAt(i)
			if name := strings.TrimSpace(row.Name); ranking.CheckUserID(name) == nil && ranking.CheckUserID(row.UserID) == nil {
				ids = append(ids, name, row.UserID)
			}
		}
		histories, err := lookup.ByUser(ctx, s.options.Log, backend.Selection{Game: head.Game.Key, After: head.Game.RoundStart, UpTo: head.Seq, Users: ids})
		if err != nil {
			return found, err
		}
		isKnown := func(userID string) bool {
			return register.Member(userID) != nil || ranking.HasPlayed(histories[userID])
		}
		for pair := range slices.Chunk(ids, 2) {
			name, number := pair[0], pair[1]
			if !isKnown(name) {
				continue
			}
			if found.numbers[name] == nil {
				found.numbers[name] = map[string]bool{}
			}
			found.numbers[name][number], found.known[number] = true, isKnown(number)
		}
	}
	return found, nil
}
