package organiser

import (
	"cmp"
	"strings"

	"ladder/backend"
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
