package organiser

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"ladder/backend"
	"ladder/backend/ranking"
)

const (
	previewRows = 20
	lookupChunk = 10_000
)

// Import implements backend.Results.
func (s *Service) Import(ctx context.Context, gameID string, rows []backend.SheetRow, dryRun bool) (backend.ImportReport, error) {
	var report backend.ImportReport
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
	rows  []backend.SheetRow

	scores      []backend.Record // one for each row
	news        []int            // the rows that the round does not have yet
	departments []string         // that the game does not have yet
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
		score.Source = backend.FromImport
		im.scores[i] = score
	}
	if len(im.batch.Game.Departments) == 0 {
		im.departments = []string{} // the game takes any, and goes on doing so
	} else if len(spellings) > ranking.MaxDepartments {
		return cmp.Or(problems.err(), error(backend.ErrTooMany.On("departments", ranking.MaxDepartments)))
	}
	return problems.err()
}

// identify gives each row an id that it gets again whenever it is imported into this round, so that a
// sheet that has grown adds only its new rows. Where scores add up or replace each other, an undated
// row could as well be a new result that happens to be equal, so it is the same only in the same table.
func (im *importer) identify() {
	game := im.batch.Game
	contents := make([]string, len(im.scores))
	table := sha256.New()
	for i := range im.scores {
		score := &im.scores[i]
		contents[i] = fmt.Sprint(score.UserID, "\x00", score.Score, score.TimeSpent, score.SubmittedAt)
		table.Write([]byte(contents[i] + "\n"))
	}
	round, digest := strconv.Itoa(game.Round), hex.EncodeToString(table.Sum(nil))
	occurrences := make(map[string]int, len(contents))
	for i, content := range contents {
		occurrences[content]++
		within := ""
		if im.scores[i].SubmittedAt == 0 && game.ScoreType != backend.Highest {
			within = digest
		}
		im.scores[i].ID = game.RepeatableID("import", round, within, content, strconv.Itoa(occurrences[content]))
	}
}

// dropKnown leaves out rows that were imported before, and those exported from this very round.
func (im *importer) dropKnown(ctx context.Context) error {
	game := im.batch.Game
	ids := make([]string, 0, len(im.scores))
	for i := range im.scores {
		ids = append(ids, im.scores[i].ID)
		if id := im.rows[i].ID; backend.IsID(id) {
			ids = append(ids, id)
		}
	}
	known := map[string]bool{}
	for chunk := range slices.Chunk(ids, lookupChunk) {
		records, err := im.log.Read(ctx, backend.Selection{Game: game.Key, After: game.RoundStart, IDs: chunk})
		if err != nil {
			return err
		}
		for i := range records {
			known[records[i].ID] = true
		}
	}
	logged, err := im.loggedResults(ctx)
	for i := range im.scores {
		if result := resultOf(&im.scores[i]); logged[result] > 0 {
			logged[result]--
		} else if !known[im.scores[i].ID] && !known[im.rows[i].ID] {
			im.news = append(im.news, i)
		}
	}
	return err
}

// result is all that an exported table, which has no ids, says about an attempt.
type result struct {
	userID           string
	score, timeSpent int64
	submittedAt      backend.Millis
}

func resultOf(score *backend.Record) result {
	return result{score.UserID, score.Score, score.TimeSpent, score.SubmittedAt}
}

// loggedResults counts the round's attempts by the players of the dated rows.
func (im *importer) loggedResults(ctx context.Context) (map[result]int, error) {
	dated := map[string]bool{}
	for i := range im.scores {
		if im.scores[i].SubmittedAt != 0 {
			dated[im.scores[i].UserID] = true
		}
	}
	game, logged := im.batch.Game, map[result]int{}
	for users := range slices.Chunk(slices.Collect(maps.Keys(dated)), lookupChunk) {
		scores, err := im.log.Read(ctx, backend.Selection{Game: game.Key, After: game.RoundStart, Users: users, Only: backend.Scores})
		if err != nil {
			return nil, err
		}
		for i := range scores {
			logged[resultOf(&scores[i])]++
		}
	}
	return logged, nil
}

func (im *importer) checkTotals(ctx context.Context) error {
	scores := make([]*backend.Record, len(im.news))
	for n, i := range im.news {
		scores[n] = &im.scores[i]
	}
	if !ranking.MayOverflow(im.batch.Head, scores) {
		return nil
	}
	usage, err := ranking.UsageOf(ctx, im.log, im.batch.Game, scores)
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
	if im.Directory == nil {
		return nil
	}
	for rows := range slices.Chunk(im.news, lookupChunk) {
		userIDs := make([]string, len(rows))
		for n, i := range rows {
			userIDs[n] = im.scores[i].UserID
		}
		users, err := im.Directory.Lookup(ctx, userIDs)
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

func (im *importer) report() backend.ImportReport {
	report := backend.ImportReport{
		Imported: len(im.news), Duplicates: len(im.rows) - len(im.news),
		NewDepartments: im.departments, Preview: []backend.PreviewRow{},
	}
	players := map[string]bool{}
	for i := range im.scores {
		score := &im.scores[i]
		players[score.UserID] = true
		if i < previewRows {
			person := score.Person()
			person.Name = cmp.Or(person.Name, person.UserID)
			report.Preview = append(report.Preview, backend.PreviewRow{
				Line: im.rows[i].Line, Person: person,
				Score: im.batch.Game.Points(score.Score), TimeSpent: backend.Seconds(score.TimeSpent),
			})
		}
	}
	report.Players = len(players)
	return report
}
