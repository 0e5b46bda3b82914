package organiser

import (
	"context"
	"slices"

	"ladder/backend"
	"ladder/backend/calendar"
	"ladder/backend/lookup"
	"ladder/backend/people"
	"ladder/backend/ranking"
)

// comparison sets one player's rows against what the round has of them.
type comparison struct {
	userID string
	rows   []*importRow

	game        *backend.Game
	folder      *ranking.Folder
	history     []backend.Record
	corrections *ranking.Corrections
	attempts    []*backend.Record // theirs and those of anyone merged into them, with the figures first logged
	before      *backend.Player
	member      *people.Member // or nil
	present     backend.Person // also if they are not on the table

	// What importing the rows comes to.
	added     []*importRow
	corrected int // rows that give an attempt other figures, or void or restore it
	facts     []backend.Record
	edited    *backend.Person
	groups    *backend.Groups // that all of the new scores must name, where their rows would name others
	after     *backend.Player

	// What the organiser should know of rows that are not taken as they stand.
	voidedRows, editedRows []*importRow
	possibleRepeats        int
	doubtful               *importRow // it may be a total that has been edited
}

func (im *importer) histories(ctx context.Context, userIDs []string) (map[string][]backend.Record, error) {
	if !im.head.RoundHasScores() && im.game.PeopleAt < im.game.RoundStart && im.game.RosterAt == 0 {
		return nil, nil
	}
	round := backend.Selection{Game: im.game.Key, After: im.game.RoundStart, UpTo: im.head.Seq, Users: userIDs}
	return lookup.ByUser(ctx, im.service.options.Log, round)
}

// compare works out what importing would do to some players.
func (im *importer) compare(ctx context.Context, players []sheetPlayer) ([]*comparison, error) {
	userIDs := make([]string, len(players))
	compared := make([]*comparison, len(players))
	folder := ranking.FolderFor(im.game, calendar.Always)
	var rows []*importRow
	for i, player := range players {
		c := &comparison{userID: player.userID, game: im.game, folder: folder}
		for _, index := range player.rows {
			c.rows = append(c.rows, im.row(int(index)))
		}
		im.assignIDs(c.rows)
		userIDs[i], compared[i], rows = player.userID, c, append(rows, c.rows...)
	}
	histories, err := im.histories(ctx, userIDs)
	if err != nil {
		return nil, err
	}
	known, err := im.findKnown(ctx, rows)
	if err != nil {
		return nil, err
	}
	for _, c := range compared {
		c.load(histories[c.userID], im.register)
		if im.options.Mode == Replace {
			im.replace(c)
		} else {
			c.add(known)
		}
		for _, row := range c.added {
			if known[row.score.ID] != nil {
				row.score.ID = backend.NewID(backend.MillisOf(im.now))
			}
		}
		im.noteHiding(c)
		c.noteMove()
		for _, row := range c.added {
			setGroups(&row.score, c.groups)
		}
		c.after = c.replay(im.outcome(c.history, c.facts, c.added))
	}
	return compared, nil
}

func (c *comparison) load(history []backend.Record, register *people.Register) {
	// A backup has the scores of a banned player who was merged into this one. They must not pass for new ones.
	history = slices.DeleteFunc(history, func(r backend.Record) bool { return r.Kind == backend.KindBan && r.UserID != c.userID })
	c.history, c.corrections = history, ranking.CorrectionsOf(history)
	for i := range history {
		score := &history[i]
		if score.Kind == backend.KindScore && c.corrections.Counts(score.UserID, c.userID) && !c.corrections.Withdrawn(score.ID) {
			c.attempts = append(c.attempts, score)
		}
	}
	c.before, c.member = c.replay(history), register.Member(c.userID)
	c.present = personOf(c.before, c.member, history)
}

func (c *comparison) replay(history []backend.Record) *backend.Player {
	return c.folder.Replay(c.userID, history, 0)
}

// outcome returns a history as it would be with some facts and rows logged.
func (im *importer) outcome(history, facts []backend.Record, rows []*importRow) []backend.Record {
	batch := backend.NewBatch(im.head, im.now)
	batch.Records = slices.Clip(history)
	for _, fact := range facts {
		batch.Add(fact)
	}
	for _, row := range rows {
		addScore(batch, row.score, row.sheet.Voided)
	}
	return batch.Records
}

// noteHiding follows a backup, which says who is hidden. Any other sheet leaves that as it is.
func (im *importer) noteHiding(c *comparison) {
	rows := c.added
	if im.options.Mode == Replace {
		rows = c.rows
	}
	if len(rows) == 0 {
		return
	}
	isHidden := c.corrections.Hidden(c.userID)
	toHide := slices.ContainsFunc(rows, func(row *importRow) bool { return row.sheet.Hidden })
	mayShow := im.options.Mode == Replace && rows[0].sheet.ID != ""
	if toHide != isHidden && (toHide || mayShow) {
		c.facts = append(c.facts, visibility(rows[0].score.Person(), toHide))
	}
}

// noteMove finds the groups in which the new scores leave the player: the last that a row names. It logs the move of
// someone whom the register knows, so that an undo can take them back.
func (c *comparison) noteMove() {
	if c.edited != nil || len(c.added) == 0 {
		return
	}
	moved := c.added[0].score.Person()
	if c.member != nil {
		moved = c.member.Person
	}
	for _, row := range c.added {
		for _, kind := range backend.NamedKinds {
			if row.typed.Group(kind).Name != "" {
				ranking.JoinGroups(&moved, &row.score, []backend.GroupKind{kind})
			}
		}
	}
	if len(c.added) > 1 && c.game.IdentifyBy == backend.ByName {
		c.groups = &moved.Groups // as a blank cell there is filled in with the group that they were in before
	}
	if c.member == nil {
		return
	}
	if edit, differ := people.Edit(c.member.Person, moved); differ {
		edit.Detail.Cause = backend.Scored
		c.facts = append(c.facts, edit)
	}
}

var errNotOnRoster = backend.Define(backend.Invalid, "row_not_on_roster",
	"The %s %q is not on the roster, and only people on it may take part. Correct the row, or add them to the roster.",
	"%s %q 不在名单中，而本场比赛只限名单内的人参加。请改正这一行，或把此人加入名单。")

// check refuses new scores that are out of range, that are a stranger's where only the roster may play, or that
// would make a total too large.
func (im *importer) check(c *comparison, problems *badRows) {
	var usage ranking.Usage
	if im.game.ScoreType == backend.Cumulative && len(c.history) > 0 {
		usage = ranking.UsageOf(c.userID, slices.Concat(c.history, c.facts))
	}
	if problem := usage.Check(im.game); problem != nil && len(c.facts) > 0 && len(c.rows) > 0 {
		problems.add(problem, c.rows[0].sheet.Line)
		return
	}
	for _, row := range c.added {
		usage = usage.Plus(&row.score)
		switch {
		case row.outOfRange != nil:
			problems.add(row.outOfRange, row.sheet.Line)
		case im.game.Submit == backend.RosterOnly && c.isStranger():
			problems.add(errNotOnRoster.On("name", shownName(row.score.Person())), row.sheet.Line)
		case usage.Check(im.game) != nil:
			problems.add(usage.Check(im.game), row.sheet.Line)
		}
	}
}

// isStranger reports whether a player is neither on the roster nor on the table.
func (c *comparison) isStranger() bool { return !c.isOnRoster() && len(c.before.Entries) == 0 }

func (c *comparison) isOnRoster() bool { return c.member != nil && c.member.OnRoster }
