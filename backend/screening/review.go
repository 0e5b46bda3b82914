package screening

import (
	"context"
	"strings"

	"ladder/backend"
	"ladder/backend/ranking"
)

const maxMessage = 1000

// Appeal implements backend.Review.
func (s *Service) Appeal(ctx context.Context, scoreID, message string, caller backend.Caller) error {
	message, err := cleanMessage("message", message)
	if err != nil {
		return err
	} else if message == "" {
		return backend.ErrRequired.On("message")
	}
	entry, gameID, err := s.find(ctx, scoreID)
	if err != nil {
		return err
	}
	if err := s.Ledger.MayActFor(ctx, gameID, caller, entry.UserID); err != nil {
		return err
	}
	return s.amend(ctx, gameID, entry, func(batch *backend.Batch, story *ranking.Story, _ []backend.Record) error {
		if problem := story.AppealProblem(batch.Game); problem != nil {
			return problem
		}
		_, reason := story.Outcome(batch.Game)
		batch.Add(ranking.VerdictOn(entry, &backend.Verdict{Status: backend.Appealed, Was: story.Status, Reason: reason, Text: message}))
		return nil
	})
}

// Rule implements backend.Review.
func (s *Service) Rule(ctx context.Context, scoreID string, confirm bool, note string) (backend.Case, error) {
	note, err := cleanMessage("note", note)
	if err != nil {
		return backend.Case{}, err
	}
	entry, gameID, err := s.find(ctx, scoreID)
	if err != nil {
		return backend.Case{}, err
	}
	err = s.amend(ctx, gameID, entry, func(batch *backend.Batch, story *ranking.Story, history []backend.Record) error {
		verdict := &backend.Verdict{Status: backend.Rejected, Was: story.Status, Reason: backend.AdminRejected, Text: note}
		if confirm {
			verdict.Status, verdict.Reason = backend.Confirmed, ""
		}
		switch {
		case story.Status == verdict.Status:
			return nil
		case story.Outlived(batch.Game):
			return backend.ErrPastRound
		}
		batch.Add(ranking.VerdictOn(entry, verdict))
		switch {
		case confirm && story.Score == nil:
			return confirmLate(batch, story, history)
		case confirm:
			batch.Add(ranking.About(backend.KindRestore, story.Score))
		case story.Status == backend.Confirmed:
			batch.Add(ranking.About(backend.KindVoid, story.Score))
		}
		return nil
	})
	if err != nil {
		return backend.Case{}, err
	}
	return s.Case(ctx, scoreID)
}

// confirmLate checks the limit on a total again, since a rejected score has not counted towards it.
func confirmLate(batch *backend.Batch, story *ranking.Story, history []backend.Record) error {
	var changes []*backend.Record
	var round []backend.Record
	for i, record := range history {
		if changesPlayer(&record) {
			changes = append(changes, &history[i])
		}
		if record.Seq > batch.Game.RoundStart && record.ID != story.Entry.ID {
			round = append(round, record)
		}
	}
	usage := map[string]ranking.Usage{}
	ranking.AddUsage(usage, ranking.StoriesOf(round))
	if problem := usage[story.Entry.UserID].Plus(story.Entry).Check(batch.Game); problem != nil {
		return problem
	}
	batch.Add(confirmation(story.Entry, changes))
	return nil
}

// find returns the first record of a submission, and the id of its game.
func (s *Service) find(ctx context.Context, scoreID string) (*backend.Record, string, error) {
	story, err := ranking.FindStory(ctx, s.Store, scoreID)
	if err != nil {
		return nil, "", err
	}
	gameID, err := s.Ledger.GameOf(ctx, story.Entry.Game)
	return story.Entry, gameID, err
}

// amend lets decide add to a submission's story, given the story and its player's records from one
// read under the game's lock.
func (s *Service) amend(ctx context.Context, gameID string, entry *backend.Record, decide func(*backend.Batch, *ranking.Story, []backend.Record) error) error {
	_, err := s.Ledger.Commit(ctx, gameID, func(batch *backend.Batch) error {
		history, err := s.Read(ctx, backend.Selection{
			Game: batch.Game.Key, Users: []string{entry.UserID}, After: min(entry.Seq-1, batch.Game.RoundStart),
		})
		if err != nil {
			return err
		}
		story := ranking.StoriesOf(history)[entry.ID]
		if story == nil || story.Erased {
			return backend.ErrUnknownScore
		}
		return decide(batch, story, history)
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
