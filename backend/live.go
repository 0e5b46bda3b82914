package backend

import (
	"context"
	"encoding/json"
	"net/http"
)

// Live pushes changes to watchers. A method that returns an error has written nothing.
type Live interface {
	// ServeEvents takes the connection over as a stream of server-sent events, and returns at once.
	ServeEvents(w http.ResponseWriter, r *http.Request, watch Watch) error
	// ServeSocket carries the same messages over a WebSocket, and returns when that closes.
	ServeSocket(w http.ResponseWriter, r *http.Request, watch Watch) error
	// Snapshot returns the message that a new stream would start with.
	Snapshot(ctx context.Context, watch Watch) (json.RawMessage, error)
	// Groups lists the boards that are being watched on this instance.
	Groups() []WatchGroup
}

// Watch says what a stream carries.
type Watch struct {
	GameID    string
	Dimension Dimension // the zero Dimension is all time
	// AsQuiz asks for the quiz's own messages, which know of departments.
	AsQuiz bool
	// Top is the length of the table. With 0 the stream carries only the player's standing.
	Top int
	// Player is whose standing is carried, if it has a UserID.
	Player Person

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
	GameID    string    `json:"game_id"`
	Dimension Dimension `json:"dimension"`
	Watchers  int       `json:"watchers"`
}
