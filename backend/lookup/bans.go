package lookup

import (
	"context"
	"fmt"
	"slices"

	"ladder/backend"
)

// laterBans returns the bans, and the liftings of bans, that were logged after a round ended. They hold in it too.
func laterBans(ctx context.Context, log backend.Log, round Round) (bans []backend.Record, _ error) {
	if round.EndedAt == nil {
		return nil, nil
	}
	later := backend.Selection{
		Game: round.Game.Key, After: round.UpTo, Only: backend.Facts, Kinds: []backend.RecordKind{backend.KindBan, backend.KindUnban},
	}
	for fact, err := range backend.Scan(ctx, log, later) {
		if err != nil {
			return nil, fmt.Errorf("read the later bans: %w", err)
		}
		if fact.ChangesBan() {
			bans = append(bans, *fact)
		}
	}
	return bans, nil
}

// usersAtOnce bounds the players in one read of the log.
const usersAtOnce = 1000

// RoundsOf returns, by round number, those of some players who have a record in each of a game's first rounds.
// A ban can change no other round, since both sides of a merge have a record in each round that it counts in.
func RoundsOf(ctx context.Context, log backend.Log, rounds []Round, userIDs []string) (map[int][]string, error) {
	if len(rounds) == 0 {
		return nil, nil
	}
	last := rounds[len(rounds)-1]
	played := map[int][]string{}
	for some := range slices.Chunk(userIDs, usersAtOnce) {
		latest := map[string]int{} // the round of each player's last record so far
		for record, err := range backend.Scan(ctx, log, backend.Selection{Game: last.Game.Key, UpTo: last.UpTo, Users: some}) {
			if err != nil {
				return nil, fmt.Errorf("read the rounds of some players: %w", err)
			}
			if number := RoundAt(rounds, record.Seq).Number; number != latest[record.UserID] {
				latest[record.UserID] = number
				played[number] = append(played[number], record.UserID)
			}
		}
	}
	return played, nil
}
