package ranking

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"ladder/backend"
)

// Story is what has become of one submission. Its pending record, its verdicts and its score all have
// its id.
type Story struct {
	Entry    *backend.Record // the first of them
	Score    *backend.Record // nil until it has been confirmed
	Verdicts []*backend.Record
	Status   backend.Status
	Erased   bool
}

// NewStory starts a story with the first record of a submission.
func NewStory(entry *backend.Record) Story {
	story := Story{Entry: entry}
	story.note(entry)
	return story
}

func (s *Story) note(record *backend.Record) {
	switch record.Kind {
	case backend.KindPending:
		s.Status = backend.Pending
	case backend.KindScore:
		s.Score, s.Status = record, backend.Confirmed
	case backend.KindVerdict:
		s.Verdicts, s.Status = append(s.Verdicts, record), record.Detail.Verdict.Status
	case backend.KindRestore:
		s.Status = backend.Confirmed
	case backend.KindVoid:
		if s.Status == backend.Confirmed { // otherwise it carries out a rejection
			s.Status = backend.Voided
		}
	case backend.KindErase, backend.KindErased:
		s.Status, s.Erased = backend.Voided, true
	}
}

// StoriesOf tells, by id, the story of each submission among some records of one game.
func StoriesOf(records []backend.Record) map[string]*Story {
	stories := map[string]*Story{}
	for i := range records {
		record := &records[i]
		switch story := stories[cmp.Or(record.Details().Target, record.ID)]; {
		case story != nil:
			story.note(record)
		case record.Kind == backend.KindPending, record.Kind == backend.KindScore, record.Kind == backend.KindErased:
			stories[record.ID] = new(NewStory(record))
		case record.Kind == backend.KindErase:
			for _, story := range stories {
				if story.Entry.UserID == record.UserID {
					story.note(record)
				}
			}
		}
	}
	return stories
}

// FindStories looks submissions up by id. game may be 0, for any.
func FindStories(ctx context.Context, log backend.Log, game backend.GameKey, ids []string) (map[string]*Story, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	found, err := log.Read(ctx, backend.Selection{Game: game, IDs: ids})
	if err != nil {
		return nil, err
	}
	records, users := map[backend.GameKey][]backend.Record{}, map[backend.GameKey][]string{}
	for _, record := range found {
		records[record.Game], users[record.Game] = append(records[record.Game], record), append(users[record.Game], record.UserID)
	}
	stories := map[string]*Story{}
	for game, own := range records {
		facts, err := log.Read(ctx, backend.Selection{Game: game, Users: users[game], Only: backend.Facts})
		if err != nil {
			return nil, err
		}
		own = append(own, facts...)
		slices.SortFunc(own, func(a, b backend.Record) int { return cmp.Compare(a.Seq, b.Seq) })
		maps.Copy(stories, StoriesOf(own))
	}
	return stories, nil
}

// FindStory looks one submission up, in whichever game, or fails with ErrUnknownScore.
func FindStory(ctx context.Context, log backend.Log, id string) (*Story, error) {
	if !backend.IsID(id) {
		return nil, backend.ErrUnknownScore
	}
	stories, err := FindStories(ctx, log, 0, []string{id})
	if story := stories[id]; story != nil && !story.Erased {
		return story, nil
	}
	return nil, cmp.Or[error](err, backend.ErrUnknownScore)
}

// VerdictOn returns the record that adds a verdict to a submission's story.
func VerdictOn(entry *backend.Record, verdict *backend.Verdict) backend.Record {
	return backend.Record{Kind: backend.KindVerdict, ID: entry.ID, UserID: entry.UserID, Detail: &backend.Detail{Verdict: verdict}}
}

// Refused reports whether the score was rejected, and that has not been overturned.
func (s *Story) Refused() bool { return s.Status == backend.Rejected || s.Status == backend.Appealed }

// Outlived reports whether the score's round has ended.
func (s *Story) Outlived(game *backend.Game) bool { return s.Entry.Seq < game.RoundStart }

// Outcome returns the status to show. A score that still waited when its round ended will never count.
func (s *Story) Outcome(game *backend.Game) (backend.Status, backend.Reason) {
	switch {
	case s.Status == backend.Confirmed, s.Status == backend.Voided:
		return s.Status, ""
	case s.Status != backend.Rejected && s.Outlived(game):
		return backend.Rejected, backend.RoundOver
	case s.Status == backend.Pending:
		return s.Status, ""
	default:
		return s.Status, s.Verdicts[len(s.Verdicts)-1].Detail.Verdict.Reason
	}
}

// AppealProblem says why the score cannot be appealed, or is nil if it can.
func (s *Story) AppealProblem(game *backend.Game) *backend.Error {
	switch {
	case slices.ContainsFunc(s.Verdicts, func(v *backend.Record) bool { return v.Detail.Verdict.Status == backend.Appealed }):
		return backend.ErrAlreadyAppealed
	case s.Outlived(game):
		return backend.ErrPastRound
	case s.Status != backend.Rejected:
		return backend.ErrNotAppealable
	default:
		return nil
	}
}
