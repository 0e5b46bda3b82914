package organiser

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"ladder/backend"
	"ladder/backend/calendar"
	"ladder/backend/lookup"
	"ladder/backend/people"
	"ladder/backend/ranking"
)

var (
	errImportOutlived = backend.Define(backend.Conflict, "past_round",
		"that import belongs to an earlier round, which can no longer change", "该次导入属于之前的轮次，无法再撤销")
	errReplacedSince = backend.Define(backend.Conflict, "cannot_undo",
		"a later import has replaced the table; undo that one first", "之后的一次导入已替换榜单，请先撤销那一次")
)

// UndoImport takes back all that an import did, in whichever game that is. What has been changed again since
// stays as it is. Repeating it changes nothing.
func (s *Service) UndoImport(ctx context.Context, importID string, seen ...backend.Seen) error {
	marker, err := s.findImport(ctx, 0, importID)
	if err != nil {
		return err
	}
	gameID, err := s.options.Followers.GameOf(ctx, marker.Game)
	if err != nil {
		return err
	}
	size := marker.Detail.Spans
	if isInSteps(marker) {
		size = math.MaxInt64
	}
	return s.commitTask(ctx, gameID, seen, size, func(ctx context.Context, head backend.Head, add appender) error {
		marker, err := s.findImport(ctx, head.Game.Key, importID) // which a rollback may have taken meanwhile
		if err != nil {
			return err
		}
		if marker.Seq < head.Game.RoundStart {
			return errImportOutlived
		}
		later, err := s.factsAfter(ctx, marker)
		if err != nil || hasUndone(later, marker) {
			return err
		}
		if slices.ContainsFunc(later, func(fact backend.Record) bool { return fact.Details().Replaces && !hasUndone(later, &fact) }) {
			return errReplacedSince
		}
		return s.undoImport(ctx, head, marker, add)
	})
}

// findImport returns the first record of an import. game may be 0, for any.
func (s *Service) findImport(ctx context.Context, game backend.GameKey, importID string) (*backend.Record, error) {
	if !backend.IsID(importID) {
		return nil, backend.ErrUnknownChange
	}
	found, err := s.options.Log.Read(ctx, backend.Selection{Game: game, IDs: []string{importID}})
	if err != nil {
		return nil, fmt.Errorf("look up the import: %w", err)
	}
	if len(found) == 0 || found[0].Kind != backend.KindImport || !isUndoable(&found[0]) {
		return nil, backend.ErrUnknownChange
	}
	return &found[0], nil
}

// factsAfter returns the organiser's facts after a record, without those that are a part of an import.
func (s *Service) factsAfter(ctx context.Context, record *backend.Record) ([]backend.Record, error) {
	later, err := s.options.Log.Read(ctx, backend.Selection{Game: record.Game, After: record.Seq, Only: backend.Facts, NotImported: true})
	if err != nil {
		return nil, fmt.Errorf("read the later changes: %w", err)
	}
	return later, nil
}

// isInSteps reports whether an import was a large one, whose records are mixed with others up to the end of its lease.
// The first record of a small one says how many follow.
func isInSteps(marker *backend.Record) bool { return marker.Detail.Spans == 0 }

// undoer takes an import back player by player. Each step goes by how things stand, so it may be repeated.
type undoer struct {
	service *Service
	marker  *backend.Record
	end     int64 // of the import's records
}

func (u *undoer) isImports(record *backend.Record) bool {
	isWithin := record.Seq > u.marker.Seq && record.Seq <= u.end && record.Details().Undoes == ""
	return isWithin && (!isInSteps(u.marker) || record.IsImported())
}

func (s *Service) undoImport(ctx context.Context, head backend.Head, marker *backend.Record, add appender) error {
	later, err := s.factsAfter(ctx, marker)
	if err != nil {
		return err
	}
	u := &undoer{service: s, marker: marker, end: marker.Seq + marker.Detail.Spans}
	if isInSteps(marker) {
		u.end = head.Seq
		if i := slices.IndexFunc(later, func(fact backend.Record) bool { return fact.EndsLease() }); i >= 0 {
			u.end = later[i].Seq
		}
	}
	records, unused, err := u.survey(ctx, head)
	if err != nil {
		return err
	}
	err = add(func(batch *backend.Batch) error {
		if !hasUndone(later, marker) {
			batch.Add(backend.Record{Kind: backend.KindImport, Detail: &backend.Detail{Count: marker.Detail.Count, Undoes: marker.ID}})
		}
		isUnused := func(department string) bool { return unused[ranking.Comparable(department)] }
		listDepartments(batch, slices.DeleteFunc(slices.Clone(batch.Game.Departments), isUnused))
		return nil
	})
	var step []string
	size := 0
	for i, userID := range slices.Sorted(maps.Keys(records)) {
		step, size = append(step, userID), size+records[userID]
		if err == nil && (size >= s.options.StepSize || i == len(records)-1) {
			err = add(func(batch *backend.Batch) error { return u.undoFor(ctx, batch, head, step) })
			step, size = nil, 0
		}
	}
	return err
}

// survey counts the import's records by player. It also returns, by comparable name, the departments that the
// import added to the list and that nothing else has used since.
func (u *undoer) survey(ctx context.Context, head backend.Head) (records map[string]int, unused map[string]bool, _ error) {
	records, unused = map[string]int{}, map[string]bool{}
	selection := backend.Selection{Game: head.Game.Key, After: u.marker.Seq, UpTo: u.end}
	for _, department := range u.marker.Detail.Departments {
		unused[ranking.Comparable(department)] = true
		selection.UpTo = head.Seq
	}
	for record, err := range backend.Scan(ctx, u.service.options.Log, selection) {
		switch {
		case err != nil:
			return nil, nil, fmt.Errorf("read the import: %w", err)
		case record.UserID == "":
		case u.isImports(record):
			records[record.UserID]++
		case record.Kind.HasScore(), record.Kind == backend.KindEdit && record.Detail.Cause == "":
			delete(unused, ranking.Comparable(record.Department))
		}
	}
	return records, unused, nil
}

