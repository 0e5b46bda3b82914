package redis

import (
	"cmp"
	"encoding/binary"
	"strings"

	"ladder/backend"
	"ladder/backend/calendar"
	"ladder/backend/ranking"
)

// encodeTally starts with an index as a player does, so the script finds a group's place in the same way.
func encodeTally(game *backend.Game, tally *backend.Tally) []byte {
	index := indexWriter{order: game.Order, data: make([]byte, 0, 64*len(tally.Totals)+64)}
	for i := range tally.Totals {
		index.add(tally.Totals[i].Period, []byte(ranking.GroupKey(game, "", &tally.Totals[i]).Member), 0)
	}
	data := index.finish(0)
	for _, total := range tally.Totals {
		data = appendNumbers(data, total.Count, total.Sum.High, total.Sum.Low, total.Best.High, total.Best.Low)
	}
	data = appendNumbers(data, int64(len(tally.Spellings)))
	for _, spelling := range tally.Spellings {
		data = appendNumbers(appendText(data, spelling.Name), spelling.Members, spelling.Seqs)
	}
	return data
}

// tally reads the next of any number of encoded tallies.
func (r *reader) tally(id string) *backend.Tally {
	tally := &backend.Tally{ID: id, Totals: []backend.GroupTotal{}}
	for more := true; more; {
		var item indexItem
		if more = r.indexItem(&item); !item.has(isEmpty) {
			tally.Totals = append(tally.Totals, backend.GroupTotal{Period: item.period})
		}
	}
	for i := range tally.Totals {
		total := &tally.Totals[i]
		total.Count = r.number()
		total.Sum = backend.Sum{High: r.number(), Low: r.number()}
		total.Best = backend.Sum{High: r.number(), Low: r.number()}
	}
	for left := r.number(); left > 0 && !r.failed; left-- {
		tally.Spellings = append(tally.Spellings, backend.Spelling{Name: r.text(), Members: r.number(), Seqs: r.number()})
	}
	r.failed = r.failed || len(tally.Spellings) == 0
	return tally
}

// encodePart gives an empty part the single byte 0, which is what ranks_read.lua sends for one that is missing.
func encodePart(part backend.Part) []byte {
	data := appendNumbers(make([]byte, 0, 32*len(part)), int64(len(part)))
	for _, score := range part {
		data = appendText(data, strings.TrimPrefix(string(score.Period), string(calendar.Forever)))
		data = appendNumbers(data, score.Score, score.TimeSpent, int64(score.SubmittedAt), score.ReceivedAt)
	}
	return data
}

// part reads the next of any number of encoded parts.
func (r *reader) part() (part backend.Part) {
	for left := r.number(); left > 0 && !r.failed; left-- {
		part = append(part, backend.PartScore{
			Period: cmp.Or(calendar.Period(r.text()), calendar.Forever),
			Score:  r.number(), TimeSpent: r.number(), SubmittedAt: backend.Millis(r.number()), ReceivedAt: r.number(),
		})
	}
	return part
}

func appendNumbers(data []byte, numbers ...int64) []byte {
	for _, n := range numbers {
		data = binary.AppendVarint(data, n)
	}
	return data
}
