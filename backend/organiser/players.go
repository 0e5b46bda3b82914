package organiser

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"ladder/backend"
	"ladder/backend/calendar"
	"ladder/backend/lookup"
	"ladder/backend/people"
	"ladder/backend/ranking"
)

// Player is one person as the organiser sees them, whether or not a board shows them.
type Player struct {
	backend.Person
	Hidden     bool                          `json:"hidden"`
	Banned     bool                          `json:"banned,omitempty"`
	OnRoster   bool                          `json:"on_roster"`
	Namesake   bool                          `json:"namesake"` // someone else has the name too, where players go by name
	MergedInto string                        `json:"merged_into,omitempty"`
	Score      *backend.Decimal              `json:"score"` // with what a freeze holds back
	Parts      map[string]ranking.PartResult `json:"parts,omitempty"`

	isKnown  bool           // to the round or to the register
	isFolded bool           // the ranks have something of them, or will once a freeze ends
	public   backend.Groups // those that the public boards have them in
}

// shown gives a player who has no name their id for one.
func (p Player) shown() Player {
	p.Name = cmp.Or(p.Name, p.UserID)
	return p
}

// players describes some users as of a head. It asks the log, which also knows those who are hidden, held back
// by a freeze or waiting for a verdict.
func (s *Service) players(ctx context.Context, head backend.Head, userIDs ...string) (map[string]Player, error) {
	register, err := s.options.Followers.People(ctx, head)
	if err != nil {
		return nil, err
	}
	game := head.Game
	players := make(map[string]Player, len(userIDs))
	for some := range slices.Chunk(userIDs, lookupChunk) {
		histories, err := lookup.ByUser(ctx, s.options.Log, backend.Selection{Game: game.Key, After: game.RoundStart, UpTo: head.Seq, Users: some})
		if err != nil {
			return nil, err
		}
		folder := ranking.FolderFor(game, calendar.Always)
		for _, userID := range some {
			players[userID] = describe(game, folder, register, userID, game.Shown(histories[userID]))
		}
	}
	return players, nil
}

func describe(game *backend.Game, folder *ranking.Folder, register *people.Register, userID string, history []backend.Record) Player {
	folded, member := folder.Replay(userID, history, 0), register.Member(userID)
	player := Player{
		Person: personOf(folded, member, history), Hidden: ranking.CorrectionsOf(history).Hidden(userID), Parts: ranking.PartResults(game, userID, history, 0),
		isKnown: len(history) > 0 || member != nil, isFolded: !folded.IsBlank(), public: folded.Groups,
	}
	player.Banned = register.IsBanned(userID)
	if game.FrozenAt != 0 {
		player.public = folder.Replay(userID, history, game.FrozenAt).Groups
	}
	if entry := folded.Entry(calendar.Forever); entry != nil {
		player.Score = new(game.Points(entry.Score))
	}
	if member == nil {
		return player
	}
	player.public = player.public.Or(member.Groups)
	player.OnRoster, player.MergedInto = member.OnRoster, member.MergedInto
	player.Namesake = len(register.Namesakes(member.Name)) > 1
	return player
}

// personOf returns who a player is, given their fold and the register's member, which may be nil.
func personOf(folded *backend.Player, member *people.Member, history []backend.Record) backend.Person {
	person := folded.Person
	switch {
	case len(folded.Entries) > 0:
	case member != nil:
		person.Name, person.Groups = cmp.Or(person.Name, member.Name), person.Or(member.Groups)
	case !folded.Introduced:
		person = lastNamed(folded.UserID, history)
	}
	return person
}

// lastNamed stands in for the fold, which knows nothing of a player with no score that counts.
func lastNamed(userID string, history []backend.Record) backend.Person {
	person, corrections := backend.Person{UserID: userID}, ranking.CorrectionsOf(history)
	for _, record := range history {
		givesName := record.Kind.HasScore() && !corrections.Withdrawn(record.ID) || record.Kind == backend.KindProfile
		if givesName && record.Name != "" && record.UserID == userID {
			person = record.Person()
		}
	}
	return person
}

// player describes one user, or fails with ErrUnknownPlayer.
func (s *Service) player(ctx context.Context, head backend.Head, userID string) (Player, error) {
	if err := ranking.CheckUserID(userID); err != nil {
		return Player{}, err
	}
	players, err := s.players(ctx, head, userID)
	if err == nil && !players[userID].isKnown {
		err = backend.ErrUnknownPlayer
	}
	return players[userID], err
}

// Player returns someone who has a score in the round, is on the roster, or was changed by the organiser.
func (s *Service) Player(ctx context.Context, gameID, userID string) (Player, error) {
	head, err := s.options.Followers.Head(ctx, gameID)
	if err != nil {
		return Player{}, err
	}
	player, err := s.player(ctx, head, userID)
	return player.shown(), err
}

// usersOf returns the players that some records are about, each once.
func usersOf(records []backend.Record) []string {
	return slices.Collect(maps.Keys(ranking.ByUser(records)))
}
