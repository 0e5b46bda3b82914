package backend

// Live pushes changes to watchers.
type Live interface{ Groups() []WatchGroup }

// WatchGroup counts the watchers of one board.
type WatchGroup struct {
	GameID    string    `json:"game_id"`
	Dimension Dimension `json:"dimension"`
	Watchers  int       `json:"watchers"`
}
