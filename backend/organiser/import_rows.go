package organiser

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"ladder/backend"
	"ladder/backend/people"
	"ladder/backend/ranking"
	"ladder/backend/sheets"
)

// importRow is a row of the sheet, with the score that it stands for.
type importRow struct {
	index int
	sheet sheets.Row
	typed backend.Person // whom the row names
	score backend.Record
	// outOfRange is set for a score that the game would refuse, but that may be a total.
	outOfRange *backend.Error
}

func (r *importRow) isDated() bool { return r.score.SubmittedAt != 0 }

// checkedRow turns a row into a score that has no player yet.
func (im *importer) checkedRow(i int) (*importRow, *backend.Error) {
	row := &importRow{index: i, sheet: im.sheet.Row(i)}
	problem := im.namesAsIDs.apply(&row.sheet)
	rules, draft := &im.departments.unlisted, draftOf(im.game, &row.sheet)
	score, refusal := ranking.Check(rules, draft, im.now)
	if refusal != nil && im.mayBeTotal(row) {
		// The bounds apply to each score alone. Otherwise a quiz that adds up could not read its own export.
		unbounded := *rules
		unbounded.MinScore, unbounded.MaxScore = -backend.MaxScore, backend.MaxScore
		if total, other := ranking.Check(&unbounded, draft, im.now); other == nil {
			score, row.outOfRange, refusal = total, refusal, nil
		}
	}
	score.Department = im.departments.spelling(score.Department)
	row.score, row.typed = score, score.Person()
	return row, cmp.Or(row.sheet.Problem, problem, refusal)
}

func (im *importer) mayBeTotal(row *importRow) bool {
	return im.game.ScoreType == backend.Cumulative && (row.sheet.Exported || im.options.Mode == Replace)
}

// row returns a row once every row has been checked and identified.
func (im *importer) row(i int) *importRow {
	row, _ := im.checkedRow(i)
	score := &row.score
	im.people.Complete(score, im.userIDs[i])
	score.Source = cmp.Or(row.sheet.Source, backend.FromImport)
	allTimeOnly := row.sheet.AllTimeOnly || im.options.AllTimeOnly && !row.isDated()
	if allTimeOnly || !score.IsImported() {
		score.Detail = new(score.Details())
		score.Detail.AllTimeOnly = allTimeOnly
	}
	if allTimeOnly && row.sheet.Part == "" {
		score.Detail.Part = "" // and not today, whose own score would replace it
	}
	if !score.IsImported() {
		score.Detail.Cause = backend.SheetRead
	}
	if row.isDated() {
		ranking.MoveIntoDay(im.game, score, im.now)
	}
	return row
}

// identify checks each row, and finds its player.
func (im *importer) identify(ctx context.Context) error {
	im.departments = newDepartments(im.game)
	im.people = people.NewSheet(im.game, im.register, func(yield func(backend.Person) bool) {
		for i := range im.sheet.Len() {
			if row, _ := im.checkedRow(i); !yield(row.typed) {
				return
			}
		}
	})
	im.people.Replaces = im.options.Mode == Replace
	im.userIDs = make([]string, im.sheet.Len())
	oldNames := im.register.ByOldName()
	var problems badRows
	for i := range im.userIDs {
		row, problem := im.checkedRow(i)
		if problem == nil {
			im.userIDs[i], problem = im.people.Identify(row.typed)
		}
		if problem != nil {
			problems.add(problem, row.sheet.Line)
			continue
		}
		if row.typed.UserID == "" && row.sheet.Exported && row.isDated() && im.register.Member(im.userIDs[i]) == nil {
			owner, err := im.whoScoredThen(ctx, oldNames[ranking.Comparable(row.typed.Name)], row.score.SubmittedAt)
			if err != nil {
				return err
			}
			im.userIDs[i] = cmp.Or(owner, im.userIDs[i])
		}
		if i < previewRows {
			im.report.Preview = append(im.report.Preview, previewOf(im.game, im.row(i)))
		}
	}
	return problems.err()
}

// whoScoredThen returns the one of some players who has a score from that very moment, or "". So an export that is
// older than a rename or a move makes no second player.
func (im *importer) whoScoredThen(ctx context.Context, userIDs []string, at backend.Millis) (string, error) {
	histories, err := im.histories(ctx, userIDs)
	for _, userID := range userIDs {
		corrections := ranking.CorrectionsOf(histories[userID])
		isThen := func(record backend.Record) bool { return record.SubmittedAt == at && !corrections.Withdrawn(record.ID) }
		if slices.ContainsFunc(histories[userID], isThen) {
			return userID, nil
		}
	}
	return "", err
}

// sheetPlayer is one player with the indexes of their rows, in order.
type sheetPlayer struct {
	userID string
	rows   []int32
}

// listPlayers lists the sheet's players in the order of their first rows. After them come, with no rows, those
// whom a replacing sheet lacks.
func (im *importer) listPlayers(ctx context.Context) error {
	order := make([]int32, len(im.userIDs))
	for i := range order {
		order[i] = int32(i)
	}
	slices.SortFunc(order, func(a, b int32) int { return cmp.Or(cmp.Compare(im.userIDs[a], im.userIDs[b]), cmp.Compare(a, b)) })
	start := 0
	for i, index := range order {
		if i == len(order)-1 || im.userIDs[order[i+1]] != im.userIDs[index] {
			im.players = append(im.players, sheetPlayer{im.userIDs[index], order[start : i+1]})
			start = i + 1
		}
	}
	im.report.Players = len(im.players)
	absent, err := im.absentPlayers(ctx)
	slices.SortFunc(im.players, func(a, b sheetPlayer) int { return cmp.Compare(a.rows[0], b.rows[0]) })
	im.players = append(im.players, absent...)
	return err
}

// absentPlayers needs the sheet's players in the order of their ids.
func (im *importer) absentPlayers(ctx context.Context) (absent []sheetPlayer, _ error) {
	if im.options.Mode != Replace {
		return nil, nil
	}
	listed := map[string]bool{}
	scores := backend.Selection{Game: im.game.Key, After: im.game.RoundStart, UpTo: im.head.Seq, Only: backend.Scores}
	for score, err := range backend.Scan(ctx, im.service.options.Log, scores) {
		if err != nil {
			return nil, fmt.Errorf("list the round's players: %w", err)
		}
		owner := im.register.Owner(score.UserID)
		_, inSheet := slices.BinarySearchFunc(im.players, owner, func(p sheetPlayer, id string) int { return cmp.Compare(p.userID, id) })
		if !inSheet && !listed[owner] {
			listed[owner] = true
			absent = append(absent, sheetPlayer{userID: owner})
		}
	}
	return absent, nil
}
