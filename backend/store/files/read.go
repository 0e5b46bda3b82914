package files

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"

	"ladder/backend"
	"ladder/backend/ranking"
)

// Read returns the selected records in order, from memory.
func (l *Log) Read(_ context.Context, selection backend.Selection) ([]backend.Record, error) {
	if selection.Game == 0 && len(selection.IDs) == 0 {
		return nil, errors.New("a selection needs a game or ids")
	}
	found := l.candidates(selection)
	var selected []backend.Record
	for i := range found.count {
		if selection.NewestFirst {
			i = found.count - 1 - i
		}
		record := found.at(i)
		if !matches(&record, &selection) {
			continue
		}
		if selected == nil {
			selected = make([]backend.Record, 0, min(found.count, cmp.Or(selection.Limit, found.count), roomAtFirst))
		}
		selected = append(selected, record)
		if len(selected) == selection.Limit {
			break
		}
	}
	return selected, nil
}

// roomAtFirst spares a pass over the log the copying of each chunk as it grows.
const roomAtFirst = 5000

// candidates are some records in order: those at seqs, or if that is nil, all that follow after.
type candidates struct {
	records records
	after   int64
	seqs    []int64
	count   int
}

func (c *candidates) at(i int) backend.Record {
	if c.seqs != nil {
		return c.records.at(int(c.seqs[i] - 1))
	}
	return c.records.at(int(c.after) + i)
}

// candidates narrows a selection down through the best index. Stored records never change, so the
// result is good after the lock is gone.
func (l *Log) candidates(selection backend.Selection) candidates {
	l.mu.RLock()
	defer l.mu.RUnlock()
	if l.head.Game == nil || selection.Game != 0 && selection.Game != l.head.Game.Key {
		return candidates{}
	}
	after, upTo := min(selection.After, l.head.Seq), l.head.Seq
	if selection.UpTo != 0 {
		upTo = max(after, min(upTo, selection.UpTo))
	}
	var seqs []int64
	switch {
	case len(selection.IDs) > 0:
		for _, id := range selection.IDs {
			seqs = l.appendSeqs(seqs, l.byID.Candidates(id), after, func(found label) bool { return found.id == id })
		}
	case len(selection.Users) > 0:
		for _, userID := range slices.Compact(slices.Sorted(slices.Values(selection.Users))) {
			seqs = l.appendSeqs(seqs, l.byUser.Candidates(userID), after, func(found label) bool { return found.userID == userID })
		}
	case len(selection.Positions) > 0:
		seqs = slices.Clone(selection.Positions)
	case selection.Only != 0 && selection.Only != backend.Scores:
		for _, fact := range slices.Backward(l.records.facts) {
			if fact.Seq <= after {
				break
			}
			if fact.Kind.Class() == selection.Only { // a poll for events must not pay for each fact since the last one
				seqs = append(seqs, fact.Seq)
			}
		}
	default:
		return candidates{records: l.records, after: after, count: int(upTo - after)}
	}
	slices.Sort(seqs)
	seqs = slices.DeleteFunc(slices.Compact(seqs), func(seq int64) bool { return seq <= after || seq > upTo })
	return candidates{records: l.records, seqs: seqs, count: len(seqs)}
}

// appendSeqs appends the positions of those of an index's candidates that are wanted, back to after.
func (l *Log) appendSeqs(seqs []int64, latestFirst iter.Seq[int], after int64, isWanted func(label) bool) []int64 {
	for i := range latestFirst {
		if int64(i) < after {
			break
		}
		if found := l.records.labelAt(i); isWanted(found) {
			seqs = append(seqs, found.seq)
		}
	}
	return seqs
}

func matches(record *backend.Record, selection *backend.Selection) bool {
	if selection.Only != 0 && record.Kind.Class() != selection.Only {
		return false
	}
	if len(selection.Kinds) > 0 && !slices.Contains(selection.Kinds, record.Kind) {
		return false
	}
	if selection.NotImported && record.Source == backend.FromImport {
		return false
	}
	// Only the first of the lists that a selection has was used as an index.
	if len(selection.IDs) > 0 && len(selection.Users) > 0 && !slices.Contains(selection.Users, record.UserID) {
		return false
	}
	hasOtherList := len(selection.IDs) > 0 || len(selection.Users) > 0
	if hasOtherList && len(selection.Positions) > 0 && !slices.Contains(selection.Positions, record.Seq) {
		return false
	}
	return selection.NameContains == "" || ranking.IsFoundBy(record, selection.NameContains)
}
