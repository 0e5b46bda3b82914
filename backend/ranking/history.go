package ranking

import (
	"cmp"
	"slices"

	"ladder/backend"
)

// History is what has become of one submission. Its pending record, its verdicts and its score all have
// its id.
type History struct {
	First      *backend.Record // the first of them
	Score      *backend.Record // nil until it has been confirmed
	Verdicts   []*backend.Record
	Status     backend.Status
	Erased     bool
	Withdrawn  bool // its import was undone
	Amendments []*backend.Record
}

// NewHistory starts a history with the first record of a submission.
func NewHistory(entry *backend.Record) History {
	history := History{First: entry}
	history.note(entry)
	return history
}

func (h *History) note(record *backend.Record) {
	switch record.Kind {
	case backend.KindPending:
		h.Status = backend.Pending
	case backend.KindScore:
		h.Score, h.Status = record, backend.Confirmed
	case backend.KindVerdict:
		h.Verdicts = append(h.Verdicts, record)
		h.Status = record.Detail.Verdict.Status
	case backend.KindAmend:
		h.Amendments = append(h.Amendments, record)
	case backend.KindRestore:
		h.Status, h.Withdrawn = backend.Confirmed, false
	case backend.KindVoid:
		h.Withdrawn = record.Detail.Withdrawn
		if h.Status == backend.Confirmed { // otherwise it carries out a rejection
			h.Status = backend.Voided
		}
	case backend.KindErase, backend.KindErased:
		h.Status, h.Erased = backend.Voided, true
	}
}

// HistoriesOf returns, by id, the history of each submission among some records of one game.
func HistoriesOf(records []backend.Record) map[string]*History {
	histories := map[string]*History{}
	for i := range records {
		record := &records[i]
		switch history := histories[cmp.Or(record.Details().Target, record.ID)]; {
		case history != nil:
			history.note(record)
		case record.Kind == backend.KindPending, record.Kind == backend.KindScore, record.Kind == backend.KindErased:
			histories[record.ID] = new(NewHistory(record))
		case record.Kind == backend.KindErase:
			for _, history := range histories {
				if history.First.UserID == record.UserID {
					history.note(record)
				}
			}
		}
	}
	return histories
}

// VerdictOn returns the record that adds a verdict to a submission's history.
func VerdictOn(score *backend.Record, verdict *backend.Verdict) backend.Record {
	return backend.Record{Kind: backend.KindVerdict, ID: score.ID, UserID: score.UserID, Detail: &backend.Detail{Verdict: verdict}}
}

// Refused reports whether the score was rejected, and that has not been overturned.
func (h *History) Refused() bool { return h.Status == backend.Rejected || h.Status == backend.Appealed }

// Outlived reports whether the score's round has ended.
func (h *History) Outlived(game *backend.Game) bool { return h.First.Seq < game.RoundStart }

// Outcome returns the status to show. A score that still waited when its round ended will never count.
func (h *History) Outcome(game *backend.Game) (backend.Status, backend.Reason) {
	switch {
	case h.Status == backend.Confirmed, h.Status == backend.Voided:
		return h.Status, ""
	case h.Status != backend.Rejected && h.Outlived(game):
		return backend.Rejected, backend.RoundOver
	case h.Status == backend.Pending:
		return h.Status, ""
	default:
		return h.Status, h.Verdicts[len(h.Verdicts)-1].Detail.Verdict.Reason
	}
}

// AppealProblem says why the score cannot be appealed, or is nil if it can.
func (h *History) AppealProblem(game *backend.Game) *backend.Error {
	switch {
	case slices.ContainsFunc(h.Verdicts, func(v *backend.Record) bool { return v.Detail.Verdict.Status == backend.Appealed }):
		return backend.ErrAlreadyAppealed
	case h.Outlived(game):
		return backend.ErrPastRound
	case h.Status != backend.Rejected:
		return backend.ErrNotAppealable
	default:
		return nil
	}
}
