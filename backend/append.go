package backend

// PlannedAppend is an append, with the look-ups that it will need. A log that is a round trip
// away makes those as it locks the game.
type PlannedAppend struct {
	Game   GameKey
	Decide Decide
	// IsQuick lets it share a commit with other games, which then wait for its Decide.
	IsQuick bool

	UserIDs, RecordIDs []string
	// These are set before Decide is called, and are as current as its head. They may hold more than was asked for.
	Users   map[string]User
	Records []Record // of the game, in order
}
