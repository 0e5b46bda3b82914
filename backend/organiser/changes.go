package organiser

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"ladder/backend"
	"ladder/backend/follower"
	"ladder/backend/lookup"
)

// Changes lists what has been done to a game in any round, the newest first. before is a position in the
// log to go back from, or 0 for its end.
func (s *Service) Changes(ctx context.Context, gameID string, before int64, limit int) ([]Change, error) {
	head, rounds, err := s.headAndRounds(ctx, gameID)
	if err != nil || before == 1 {
		return []Change{}, err
	}
	facts, err := s.listedFacts(ctx, head.Game, max(0, before-1), limit)
	if err != nil {
		return nil, err
	}
	register, err := s.options.Followers.People(ctx, head)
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
		if into := register.Member(facts[i].Details().Other); into != nil {
			changes[i].Into = &into.Person
		}
		isOfScores := facts[i].Kind == backend.KindAmend || facts[i].Kind == backend.KindImport
		if isOfScores && facts[i].Seq < head.Game.RoundStart {
			changes[i].Undoable = false
		}
	}
	return changes, nil
}

// listedFacts returns the newest facts up to a position, but for those that are only a part of another.
func (s *Service) listedFacts(ctx context.Context, game *backend.Game, upTo int64, limit int) (listed []backend.Record, _ error) {
	selection := backend.Selection{Game: game.Key, UpTo: upTo, Only: backend.Facts, NotImported: true, NewestFirst: true, Limit: limit}
	for len(listed) < limit {
		facts, err := s.options.Log.Read(ctx, selection)
		if err != nil {
			return nil, fmt.Errorf("read the changes: %w", err)
		}
		if len(facts) > 0 {
			selection.UpTo = facts[len(facts)-1].Seq - 1
		}
		isLast := len(facts) < selection.Limit || selection.UpTo == 0
		listed = append(listed, slices.DeleteFunc(facts, isPartOfAnother)...)
		if isLast {
			break
		}
		selection.Limit = min(2*selection.Limit, lookupChunk) // most changes have a part or two, but a group's rename may have thousands
	}
	return listed[:min(limit, len(listed))], nil
}

func isPartOfAnother(fact backend.Record) bool {
	detail := fact.Details()
	switch fact.Kind {
	case backend.KindAbsorb, backend.KindImporting:
		return true
	case backend.KindPeople:
		return detail.Group == nil
	default:
		return detail.Cause != ""
	}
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
		ID: fact.ID, Part: detail.Part, Undoable: isUndoable(fact), Undoes: detail.Undoes,
	}
	if group := detail.Group; group != nil {
		change.Group, change.Count = &GroupChange{group.Kind, group.From, group.To}, new(int(detail.Spans))
	}
	if was := detail.Was; fact.Kind == backend.KindEdit {
		change.Was = &Former{Name: was.Name, Groups: was.Groups}
	} else if fact.Kind == backend.KindAmend {
		change.Was = &Former{Score: new(game.Points(was.Score)), TimeSpent: backend.Seconds(was.TimeSpent)}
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
	if fact.Kind == backend.KindImport && detail.Undoes == "" {
		change.Mode = Add
		if detail.Replaces {
			change.Mode = Replace
		}
	}
	return change
}

// Rounds lists a game's rounds, the first one first.
func (s *Service) Rounds(ctx context.Context, gameID string) ([]lookup.Round, error) {
	_, rounds, err := s.headAndRounds(ctx, gameID)
	return rounds, err
}

// headAndRounds takes the rounds from the game's tracker, since an open console asks for them at every change.
func (s *Service) headAndRounds(ctx context.Context, gameID string) (head backend.Head, _ []lookup.Round, _ error) {
	timeline, err := follower.With(ctx, s.options.Followers, gameID, func(t *follower.Tracker) (_ lookup.Timeline, err error) {
		if head, err = t.Refresh(ctx); err != nil {
			return lookup.Timeline{}, err
		}
		return t.Timeline(ctx, head)
	})
	return head, timeline.Rounds, err
}

// Change is a fact from the log, as the organiser reads it.
type Change struct {
	Seq    int64              `json:"seq"`
	ID     string             `json:"id"`
	At     time.Time          `json:"at"`
	Kind   backend.RecordKind `json:"kind"`
	UserID string             `json:"user_id,omitempty"`
	Name   string             `json:"name,omitempty"`
	backend.Groups
	Score     *backend.Decimal  `json:"score,omitempty"`
	TimeSpent backend.Decimal   `json:"time_spent,omitzero"`
	Verdict   backend.Status    `json:"verdict,omitempty"`
	Count     *int              `json:"count,omitempty"`
	Mode      Mode              `json:"mode,omitempty"` // of an import
	Fields    []string          `json:"fields,omitempty"`
	Game      *backend.GameInfo `json:"game,omitempty"`
	Part      string            `json:"part,omitempty"`
	Was       *Former           `json:"was,omitempty"`
	Into      *backend.Person   `json:"into,omitempty"` // of a merge; absent where one is undone
	Group     *GroupChange      `json:"group,omitempty"`
	Undoable  bool              `json:"undoable,omitempty"` // by its kind; it may have been undone or overtaken since
	Undoes    string            `json:"undoes,omitempty"`
}

// Former is what an edit or a correction replaced.
type Former struct {
	Name string `json:"name,omitempty"`
	backend.Groups
	Score     *backend.Decimal `json:"score,omitempty"`
	TimeSpent backend.Decimal  `json:"time_spent,omitzero"`
}

// GroupChange is the rename of a group.
type GroupChange struct {
	Kind backend.GroupKind `json:"kind"`
	From string            `json:"from"`
	To   string            `json:"to"`
}
