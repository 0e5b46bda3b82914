package organiser

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"ladder/backend"
	"ladder/backend/lookup"
	"ladder/backend/people"
	"ladder/backend/ranking"
	"ladder/backend/sheets"
)

const (
	previewRows = 20
	lookupChunk = 10_000
)

// Import adds the rows of a sheet that the round does not have yet, all or nothing.
func (s *Service) Import(ctx context.Context, gameID string, rows []sheets.Row, dryRun bool, seen ...backend.Seen) (ImportReport, error) {
	var report ImportReport
	err := s.commitSheet(ctx, gameID, dryRun, seen, func(batch *backend.Batch) error {
		register, err := s.options.Followers.People(ctx, batch.Head)
		if err != nil {
			return err
		}
		rows, err := s.keepNamesAsIDs(ctx, batch.Head, register, rows)
		if err != nil {
			return err
		}
		im := &importer{log: s.options.Log, layout: s.options.Followers.Layout(), register: register, batch: batch}
		if err := im.check(rows); err != nil {
			return err
		}
		if err := im.identify(); err != nil {
			return err
		}
		im.assignIDs()
		if err := im.findNew(ctx); err != nil {
			return err
		}
		if err := im.checkLimits(ctx); err != nil {
			return err
		}
		if err := im.fillInUsers(ctx, s.options.Directory); err != nil {
			return err
		}
		im.add()
		report = im.report()
		return nil
	})
	return report, err
}

// importer turns a sheet into one batch.
type importer struct {
	log      backend.Log
	layout   ranking.Layout
	register *people.Register
	batch    *backend.Batch

	sheet           *people.Sheet
	rows            []importRow
	newRows         []*importRow // those that the round does not have yet
	departments     []string     // that the game does not have yet
	possibleRepeats int          // among the new rows
}

// importRow is a row of the sheet, with the score that it stands for.
type importRow struct {
	sheet *sheets.Row
	score backend.Record
	// outOfRange is set for a score that the game would refuse, but that may be an exported total.
	outOfRange *backend.Error

	typedID string // the sheet's id for the player, or else that of their name and department
	otherID string // that the row may have been imported under; see assignIDs
}

// check turns each row into a score.
func (im *importer) check(rows []sheets.Row) error {
	// Departments are matched here, through a map, as a sheet may bring thousands.
	game := *im.batch.Game
	game.Departments = nil
	spellings := map[string]string{}
	for _, department := range im.batch.Game.Departments {
		spellings[ranking.Comparable(department)] = department
	}
	var problems badRows
	im.rows = make([]importRow, len(rows))
	for i := range rows {
		row, problem := checkRow(&game, &rows[i], im.batch.Now)
		if problem != nil {
			problems.add(problem, row.sheet.Line)
			continue
		}
		if key := ranking.Comparable(row.score.Department); key != "" {
			if spellings[key] == "" {
				spellings[key] = row.score.Department
				im.departments = append(im.departments, row.score.Department)
			}
			row.score.Department = spellings[key]
		}
		row.score.Source = cmp.Or(row.sheet.Source, backend.FromImport)
		im.rows[i] = row
	}
	if len(im.batch.Game.Departments) == 0 {
		im.departments = nil // the game takes any, and goes on doing so
	} else if len(spellings) > ranking.MaxDepartments && problems.count == 0 {
		return backend.ErrTooMany.On("departments", ranking.MaxDepartments)
	}
	return problems.err()
}

// identify gives each row its player.
func (im *importer) identify() error {
	typed := make([]backend.Person, len(im.rows))
	for i := range im.rows {
		typed[i] = im.rows[i].score.Person()
	}
	im.sheet = people.NewSheet(im.batch.Game, im.register, typed)
	var problems badRows
	for i := range im.rows {
		row := &im.rows[i]
		row.typedID = row.score.UserID
		if row.typedID == "" {
			row.typedID = ranking.IDOfName(row.score.Name, row.score.Department)
		}
		if problem := im.sheet.Identify(&row.score); problem != nil {
			problems.add(problem, row.sheet.Line)
		}
		im.sheet.Complete(&row.score)
	}
	return problems.err()
}

// checkRow lets a possible total pass the game's bounds for now, since they apply to each score alone.
// Otherwise a quiz that adds up could not read its own export.
func checkRow(game *backend.Game, row *sheets.Row, now time.Time) (importRow, *backend.Error) {
	score, problem := ranking.Check(game, draftOf(game, row), now)
	if problem != nil && mayBeTotal(game, row) {
		unbounded := *game
		unbounded.MinScore, unbounded.MaxScore = -backend.MaxScore, backend.MaxScore
		if total, other := ranking.Check(&unbounded, draftOf(game, row), now); other == nil {
			return importRow{sheet: row, score: total, outOfRange: problem}, row.Problem
		}
	}
	return importRow{sheet: row, score: score}, cmp.Or(row.Problem, problem)
}

