package organiser

import (
	"cmp"
	"context"
	"slices"

	"ladder/backend"
	"ladder/backend/lookup"
	"ladder/backend/ranking"
	"ladder/backend/sheets"
)

const (
	previewRows = 20
	lookupChunk = 10_000
)

// Import implements backend.Results.
func (s *Service) Import(ctx context.Context, gameID string, rows []sheets.Row, dryRun bool) (ImportReport, error) {
	var report ImportReport
	_, err := s.rehearse(ctx, gameID, dryRun, func(batch *backend.Batch) error {
		im := &importer{Service: s, batch: batch, rows: rows}
		if err := im.check(); err != nil {
			return err
		}
		im.identify()
		if err := im.dropKnown(ctx); err != nil {
			return err
		}
		if err := im.checkTotals(ctx); err != nil {
			return err
		}
		if err := im.recognise(ctx); err != nil {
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
	*Service
	batch *backend.Batch
	rows  []sheets.Row

	scores      []backend.Record // one for each row
	news        []int            // the rows that the round does not have yet
	departments []string         // that the game does not have yet

	possibleRepeats int // among the news
}

func (im *importer) check() error {
	// Departments are matched here, through a map, as a sheet may bring thousands.
	game := *im.batch.Game
	game.Departments = nil
	spellings := map[string]string{}
	for _, department := range im.batch.Game.Departments {
		spellings[ranking.Comparable(department)] = department
	}
	var problems badRows
	im.scores, im.departments = make([]backend.Record, len(im.rows)), []string{}
	for i := range im.rows {
		row := &im.rows[i]
		score, problem := ranking.Check(&game, draftOf(&game, row), im.batch.Now)
		if problem = cmp.Or(row.Problem, problem); problem != nil {
			problems.add(problem, row.Line)
			continue
		}
		if key := ranking.Comparable(score.Department); key != "" {
			if spellings[key] == "" {
				spellings[key], im.departments = score.Department, append(im.departments, score.Department)
			}
			score.Department = spellings[key]
		}
		score.Source = cmp.Or(row.Source, backend.FromImport)
		im.scores[i] = score
	}
	if len(im.batch.Game.Departments) == 0 {
		im.departments = []string{} // the game takes any, and goes on doing so
	} else if len(spellings) > ranking.MaxDepartments {
		return cmp.Or(problems.err(), error(backend.ErrTooMany.On("departments", ranking.MaxDepartments)))
	}
	return problems.err()
}

func (im *importer) checkTotals(ctx context.Context) error {
	scores := make([]*backend.Record, len(im.news))
	for n, i := range im.news {
		scores[n] = &im.scores[i]
	}
	if !ranking.MayOverflow(im.batch.Head, scores) {
		return nil
	}
	usage, err := lookup.Usage(ctx, im.options.Log, im.batch.Game, scores)
	if err != nil {
		return err
	}
	var problems badRows
	for n, score := range scores {
		usage[score.UserID] = usage[score.UserID].Plus(score)
		if problem := usage[score.UserID].Check(im.batch.Game); problem != nil {
			problems.add(problem, im.rows[im.news[n]].Line)
		}
	}
	return problems.err()
}

// recognise gives registered users' scores their region, and their name where the sheet has none.
func (im *importer) recognise(ctx context.Context) error {
	if im.options.Directory == nil {
		return nil
	}
	for rows := range slices.Chunk(im.news, lookupChunk) {
		userIDs := make([]string, len(rows))
		for n, i := range rows {
			userIDs[n] = im.scores[i].UserID
		}
		users, err := im.options.Directory.Lookup(ctx, userIDs)
		if err != nil {
			return err
		}
		for _, i := range rows {
			score := &im.scores[i]
			score.Name, score.Region = cmp.Or(score.Name, users[score.UserID].Name), users[score.UserID].Region
		}
	}
	return nil
}

func (im *importer) add() {
	if len(im.news) == 0 {
		im.departments = []string{}
		return
	}
	batch := im.batch
	batch.Records = slices.Grow(batch.Records, len(im.news)+2)
	marker := batch.Add(backend.Record{Kind: backend.KindImport, Detail: &backend.Detail{Count: len(im.news)}})
	if len(im.departments) > 0 {
		batch.Change(backend.KindSettings, func(game *backend.Game) {
			game.Departments = slices.Concat(game.Departments, im.departments)
			if game.FrozenAt != 0 {
				game.HeldDepartments += len(im.departments)
			}
		}).Fields = []string{"departments"}
	}
	hidden := map[string]bool{}
	for _, i := range im.news {
		score := batch.Add(im.scores[i])
		if im.rows[i].Voided {
			batch.Add(ranking.About(backend.KindVoid, &score))
		}
		if im.rows[i].Hidden && !hidden[score.UserID] {
			hidden[score.UserID] = true
			batch.Add(visibility(score.Person(), true))
		}
	}
	marker.Detail.Spans = batch.Seq - marker.Seq
}

func (im *importer) report() ImportReport {
	report := ImportReport{
		Imported: len(im.news), Duplicates: len(im.rows) - len(im.news), PossibleRepeats: im.possibleRepeats,
		NewDepartments: im.departments, Preview: []PreviewRow{},
	}
	players := map[string]bool{}
	for i := range im.scores {
		score := &im.scores[i]
		players[score.UserID] = true
		if i < previewRows {
			person := score.Person()
			person.Name = cmp.Or(person.Name, person.UserID)
			report.Preview = append(report.Preview, PreviewRow{
				Line: im.rows[i].Line, Person: person,
				Score: im.batch.Game.Points(score.Score), TimeSpent: backend.Seconds(score.TimeSpent),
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
	Score     backend.Decimal `json:"score"`
	TimeSpent backend.Decimal `json:"time_spent,omitzero"`
}
