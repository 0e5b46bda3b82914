package redis

import (
	"strconv"

	"ladder/backend"
	"ladder/backend/social"
)

// rankKeysPattern matches the keys of every game.
const rankKeysPattern = "leaderboard:*"

// gameKeys names the keys of one edition of a game, or of one partition of that. It is the prefix that they share.
type gameKeys string

func (s *Store) keysOf(game *backend.Game) gameKeys {
	if game.Edition > 0 {
		return gameKeys("leaderboard:" + game.ID + ":e" + strconv.Itoa(game.Edition) + ":" + s.partition)
	}
	return gameKeys("leaderboard:" + game.ID + ":" + s.partition)
}

func partitionName(index int) string { return "p" + strconv.Itoa(index) + ":" }

// cursor is a string that says how far along the log all the other keys are.
func (k gameKeys) cursor() string { return string(k) + "cursor" }

// sizes is a hash that says how many items each of the other hashes and each board should have.
func (k gameKeys) sizes() string { return string(k) + "sizes" }

// players is a hash from user id to encoded player.
func (k gameKeys) players() string { return string(k) + "players" }

// parts is a hash from partField to encoded part.
func (k gameKeys) parts() string { return string(k) + "parts" }

// tallies is a hash from a group's id to its encoded tally.
func (k gameKeys) tallies() string { return string(k) + "tallies" }

// expiries is a sorted set of the boards that have a lifetime, by the time at which it ends.
func (k gameKeys) expiries() string { return string(k) + "expiries" }

// board is a sorted set. Its scores are the real ones; its members are a tie-break and a user id.
// A table of groups is one too, with the keys of ranking.GroupKey.
func (k gameKeys) board(board backend.Board) string {
	return string(k) + string(board.Scope) + ":" + string(board.Period)
}

// forScripts returns the KEYS of every script, in the order that ranks.lua names them.
func (k gameKeys) forScripts() []string {
	return []string{k.cursor(), k.sizes(), k.players(), k.tallies(), k.parts()}
}

// partField names a part in the parts hash. No user id holds a line break.
func partField(id backend.PartID) string { return id.UserID + "\n" + id.Key }

// hintChannel is where instances tell each other that something has changed.
func hintChannel(topic string) string { return "leaderboard_updates:" + topic }

// circleKeys are a set of user ids, "friends:USER" or "followers:USER", and its label: "STAMP SIZE".
func circleKeys(circle social.Circle) []string {
	return []string{string(circle.Side) + ":" + circle.UserID, string(circle.Side) + "_stamp:" + circle.UserID}
}

// draftKey is where a set is put together before it replaces a circle's.
func draftKey(circle social.Circle) string { return "circle_draft:" + circle.Stamp }

// onlineKey holds the moment, in milliseconds, until which a player counts as online.
func onlineKey(userID string) string { return "online:" + userID }
