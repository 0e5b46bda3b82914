package redis

import "ladder/backend"

// Every key of a game starts with its prefix.
func (s *Store) prefix(game *backend.Game) string {
	return "leaderboard:" + game.ID + ":" + s.partition
}

// boardKey is a sorted set. Its scores are the real ones; its members are a tie-break and a user id.
func boardKey(prefix string, board backend.Board) string {
	return prefix + string(board.Scope) + ":" + string(board.Period)
}

// gameKeys are the KEYS of every script, in the order that cursor.lua names them.
func gameKeys(p string) []string {
	return []string{
		p + "cursor",  // a string: how far along the log all the others are
		p + "sizes",   // a hash: how many items each other key should have
		p + "players", // a hash: user id → encoded player
		p + "tallies", // a hash: the groups' counts and sums
	}
}

// A field of the tallies hash is one of these letters followed by tallyName.
const (
	tallyPlayers = "n"
	tallyHigh    = "h"
	tallyLow     = "l"
	tallySeqs    = "q"
)

// tallyName spells a group as its members do.
func tallyName(group backend.Group) string { return string(group.Kind) + ":" + group.Name }

// hintChannel is where instances tell each other that something has changed.
func hintChannel(topic string) string { return "leaderboard_updates:" + topic }