// checkLimits refuses new scores that are out of range, or that would make a player's total too large.
func (im *importer) checkLimits(ctx context.Context) error {
	scores := make([]*backend.Record, len(im.newRows))
	for i, row := range im.newRows {
		scores[i] = &row.score
	}
	var usage map[string]ranking.Usage
	if ranking.MayOverflow(im.batch.Head, scores) {
		var err error
		usage, err = lookup.Usage(ctx, im.log, im.batch.Game, scores)
		if err != nil {
			return err
		}
	}
	var problems badRows
	for _, row := range im.newRows {
		userID := row.score.UserID
		if usage != nil {
			usage[userID] = usage[userID].Plus(&row.score)
		}
		if problem := cmp.Or(row.outOfRange, usage[userID].Check(im.batch.Game)); problem != nil {
			problems.add(problem, row.sheet.Line)
		}
	}
	return problems.err()
}

// fillInUsers gives registered users' scores their region, and their name where the sheet has none.
func (im *importer) fillInUsers(ctx context.Context, directory backend.Directory) error {
	if directory == nil {
		return nil
	}
	for rows := range slices.Chunk(im.newRows, lookupChunk) {
		userIDs := make([]string, len(rows))
		for i, row := range rows {
			userIDs[i] = row.score.UserID
		}
		users, err := directory.Lookup(ctx, userIDs)
		if err != nil {
			return fmt.Errorf("look up the users: %w", err)
		}
		for _, row := range rows {
			user := users[row.score.UserID]
			row.score.Name = cmp.Or(row.score.Name, user.Name)
			row.score.Region = user.Region
		}
	}
	return nil
}

func (im *importer) add() {
	// An old export may name a department that has been renamed since, and must not bring it back.
	used := map[string]bool{}
	for _, row := range im.newRows {
		used[row.score.Department] = true
	}
	im.departments = slices.DeleteFunc(im.departments, func(department string) bool { return !used[department] })
	if len(im.newRows) == 0 {
		return
	}
	batch := im.batch
	batch.Records = slices.Grow(batch.Records, len(im.newRows)+2)
	changePeople(batch, im.sheet.Facts)
	marker := batch.Add(backend.Record{Kind: backend.KindImport, Detail: &backend.Detail{Count: len(im.newRows)}})
	if len(im.departments) > 0 {
		batch.Change(backend.KindSettings, func(game *backend.Game) {
			game.Departments = slices.Concat(game.Departments, im.departments)
			if game.FrozenAt != 0 {
				game.HeldDepartments += len(im.departments)
			}
		}).Fields = []string{"departments"}
	}
	hidden := map[string]bool{}
	for _, row := range im.newRows {
		ranking.MoveIntoDay(batch.Game, &row.score, batch.Now)
		score := batch.Add(row.score)
		if row.sheet.Voided {
			batch.Add(ranking.About(backend.KindVoid, &score))
		}
		if row.sheet.Hidden && !hidden[score.UserID] {
			hidden[score.UserID] = true
			batch.Add(visibility(score.Person(), true))
		}
	}
	marker.Detail.Spans = batch.Seq - marker.Seq
}

func (im *importer) report() ImportReport {
	report := ImportReport{
		Imported: len(im.newRows), Duplicates: len(im.rows) - len(im.newRows), PossibleRepeats: im.possibleRepeats,
		NewDepartments: append([]string{}, im.departments...), Preview: []PreviewRow{},
	}
	players := map[string]bool{}
	for i, row := range im.rows {
		players[row.score.UserID] = true
		if i < previewRows {
			person := row.score.Person()
			person.Name = cmp.Or(person.Name, person.UserID)
			report.Preview = append(report.Preview, PreviewRow{
				Line: row.sheet.Line, Person: person, Part: row.score.Details().Part,
				Score: im.batch.Game.Points(row.score.Score), TimeSpent: backend.Seconds(row.score.TimeSpent),
			})
		}
	}
	report.Players = len(players)
	return report
}

// ImportReport says what an import did, or would do.
type ImportReport struct {
	Imported       int          `json:"imported"`
	Duplicates     int          `json:"duplicates"`
	Players        int          `json:"players"`
	NewDepartments []string     `json:"new_departments"`
	Preview        []PreviewRow `json:"preview"`
	// PossibleRepeats counts the imported rows that have no date, and equal a row of an earlier sheet.
	PossibleRepeats int `json:"possible_repeats"`
}

// PreviewRow shows how a row of a file was understood.
type PreviewRow struct {
	Line int `json:"line"`
	backend.Person
	Part      string          `json:"part,omitempty"`
	Score     backend.Decimal `json:"score"`
	TimeSpent backend.Decimal `json:"time_spent,omitzero"`
}
