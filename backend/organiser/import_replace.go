package organiser

import (
	"cmp"
	"slices"

	"ladder/backend"
	"ladder/backend/calendar"
	"ladder/backend/people"
	"ladder/backend/ranking"
)

// replace makes a player what their rows say, and changes as little as it can. Someone who is hidden is on no
// table, so a sheet that lacks them takes nothing from them.
func (im *importer) replace(c *comparison) {
	if len(c.rows) == 0 && c.before.Hidden {
		return
	}
	entry, isTimed := c.before.Entry(calendar.Forever), im.sheet.Has("time_spent")
	isStanding := entry != nil && c.isOneLine() && c.rows[0].sheet.ID == "" && !c.rows[0].sheet.Voided
	if !isStanding || !c.keepsEntry(entry, isTimed) {
		c.pairAttempts(isTimed)
		if !im.givesRowsEntry(c, isTimed) {
			c.facts, c.added, c.corrected = nil, c.rows, 0
			c.voidAll(c.attempts)
		}
	}
	im.replacePerson(c)
}

// keepsEntry deals with a line that shows a player's entry, as one of exported standings does. It reports true if
// the line says what stands, or if correcting the attempt that reached the entry makes it true.
func (c *comparison) keepsEntry(entry *backend.Entry, isTimed bool) bool {
	row := c.rows[0]
	last := c.corrections.Amended(c.attempts[slices.IndexFunc(c.attempts, func(a *backend.Record) bool { return a.Seq == entry.Seq })])
	if row.isDated() && row.score.SubmittedAt != entry.ReachedAt || !row.suitsPeriodsOf(last) {
		return false
	}
	timeSpent := entry.TimeSpent
	if isTimed {
		timeSpent = row.score.TimeSpent
	}
	if row.sheet.Part != "" {
		parts := c.standingParts()
		differs := func(row *importRow) bool {
			part := parts[partKey(&row.score)]
			return part == nil || part.Score != row.score.Score
		}
		return timeSpent == entry.TimeSpent && len(parts) == len(c.rows) && !slices.ContainsFunc(c.rows, differs)
	}
	if row.score.Score == entry.Score && timeSpent == entry.TimeSpent {
		return true
	}
	wanted := *last
	wanted.Score, wanted.TimeSpent = last.Score+row.score.Score-entry.Score, last.TimeSpent+timeSpent-entry.TimeSpent
	if wanted.Score < c.game.MinScore || wanted.Score > c.game.MaxScore || wanted.TimeSpent < 0 {
		return false
	}
	c.facts, c.corrected = append(c.facts, amendmentOf(last, wanted.Score, wanted.TimeSpent)), 1
	if c.game.ScoreType == backend.Highest {
		c.voidAll(slices.DeleteFunc(slices.Clone(c.attempts), func(attempt *backend.Record) bool { return !c.beats(attempt, &wanted) }))
	}
	return true
}

// beats reports whether an attempt would count in place of another.
func (c *comparison) beats(attempt, other *backend.Record) bool {
	player := c.corrections.NewPlayer(c.userID)
	c.folder.Add(player, other)
	c.folder.Add(player, c.corrections.Amended(attempt))
	return player.Entry(calendar.Forever).Seq != other.Seq
}

// suitsPeriodsOf is false if a row is for the all-time board only, and an attempt is not.
func (r *importRow) suitsPeriodsOf(attempt *backend.Record) bool {
	return !r.score.Details().AllTimeOnly || attempt.Details().AllTimeOnly
}

// pairAttempts finds each row an attempt: the one with its id, else an equal one, else one for the same part and
// moment, which is corrected and so keeps its place in time. The other rows are added, and the other attempts voided.
func (c *comparison) pairAttempts(isTimed bool) {
	type key struct {
		id string
		result
	}
	byID := func(id string, _ result) key { return key{id: id} }
	equal := func(_ string, said result) key { return key{result: said} }
	sameMoment := func(_ string, said result) key {
		return key{result: result{part: said.part, submittedAt: said.submittedAt}}
	}

	rows, free := slices.Clone(c.rows), slices.Clone(c.attempts)
	for pass, keyOf := range []func(string, result) key{byID, equal, sameMoment} {
		index := map[key][]*backend.Record{}
		for _, attempt := range slices.Backward(free) {
			if pass > 0 && c.corrections.Voided(attempt.ID) {
				continue
			}
			said := resultOf(c.corrections.Amended(attempt))
			if !isTimed {
				said.timeSpent = 0
			}
			undated := said
			undated.submittedAt = 0
			for _, k := range slices.Compact([]key{keyOf(attempt.ID, said), keyOf(attempt.ID, undated)}) {
				index[k] = append(index[k], attempt)
			}
		}
		paired := map[*backend.Record]bool{}
		rows = slices.DeleteFunc(rows, func(row *importRow) bool {
			said := resultOf(&row.score)
			if row.sheet.IsSplit {
				said.submittedAt = 0 // which is the total's
			}
			k := keyOf(row.sheet.ID, said)
			for len(index[k]) > 0 && paired[index[k][0]] {
				index[k] = index[k][1:]
			}
			if len(index[k]) == 0 || !row.suitsPeriodsOf(index[k][0]) || !c.makeEqual(index[k][0], row, isTimed) {
				return false
			}
			paired[index[k][0]] = true
			return true
		})
		free = slices.DeleteFunc(free, func(attempt *backend.Record) bool { return paired[attempt] })
	}
	c.added = rows
	c.voidAll(free)
}

