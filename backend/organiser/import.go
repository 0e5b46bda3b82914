package organiser

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"ladder/backend"
	"ladder/backend/people"
	"ladder/backend/ranking"
	"ladder/backend/sheets"
)

// lookupChunk bounds the ids in one read of the log.
const lookupChunk = 10_000

// Sheet is the scores in a file. An import goes through them several times, and keeps little for each.
type Sheet interface {
	Len() int
	Row(i int) sheets.Row
	// Has reports whether the file says anything of a field, so that a blank cell there means none.
	Has(field string) bool
}

// Mode says what an import does with the scores that the round has.
type Mode string

// The modes. With none an import adds, but asks where that could count a total twice.
const (
	Add     Mode = "add"     // the rows that the round does not have yet
	Replace Mode = "replace" // make the table equal to the sheet
)

// ImportOptions say how a sheet is to be imported.
type ImportOptions struct {
	Mode        Mode
	AllTimeOnly bool // rows with no date count in no day, week or month
	DryRun      bool
	Digest      string // of the file, by which a repeat is recognised
}

// Import brings a sheet into the round, all or nothing.
func (s *Service) Import(ctx context.Context, gameID string, sheet Sheet, options ImportOptions, seen ...backend.Seen) (ImportReport, error) {
	if !slices.Contains([]Mode{"", Add, Replace}, options.Mode) {
		return ImportReport{}, backend.ErrNotOneOf.On("mode", backend.List(Add, Replace), options.Mode)
	}
	var report ImportReport
	work := func(ctx context.Context, head backend.Head, add appender) error {
		im := &importer{service: s, head: head, game: head.Game, now: s.options.Clock(), sheet: sheet, options: options}
		if err := im.plan(ctx); err != nil {
			return err
		}
		report = im.report
		if options.DryRun || !report.HasChanges {
			return nil
		}
		return im.store(ctx, add)
	}
	if options.DryRun {
		err := s.commitSheet(ctx, gameID, true, seen, func(batch *backend.Batch) error { return work(ctx, batch.Head, nil) })
		return report, err
	}
	head, err := s.options.Followers.Head(ctx, gameID)
	if err != nil {
		return report, err
	}
	size := int64(sheet.Len())
	if options.Mode == Replace {
		size += head.Seq - head.Game.RoundStart
	}
	err = s.commitTask(ctx, gameID, seen, size, work)
	return report, err
}

// importer compares a sheet with a round as it was at one head. Scores that come later are left as they are.
type importer struct {
	service *Service
	head    backend.Head
	game    *backend.Game
	now     time.Time
	sheet   Sheet
	options ImportOptions

	register    *people.Register
	people      *people.Sheet
	namesAsIDs  namesAsIDs
	departments departments
	tableDigest func() string

	// For each row.
	userIDs []string
	newIDs  []string // of the score that it adds; empty if it adds none

	players  []sheetPlayer
	groups   map[string]*backend.Groups // see comparison
	hasFacts bool                       // it logs more than new scores
	report   ImportReport
}

// plan checks the whole sheet and works out what it changes. It stores nothing.
func (im *importer) plan(ctx context.Context) (err error) {
	if im.register, err = im.service.options.Followers.People(ctx, im.head); err != nil {
		return err
	}
	if im.namesAsIDs, err = im.service.findNamesAsIDs(ctx, im.head, im.register, im.sheet.Len(), im.sheet.Row); err != nil {
		return err
	}
	im.report = newReport(im.options.Mode)
	if err := im.identify(ctx); err != nil {
		return err
	}
	if err := im.listPlayers(ctx); err != nil {
		return err
	}
	im.newIDs, im.groups = make([]string, im.sheet.Len()), map[string]*backend.Groups{}
	im.tableDigest = im.digestOnce()
	im.hasFacts = len(im.people.Facts) > 0
	var problems badRows
	for some := range slices.Chunk(im.players, im.service.options.StepSize) {
		compared, err := im.compare(ctx, some)
		if err != nil {
			return err
		}
		for _, player := range compared {
			if err := im.takeIn(player, &problems); err != nil {
				return err
			}
		}
	}
	if err := cmp.Or(problems.err(), im.departments.check()); err != nil {
		return err
	}
	im.report.NewDepartments = im.departments.added
	im.report.HasChanges = im.hasFacts || im.report.Imported > 0
	return im.findID(ctx)
}

// takeIn notes what one player's rows come to.
func (im *importer) takeIn(player *comparison, problems *badRows) error {
	if player.doubtful != nil && im.options.Mode == "" {
		return errMode.On("mode", player.doubtful.sheet.Line).At(player.doubtful.sheet.Line)
	}
	im.check(player, problems)
	for _, row := range player.added {
		im.newIDs[row.index] = row.score.ID
		im.departments.use(row.score.Department)
	}
	if player.groups != nil {
		im.groups[player.userID] = new(*player.groups)
		im.departments.use(player.groups.Department)
	}
	im.hasFacts = im.hasFacts || len(player.facts) > 0
	im.report.add(im, player)
	return nil
}

