package screening

import (
	"context"
	"fmt"
	"strings"

	"ladder/backend"
	"ladder/backend/auth"
	"ladder/backend/lookup"
	"ladder/backend/ranking"
)

const maxMessage = 1000

// Appeal sends a rejected score back to the admin, with its player's message.
func (s *Service) Appeal(ctx context.Context, scoreID, message string, caller auth.Caller) error {
	message, err := cleanMessage("message", message)
	if err != nil {
		return err
	}
	if message == "" {
		return backend.ErrRequired.On("message")
	}
	history, game, err := s.find(ctx, scoreID)
	if err != nil {
		return err
	}
	if err := s.options.Intake.MayActFor(ctx, game.ID, caller, history.First.UserID); err != nil {
		return err
	}
	return s.amend(ctx, game.ID, history.First, func(batch *backend.Batch, history *ranking.History, _ []backend.Record) error {
		if problem := history.AppealProblem(batch.Game); problem != nil {
			return problem
		}
		_, reason := history.Outcome(batch.Game)
		batch.Add(ranking.VerdictOn(history.First, &backend.Verdict{Status: backend.Appealed, Was: history.Status, Reason: reason, Text: message}))
		return nil
	})
}

// Rule confirms or rejects a score, and returns once that is ranked. It overrules whatever was decided
// before, unless that differs from what the caller has seen.
func (s *Service) Rule(ctx context.Context, scoreID string, confirm bool, note string, seen ...backend.Seen) (Case, error) {
	note, err := cleanMessage("note", note)
	if err != nil {
		return Case{}, err
	}
	history, game, err := s.find(ctx, scoreID)
	if err != nil {
		return Case{}, err
	}
	err = s.amend(ctx, game.ID, history.First, func(batch *backend.Batch, history *ranking.History, records []backend.Record) error {
		status, _ := history.Outcome(batch.Game)
		if err := batch.CheckSeen(seen, backend.Versions{backend.PartStatus: string(status)}); err != nil {
			return err
		}
		verdict := &backend.Verdict{Status: backend.Rejected, Was: history.Status, Reason: backend.AdminRejected, Text: note}
		if confirm {
			verdict = &backend.Verdict{Status: backend.Confirmed, Was: history.Status, Text: note}
		}
		switch {
		case history.Status == verdict.Status:
			return nil
		case history.Outlived(batch.Game):
			return backend.ErrPastRound
		}
		batch.Add(ranking.VerdictOn(history.First, verdict))
		switch {
		case confirm && history.Score == nil:
			return confirmLate(batch, history, records)
		case confirm:
			batch.Add(ranking.About(backend.KindRestore, history.Score))
		case history.Status == backend.Confirmed:
			batch.Add(ranking.About(backend.KindVoid, history.Score))
		}
		return nil
	})
	if err != nil {
		return Case{}, err
	}
	return s.Case(ctx, scoreID)
}

// confirmLate checks the limit on a total again, since a rejected score has not counted towards it.
func confirmLate(batch *backend.Batch, history *ranking.History, records []backend.Record) error {
	var changes []*backend.Record
	var round []backend.Record
	for i, record := range records {
		if changesPlayer(&record) {
			changes = append(changes, &records[i])
		}
		if record.Seq > batch.Game.RoundStart && record.ID != history.First.ID {
			round = append(round, record)
		}
	}
	if problem := ranking.UsageOf(history.First.UserID, round).Plus(history.First).Check(batch.Game); problem != nil {
		return problem
	}
	batch.Add(confirmation(history.First, changes))
	return nil
}

// find returns what has become of a submission, and its game as it is now.
func (s *Service) find(ctx context.Context, scoreID string) (*ranking.History, *backend.Game, error) {
	history, err := lookup.History(ctx, s.options.Store, scoreID)
	if err != nil {
		return nil, nil, err
	}
	head, err := s.headOf(ctx, history.First.Game)
	return history, head.Game, err
}

// amend lets decide add records about a submission. It first reads the submission's history again, with
// its player's other records, under the game's lock: a verdict may have come meanwhile.
func (s *Service) amend(ctx context.Context, gameID string, entry *backend.Record, decide func(*backend.Batch, *ranking.History, []backend.Record) error) error {
	_, err := s.options.Intake.Commit(ctx, gameID, func(batch *backend.Batch) error {
		records, err := s.options.Store.Read(ctx, backend.Selection{
			Game: batch.Game.Key, Users: []string{entry.UserID}, After: min(entry.Seq-1, batch.Game.RoundStart),
		})
		if err != nil {
			return fmt.Errorf("read the player's records: %w", err)
		}
		history := ranking.HistoriesOf(records)[entry.ID]
		if history == nil || history.Erased {
			return backend.ErrUnknownScore
		}
		return decide(batch, history, records)
	})
	return err
}

// cleanMessage trims and checks text that may have several lines.
func cleanMessage(field, text string) (string, error) {
	text = strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n"))
	if problem := ranking.CheckText(field, strings.NewReplacer("\n", " ", "\t", " ").Replace(text), maxMessage); problem != nil {
		return "", problem
	}
	return text, nil
}