func (u *undoer) undoFor(ctx context.Context, batch *backend.Batch, began backend.Head, userIDs []string) error {
	game := batch.Game
	histories, err := lookup.ByUser(ctx, u.service.options.Log, backend.Selection{Game: game.Key, After: game.RoundStart, Users: userIDs})
	if err != nil {
		return err
	}
	register, err := u.service.options.Followers.People(ctx, began)
	if err != nil {
		return err
	}
	folder := ranking.FolderFor(game, calendar.Always)
	var facts []backend.Record
	for _, userID := range userIDs {
		history := histories[userID]
		r := &reversal{undoer: u, game: game, history: history, corrections: ranking.CorrectionsOf(history), member: register.Member(userID)}
		r.isBannedAlias = register.IsBannedAlias(u.service.options.Intake.Bans(), userID)
		r.person = personOf(folder.Replay(userID, history, 0), r.member, history)
		facts = append(facts, r.facts(userID)...)
	}
	addImported(batch, facts)
	return nil
}

// reversal is the undoing of an import for one player.
type reversal struct {
	undoer      *undoer
	game        *backend.Game
	history     []backend.Record
	corrections *ranking.Corrections
	person      backend.Person // as the boards have them
	member      *people.Member // as the register has them, or nil

	isBannedAlias bool
}

func (r *reversal) facts(userID string) (facts []backend.Record) {
	scores := map[string]*backend.Record{}
	for i := range r.history {
		if r.history[i].Kind.HasScore() {
			scores[r.history[i].ID] = &r.history[i]
		}
	}
	hasPlayedSince, hasOtherScore := false, false
	for i, record := range slices.Backward(r.history) {
		switch {
		case record.UserID != userID:
		case r.undoer.isImports(&record):
			for _, fact := range r.opposites(&r.history[i], scores, hasPlayedSince) {
				fact.Detail = new(fact.Details())
				fact.Detail.Undoes = r.undoer.marker.ID
				r.corrections.Note(&fact)
				facts = append(facts, fact)
			}
		case record.Kind.HasScore() && !r.corrections.Withdrawn(record.ID):
			hasOtherScore = true
			hasPlayedSince = hasPlayedSince || record.Seq > r.undoer.marker.Seq
		}
	}
	if r.game.IdentifyBy == backend.ByName && r.member != nil && r.member.MergedInto == "" && !hasOtherScore && len(facts) > 0 {
		facts = append(facts, r.member.About(backend.KindWithdraw, &backend.Detail{Undoes: r.undoer.marker.ID}))
	}
	return facts
}

// opposites returns the facts that take back one of the import's records, unless it no longer holds.
func (r *reversal) opposites(record *backend.Record, scores map[string]*backend.Record, hasPlayedSince bool) []backend.Record {
	detail := record.Details()
	target := scores[detail.Target]
	if target != nil {
		if r.undoer.isImports(target) || r.corrections.Withdrawn(target.ID) {
			return nil
		}
		target = r.corrections.Amended(target)
	}
	var fact backend.Record
	switch kind := record.Kind; {
	case kind == backend.KindScore && !r.corrections.Withdrawn(record.ID):
		fact = ranking.About(backend.KindVoid, record)
		fact.Detail.Withdrawn = true
	case kind == backend.KindVoid && r.corrections.Voided(detail.Target):
		fact = ranking.About(backend.KindRestore, target)
	case kind == backend.KindRestore && !r.corrections.Voided(detail.Target):
		fact = ranking.About(backend.KindVoid, target)
	case kind == backend.KindAmend && target.Score == record.Score && target.TimeSpent == record.TimeSpent:
		fact = amendmentOf(target, detail.Was.Score, detail.Was.TimeSpent)
	case kind == backend.KindHide && r.corrections.Hidden(record.UserID):
		fact = visibility(record.Person(), false)
	case kind == backend.KindUnhide && !r.corrections.Hidden(record.UserID):
		fact = visibility(record.Person(), true)
	case kind == backend.KindEdit && detail.Cause == backend.Scored && r.member != nil && !hasPlayedSince:
		return reverted(record, r.member.Person)
	case kind == backend.KindEdit && detail.Cause == backend.SheetRead:
		return reverted(record, r.person)
	case kind == backend.KindMerge && r.mayDropID(record):
		withdrawal := record.Person().About(backend.KindWithdraw, &backend.Detail{Other: detail.Other})
		return []backend.Record{record.Person().About(backend.KindMerge, &backend.Detail{Cause: backend.SheetRead}), withdrawal}
	default:
		return nil
	}
	return []backend.Record{fact}
}

// mayDropID reports whether an id that the sheet gave to a known player is still theirs, and neither a later roster
// nor a ban can rest on it.
func (r *reversal) mayDropID(merge *backend.Record) bool {
	isStillTheirs := merge.Detail.Cause == backend.SheetRead && r.member != nil && r.member.MergedInto == merge.Detail.Other
	return isStillTheirs && r.game.RosterAt < merge.Seq && !r.isBannedAlias
}

func reverted(edit *backend.Record, present backend.Person) []backend.Record {
	if !stillHolds(edit, present) {
		return nil
	}
	fact := revert(edit, present)
	fact.Detail.Cause = edit.Detail.Cause
	return []backend.Record{fact}
}
