package organiser

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"ladder/backend"
	"ladder/backend/boards"
	"ladder/backend/calendar"
	"ladder/backend/lib/packed"
	"ladder/backend/lookup"
	"ladder/backend/ranking"
	"ladder/backend/sheets"
)

// Export returns one board of one round, under the rules that it had. It reads the log up to a fixed point
// rather than the ranks, so it is of one moment however long the download takes.
func (s *Service) Export(ctx context.Context, view boards.View) (sheets.Export, error) {
	rounds, err := s.Rounds(ctx, view.GameID)
	if err != nil {
		return sheets.Export{}, err
	}
	number := cmp.Or(view.Round, len(rounds))
	if number < 1 || number > len(rounds) {
		return sheets.Export{}, backend.ErrUnknownRound.With(number)
	}
	round := rounds[number-1]
	game := round.Game
	e := &exporter{options: s.options, game: game, group: view.Group, round: round}
	if e.span, err = s.options.Boards.SpanOf(game, view, *cmp.Or(round.EndedAt, new(s.options.Clock()))); err != nil {
		return sheets.Export{}, err
	}
	if e.fold, err = lookup.NewFold(ctx, s.options.Log, s.options.Sorter, round); err != nil {
		return sheets.Export{}, err
	}
	e.findsNamesakes = number < len(rounds) && game.IdentifyBy == backend.ByName
	if number == len(rounds) && game.IdentifyBy == backend.ByName {
		if e.uses.IDs, err = s.needsIDs(ctx, game.ID); err != nil {
			return sheets.Export{}, err
		}
	}
	return sheets.Export{
		Game: game, Round: number, Span: e.span, Uses: &e.uses,
		Standings: e.standings(ctx), Attempts: e.attempts(ctx),
		Groups: func(kind backend.GroupKind) ([]ranking.GroupRow, error) { return e.groups(ctx, kind) },
	}, nil
}

// needsIDs asks the register, which also knows the namesakes who are hidden or only on the roster.
func (s *Service) needsIDs(ctx context.Context, gameID string) (bool, error) {
	head, err := s.options.Followers.Head(ctx, gameID)
	if err != nil {
		return false, err
	}
	register, err := s.options.Followers.People(ctx, head)
	return err == nil && register.NeedsIDs(), err
}

type exporter struct {
	options Options
	game    *backend.Game
	round   lookup.Round
	fold    *lookup.Fold
	span    calendar.Span
	group   backend.Group
	uses    sheets.Uses
	// findsNamesakes is set for an earlier round, whose players the register no longer knows.
	findsNamesakes bool
}

func (e *exporter) includes(groups backend.Groups) bool {
	return e.group == backend.Everyone || ranking.SameGroup(groups.Group(e.group.Kind), e.group)
}

// players yields those who are on the board, and notes which columns the round's players need.
func (e *exporter) players(ctx context.Context) iter.Seq2[*backend.Player, error] {
	return func(yield func(*backend.Player, error) bool) {
		var named packed.Map
		for player, err := range e.fold.Players(ctx, e.span) {
			if err != nil {
				yield(nil, err)
				return
			}
			e.uses.Teams = e.uses.Teams || player.Team != ""
			if e.findsNamesakes && !e.uses.IDs {
				key := ranking.IDOfName(player.Name, player.Department)
				_, isNamesake := named.Get(key)
				e.uses.IDs = isNamesake || !ranking.IsIDOfName(player.UserID)
				named.Set(key, nil)
			}
			if e.includes(player.Groups) && !yield(player, nil) {
				return
			}
		}
	}
}

func (e *exporter) standings(ctx context.Context) iter.Seq2[ranking.Row, error] {
	return func(yield func(ranking.Row, error) bool) {
		numbering := ranking.NumberFrom(e.game, e.span.Period, 0, 0)
		for player, err := range e.options.Sorter.Sort(ctx, e.game, e.span.Period, e.players(ctx)) {
			if err != nil {
				yield(ranking.Row{}, err)
				return
			}
			if !yield(numbering.Next(player), nil) {
				return
			}
		}
	}
}

func (e *exporter) groups(ctx context.Context, kind backend.GroupKind) ([]ranking.GroupRow, error) {
	tallier := ranking.NewTallier(e.game, e.options.Followers.Layout(), kind, e.span.Period)
	for player, err := range e.players(ctx) {
		if err != nil {
			return nil, err
		}
		tallier.Add(player)
	}
	return ranking.GroupRows(e.game, e.span.Period, backend.Window{Tallies: tallier.Table()}), nil
}