// findID gives the import the first of its file's ids that is free. If it has nothing left to do, it is the last
// import of that file over again, as when a reply was lost.
func (im *importer) findID(ctx context.Context) error {
	var last *backend.Record
	for n := 1; im.report.ID == ""; n++ {
		id := im.game.RepeatableID("sheet", strconv.Itoa(im.game.Round), im.options.Digest, strconv.Itoa(n))
		found, err := im.service.options.Log.Read(ctx, backend.Selection{Game: im.game.Key, IDs: []string{id}})
		if err != nil {
			return fmt.Errorf("look for an earlier import of the file: %w", err)
		}
		if len(found) == 0 {
			im.report.ID = id
		} else {
			last = &found[0]
		}
	}
	if last == nil || im.report.HasChanges {
		return nil
	}
	later, err := im.service.factsAfter(ctx, last)
	if !hasUndone(later, last) {
		im.report.ID, im.report.AlreadyImported = last.ID, true
	}
	return err
}

// store logs what was planned: the facts, and then the scores in the order of the file.
func (im *importer) store(ctx context.Context, add appender) error {
	err := add(func(batch *backend.Batch) error {
		batch.Add(backend.Record{ID: im.report.ID, Kind: backend.KindImport, Detail: &backend.Detail{
			Count: im.report.Imported + im.report.Corrected, Replaces: im.options.Mode == Replace, Departments: im.departments.added,
		}})
		listDepartments(batch, slices.Concat(batch.Game.Departments, im.departments.added))
		return nil
	})
	if err == nil && im.hasFacts {
		err = im.storeFacts(ctx, add)
	}
	if err != nil {
		return err
	}
	im.players = nil // which frees their memory
	var rows []*importRow
	for i, id := range im.newIDs {
		if id != "" {
			row := im.row(i)
			row.score.ID, im.newIDs[i], im.userIDs[i] = id, "", ""
			rows = append(rows, row)
		}
		if isLast := i == len(im.newIDs)-1; len(rows) == im.service.options.StepSize || isLast && len(rows) > 0 {
			if err := add(func(batch *backend.Batch) error { return im.addScores(ctx, batch, rows) }); err != nil {
				return err
			}
			rows = nil
		}
	}
	return nil
}

// storeFacts compares the players again, since the facts of a large import would not fit in memory.
func (im *importer) storeFacts(ctx context.Context, add appender) error {
	stepSize := im.service.options.StepSize
	store := func(facts []backend.Record) error {
		for step := range slices.Chunk(facts, stepSize) {
			if err := add(adding(step)); err != nil {
				return err
			}
		}
		return nil
	}
	if err := store(im.people.Facts); err != nil {
		return err
	}
	for some := range slices.Chunk(im.players, stepSize) {
		compared, err := im.compare(ctx, some)
		if err != nil {
			return err
		}
		var facts []backend.Record
		for _, player := range compared {
			facts = append(facts, player.facts...)
		}
		if err := store(facts); err != nil {
			return err
		}
	}
	return nil
}

func adding(facts []backend.Record) decision {
	return func(batch *backend.Batch) error {
		addImported(batch, facts)
		return nil
	}
}

// addScores gives registered users' scores their region, and their name where the sheet has none.
func (im *importer) addScores(ctx context.Context, batch *backend.Batch, rows []*importRow) (err error) {
	var users map[string]backend.User
	if directory := im.service.options.Directory; directory != nil {
		userIDs := make([]string, len(rows))
		for i, row := range rows {
			userIDs[i] = row.score.UserID
		}
		if users, err = directory.Lookup(ctx, userIDs); err != nil {
			return fmt.Errorf("look up the users: %w", err)
		}
	}
	batch.Records = slices.Grow(batch.Records, len(rows))
	for _, row := range rows {
		score, user := row.score, users[row.score.UserID]
		score.Name, score.Region = cmp.Or(score.Name, user.Name), user.Region
		setGroups(&score, im.groups[score.UserID])
		addScore(batch, score, row.sheet.Voided)
	}
	return nil
}

func addScore(batch *backend.Batch, score backend.Record, voided bool) {
	ranking.MoveIntoDay(batch.Game, &score, batch.Now)
	score = batch.Add(score)
	if voided {
		addImported(batch, []backend.Record{ranking.About(backend.KindVoid, &score)})
	}
}

// setGroups keeps a score from putting its player back in a group that the sheet takes them out of. groups may be nil.
func setGroups(score *backend.Record, groups *backend.Groups) {
	if groups == nil {
		return
	}
	score.Department, score.Team = groups.Department, groups.Team
	if score.Detail != nil {
		score.Detail.Listed = backend.Groups{}
	}
}
