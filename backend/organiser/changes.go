package organiser

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"ladder/backend"
	"ladder/backend/lookup"
)

// Changes lists what has been done to a game in any round, the newest first. before is a position in the
// log to go back from, or 0 for its end.
func (s *Service) Changes(ctx context.Context, gameID string, before int64, limit int) ([]Change, error) {
	head, err := s.options.Followers.Head(ctx, gameID)
	if err != nil || before == 1 {
		return []Change{}, err
	}
	facts, err := s.options.Log.Read(ctx, backend.Selection{
		Game: head.Game.Key, UpTo: max(0, before-1), Only: backend.Facts, NewestFirst: true, Limit: limit,
	})
	if err != nil {
		return nil, fmt.Errorf("read the changes: %w", err)
	}
	rounds, err := lookup.Rounds(ctx, s.options.Log, head)
	if err != nil {
		return nil, err
	}
	verdicts, err := s.verdictsBehind(ctx, head.Game, facts)
	if err != nil {
		return nil, err
	}
	changes := make([]Change, len(facts))
	for i := range facts {
		changes[i] = changeOf(lookup.RoundAt(rounds, facts[i].Seq).Game, &facts[i])
		changes[i].Verdict = verdicts[facts[i].Seq]
	}
	return changes, nil
}

// verdictsBehind finds, by position, the voids and restores that carry out a verdict. Each is logged
// directly after its verdict.
func (s *Service) verdictsBehind(ctx context.Context, game *backend.Game, facts []backend.Record) (map[int64]backend.Status, error) {
	var scoreIDs []string
	for i := range facts {
		if facts[i].Kind == backend.KindVoid || facts[i].Kind == backend.KindRestore {
			scoreIDs = append(scoreIDs, facts[i].Details().Target)
		}
	}
	histories, err := lookup.Histories(ctx, s.options.Log, game.Key, scoreIDs)
	verdicts := map[int64]backend.Status{}
	for i := range facts {
		history := histories[facts[i].Details().Target]
		if history == nil {
			continue
		}
		for _, verdict := range history.Verdicts {
			if verdict.Seq == facts[i].Seq-1 {
				verdicts[facts[i].Seq] = verdict.Detail.Verdict.Status
			}
		}
	}
	return verdicts, err
}

// changeOf takes the game as it was in the fact's round, whose decimals a voided score has.
func changeOf(game *backend.Game, fact *backend.Record) Change {
	detail := fact.Details()
	change := Change{
		Seq: fact.Seq, At: fact.At.Time(), Kind: fact.Kind, Fields: detail.Fields,
		UserID: fact.UserID, Name: cmp.Or(fact.Name, fact.UserID), Groups: fact.Groups,
	}
	if detail.Target != "" {
		change.Score, change.TimeSpent = new(game.Points(fact.Score)), backend.Seconds(fact.TimeSpent)
	}
	if detail.State != nil {
		change.Game = new(detail.State.FullInfo(change.At))
	}
	if fact.Kind == backend.KindImport || fact.Kind == backend.KindRoster {
		change.Count = new(detail.Count + len(detail.Roster))
	}
	return change
}

// Rounds lists a game's rounds, the first one first.
func (s *Service) Rounds(ctx context.Context, gameID string) ([]lookup.Round, error) {
	head, err := s.options.Followers.Head(ctx, gameID)
	if err != nil {
		return nil, err
	}
	return lookup.Rounds(ctx, s.options.Log, head)
}

// Change is a fact from the log, as the organiser reads it.
type Change struct {
	Seq    int64              `json:"seq"`
	At     time.Time          `json:"at"`
	Kind   backend.RecordKind `json:"kind"`
	UserID string             `json:"user_id,omitempty"`
	Name   string             `json:"name,omitempty"`
	backend.Groups
	Score     *backend.Decimal  `json:"score,omitempty"`
	TimeSpent backend.Decimal   `json:"time_spent,omitzero"`
	Verdict   backend.Status    `json:"verdict,omitempty"`
	Count     *int              `json:"count,omitempty"`
	Fields    []string          `json:"fields,omitempty"`
	Game      *backend.GameInfo `json:"game,omitempty"`
}
