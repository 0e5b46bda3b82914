package limits

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"ladder/backend"
)

const (
	// maxRefusedGames bounds the games whose refusals are remembered. A request may name any game.
	maxRefusedGames = 1000
	// refusalMemory is how long after the last refusal the organiser is still told of them.
	refusalMemory = 10 * time.Minute
	logInterval   = 10 * time.Second
)

// Refusals are the requests that one instance has lately answered with 429.
type Refusals struct {
	Count  int64     `json:"count"`
	LastAt time.Time `json:"last_at"`
	Code   string    `json:"code"` // of the last
}

func (r Refusals) isRecent(now time.Time) bool { return now.Sub(r.LastAt).Abs() < refusalMemory }

type refusalCount struct {
	mu sync.Mutex
	Refusals
}

var refusalLog = rate.Sometimes{Interval: logInterval}

// NoteRefusal tells the organiser and the operator of one. gameID is empty for a request about no game.
func (s *Service) NoteRefusal(gameID string, address Address, refusal *backend.Error) {
	s.options.Meters.Limited.Add(1)
	refusalLog.Do(func() {
		slog.Warn("answering 429; if the address is your proxy's, add it to trusted_proxies",
			"address", address.String(), "game", gameID, "error", refusal)
	})
	now := backend.MillisOf(s.options.Clock()).Time()
	refusals := getOrAdd(s.refusals, gameID, func() *refusalCount { return new(refusalCount) })
	refusals.mu.Lock()
	defer refusals.mu.Unlock()
	if !refusals.isRecent(now) {
		refusals.Count = 0
	}
	refusals.Refusals = Refusals{Count: refusals.Count + 1, LastAt: now, Code: refusal.Code}
}

func (s *Service) recentRefusals(gameID string) *Refusals {
	refusals, found := s.refusals.Peek(gameID)
	if !found {
		return nil
	}
	refusals.mu.Lock()
	defer refusals.mu.Unlock()
	if !refusals.isRecent(s.options.Clock()) {
		return nil
	}
	return new(refusals.Refusals)
}

// Gauge says how near a ceiling is.
type Gauge struct {
	Used  int64 `json:"used"`
	Limit int64 `json:"limit"`
}

// Report is what an organiser needs in order to see why entries are refused. While the limits are lifted it is
// the zero Report.
type Report struct {
	Enabled      bool      `json:"enabled"`
	RoundPlayers Gauge     `json:"round_players,omitzero"`
	RoundBytes   Gauge     `json:"round_bytes,omitzero"`
	ServerBytes  Gauge     `json:"server_bytes,omitzero"`
	Accounts     Gauge     `json:"accounts,omitzero"`
	Refused      *Refusals `json:"refused,omitempty"`
	// RefusedElsewhere is for the requests about no game, such as signing up.
	RefusedElsewhere *Refusals `json:"refused_elsewhere,omitempty"`
}

// Report describes the limits as they bear on one game. It leaves the accounts out if they cannot be counted.
func (s *Service) Report(ctx context.Context, head backend.Head) Report {
	ceiling := s.options.Round
	report := Report{
		Enabled:          true,
		RoundPlayers:     Gauge{head.Charged.Players, ceiling.Players},
		RoundBytes:       Gauge{head.Charged.Bytes, ceiling.Bytes},
		ServerBytes:      Gauge{s.openBytes.Load(), fullRounds * ceiling.Bytes},
		Refused:          s.recentRefusals(head.Game.ID),
		RefusedElsewhere: s.recentRefusals(""),
	}
	if s.options.Counter != nil && s.accounts.refresh(ctx, s.options.Clock()) == nil {
		report.Accounts = Gauge{s.accounts.rows.Load(), s.accounts.ceiling}
	}
	return report
}