// makeEqual corrects an attempt to what a row says, and reports false if it cannot.
func (c *comparison) makeEqual(attempt *backend.Record, row *importRow, isTimed bool) bool {
	present, wanted := c.corrections.Amended(attempt), row.score
	if !isTimed {
		wanted.TimeSpent = present.TimeSpent
	}
	isOtherMoment := row.isDated() && !row.sheet.IsSplit && wanted.SubmittedAt != present.SubmittedAt
	if isOtherMoment || partKey(&wanted) != partKey(present) || row.outOfRange != nil && wanted.Score != present.Score {
		return false
	}
	earlierFacts := len(c.facts)
	if wanted.Score != present.Score || wanted.TimeSpent != present.TimeSpent {
		c.facts = append(c.facts, amendmentOf(present, wanted.Score, wanted.TimeSpent))
	}
	switch isVoided := c.corrections.Voided(attempt.ID); {
	case row.sheet.Voided && !isVoided:
		c.facts = append(c.facts, ranking.About(backend.KindVoid, present))
	case !row.sheet.Voided && isVoided:
		c.facts = append(c.facts, ranking.About(backend.KindRestore, present))
	}
	if len(c.facts) > earlierFacts {
		c.corrected++
	}
	return true
}

func (c *comparison) voidAll(attempts []*backend.Record) {
	for _, attempt := range attempts {
		if !c.corrections.Voided(attempt.ID) {
			c.facts = append(c.facts, ranking.About(backend.KindVoid, c.corrections.Amended(attempt)))
		}
	}
}

// givesRowsEntry reports whether the changes give the player the entry that their rows alone would. Where the
// latest score counts, attempts that keep their places in time may not.
func (im *importer) givesRowsEntry(c *comparison, isTimed bool) bool {
	got := c.replay(im.outcome(c.history, c.facts, c.added)).Entry(calendar.Forever)
	wanted := c.replay(im.outcome(nil, nil, c.rows)).Entry(calendar.Forever)
	if got == nil || wanted == nil {
		return got == wanted
	}
	return got.Score == wanted.Score && (!isTimed || got.TimeSpent == wanted.TimeSpent)
}

// replacePerson gives a known player the name and the groups that their rows have. A row that reaches them through
// someone who was merged into them says nothing of those. A blank cell takes them out of a group, unless they are
// on the roster.
func (im *importer) replacePerson(c *comparison) {
	if len(c.history) == 0 && c.member == nil {
		return
	}
	present := c.present
	saysNothing := func(row *importRow) bool {
		isTheirs := im.people.IsOwnID(row.typed.UserID, c.userID) || row.typed.UserID == "" && ranking.SameName(row.typed.Name, present.Name)
		return !isTheirs || row.sheet.Voided
	}
	mayClear := func(kind backend.GroupKind) bool { return im.sheet.Has(string(kind)) && !c.isOnRoster() }
	rows := slices.DeleteFunc(slices.Clone(c.rows), saysNothing)
	if len(rows) == 0 {
		return
	}
	person := c.describedBy(rows, mayClear)
	edit, differ := people.Edit(present, person)
	// Voiding the score that gave them their name would bring back an earlier one.
	if person.Name == present.Name && len(c.facts)+len(c.added) > 0 && c.replay(im.outcome(c.history, c.facts, c.added)).Name != person.Name {
		edit.Detail.Fields, edit.Detail.Was.Name, differ = append(edit.Detail.Fields, ranking.NameField), present.Name, true
	}
	if differ {
		edit.Detail.Cause = backend.SheetRead
		c.facts, c.edited, c.groups = append(c.facts, edit), &person, &person.Groups
	}
}

// describedBy returns the player with the first name and the last groups that some rows give. Only a player's one
// line in a table sets the spelling of their name, as each attempt keeps the one that it was typed with.
func (c *comparison) describedBy(rows []*importRow, mayClear func(backend.GroupKind) bool) backend.Person {
	person := c.present
	var typed backend.Person
	for _, row := range rows {
		typed.Name, typed.Groups = cmp.Or(typed.Name, row.typed.Name), row.typed.Or(typed.Groups)
	}
	setsSpelling := c.isOneLine() && rows[0].sheet.ID == ""
	if typed.Name != "" && typed.Name != shownName(person) && (setsSpelling || !ranking.SameName(typed.Name, person.Name)) {
		person.Name = typed.Name
	}
	for _, kind := range backend.NamedKinds {
		group := typed.Group(kind)
		if (group.Name != "" || mayClear(kind)) && !ranking.SameGroup(group, person.Group(kind)) {
			person.Join(group)
		}
	}
	return person
}

func shownName(person backend.Person) string { return cmp.Or(person.Name, person.UserID) }