// attempts gives each score to its player as they are now, so that renames, moves and merges survive an import.
func (e *exporter) attempts(ctx context.Context) iter.Seq2[ranking.Attempt, error] {
	return func(yield func(ranking.Attempt, error) bool) {
		changed, err := e.changedPlayers(ctx)
		if err != nil {
			yield(ranking.Attempt{}, err)
			return
		}
		edited := e.editedPlayers()
		for score, err := range e.game.EachShown(backend.Scan(ctx, e.options.Log, e.round.Select(backend.Scores))) {
			if err != nil {
				yield(ranking.Attempt{}, err)
				return
			}
			attempt := e.fold.Corrections.Attempt(e.game, score)
			if now, found := changed[e.fold.Corrections.Owner(score.UserID)]; found {
				if e.game.IdentifyBy == backend.ByName && !edited[now.UserID] {
					now = spelledAs(now, score)
				}
				attempt.UserID, attempt.Name, attempt.Groups = now.UserID, cmp.Or(now.Name, now.UserID), now.Groups
				attempt.Hidden = e.fold.Corrections.Hidden(now.UserID)
			}
			isExported := e.includes(attempt.Groups) && e.isInSpan(score) && !e.fold.Corrections.Withdrawn(score.ID)
			if isExported && !yield(attempt, nil) {
				return
			}
		}
	}
}

// editedPlayers returns those whose spelling no longer comes from their own first score.
func (e *exporter) editedPlayers() map[string]bool {
	edited := map[string]bool{}
	for i := range e.fold.Facts {
		if fact := &e.fold.Facts[i]; fact.Kind == backend.KindEdit && fact.Detail.Cause != backend.Scored || fact.Kind == backend.KindAbsorb {
			edited[fact.UserID] = true
		}
	}
	return edited
}

// spelledAs keeps the way in which a score typed its player's name and department.
func spelledAs(person backend.Person, score *backend.Record) backend.Person {
	if ranking.Comparable(person.Name) == ranking.Comparable(score.Name) {
		person.Name = score.Name
	}
	if typed := score.Group(backend.Department); ranking.SameGroup(person.Group(backend.Department), typed) {
		person.Join(typed)
	}
	return person
}

func (e *exporter) isInSpan(score *backend.Record) bool {
	return e.span.Period == calendar.Forever || e.span.Holds(score.SubmittedAt.Time()) && !score.Details().AllTimeOnly
}

// changedPlayers returns, as they are now, just those players whom one of their scores describes otherwise.
func (e *exporter) changedPlayers(ctx context.Context) (map[string]backend.Person, error) {
	changed := map[string]backend.Person{}
	folder := ranking.FolderFor(e.game, calendar.Always)
	player := &backend.Player{}
	var scoredAs []backend.Person // the first two ways in which the player's scores describe them
	finish := func() {
		if len(scoredAs) == 0 {
			return
		}
		if now := present(player, scoredAs[0]); len(scoredAs) > 1 || now != scoredAs[0] {
			changed[player.UserID] = now
		}
	}
	for record, err := range e.fold.ByPlayer(ctx) {
		if err != nil {
			return nil, err
		}
		if record.UserID != player.UserID {
			finish()
			player, scoredAs = e.fold.Corrections.NewPlayer(record.UserID), scoredAs[:0]
		}
		folder.Count(player, record, e.fold.Corrections)
		if record.Kind == backend.KindScore && len(scoredAs) < 2 && !slices.Contains(scoredAs, record.Person()) {
			scoredAs = append(scoredAs, record.Person())
		}
	}
	finish()

	// The records of those who have a part in a merge are not together.
	selection := e.round.Select(0)
	for i := range e.fold.Facts {
		if e.fold.Facts[i].Kind == backend.KindAbsorb && e.fold.Facts[i].Details().Cause != backend.SheetRead {
			selection.Users = append(selection.Users, e.fold.Facts[i].UserID)
		}
	}
	selection.Users = slices.Compact(slices.Sorted(slices.Values(selection.Users)))
	histories, err := lookup.ByUser(ctx, e.options.Log, selection)
	for userID, history := range histories {
		changed[userID] = folder.Replay(userID, e.game.Shown(history), 0).Person
	}
	return changed, err
}

// present returns who a folded player is. The fold has no name for one whose scores are all voided.
func present(player *backend.Player, scoredAs backend.Person) backend.Person {
	if len(player.Entries) > 0 {
		return player.Person
	}
	if player.Introduced {
		scoredAs.Groups = player.Groups
	}
	scoredAs.Name = cmp.Or(player.Name, scoredAs.Name)
	return scoredAs
}
