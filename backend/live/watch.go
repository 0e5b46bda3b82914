package live

import (
	"ladder/backend"
	"ladder/backend/calendar"
)

// Watch says what a stream carries.
type Watch struct {
	GameID    string
	Dimension calendar.Dimension // the zero Dimension is all time
	// Format is nil for the one that suits any game.
	Format *Format
	// Top is the length of the table. With 0 the stream carries only the player's standing.
	Top int
	// Player is whose standing is carried, if it has a UserID.
	Player backend.Person

	// Deltas allows a table to be sent as its difference from the last one.
	Deltas bool
	// LastEventID names the table that the watcher has already.
	LastEventID string
}

// WholeTables starts the id lines of a stream that has not asked for deltas. A browser sends the last one
// back unbidden when it reconnects, and that must not be taken for asking.
const WholeTables = "whole."

// WatchGroup is the audience of one board.
type WatchGroup struct {
	GameID    string             `json:"game_id"`
	Dimension calendar.Dimension `json:"dimension"`
	Watchers  int                `json:"watchers"`
}
