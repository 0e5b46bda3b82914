package files

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"ladder/backend"
	"ladder/backend/lib/packed"
)

// records is a list of records that only grows. A copy of it can be read without a lock. Its scores are packed, as
// there may be millions. The facts are few, and some are large and read often, so they are kept as they are.
type records struct {
	items   packed.List
	facts   []*backend.Record // all that are not scores
	games   []backend.GameKey // that the records name, each once
	scratch []byte

	// A score has only the number of its origin.
	origins       []origin
	originNumbers map[origin]int // only for add, since a copy shares it
}

// origin is what many scores have in common.
type origin struct {
	groups backend.Groups
	source backend.Source
}

func (r *records) len() int { return r.items.Len() }

// add packs a record. at reads it back in the same order.
func (r *records) add(record *backend.Record) {
	if record.Game != 0 && !slices.Contains(r.games, record.Game) {
		r.games = append(r.games, record.Game)
	}
	item := packed.AppendNumber(r.scratch[:0], record.Seq)
	item = packed.AppendText(item, record.ID)
	item = packed.AppendText(item, record.UserID)
	if record.Kind == backend.KindScore {
		item = r.appendScore(packed.AppendNumber(item, notAFact), record)
	} else {
		item = packed.AppendNumber(item, len(r.facts))
		r.facts = append(r.facts, new(*record)) // a copy, or it would keep its whole batch in memory
	}
	r.items.Add(item)
	r.scratch = item
}

// notAFact stands where a fact has its number among the facts.
const notAFact = -1

func (r *records) appendScore(item []byte, score *backend.Record) []byte {
	item = packed.AppendText(item, score.Name)
	item = packed.AppendNumber(item, r.numberOf(origin{score.Groups, score.Source}))
	numbers := [...]int64{
		score.Score, score.TimeSpent, int64(score.At), int64(score.At - score.SubmittedAt), score.Charge.Players, score.Charge.Bytes,
	}
	for _, number := range numbers {
		item = packed.AppendNumber(item, number)
	}
	if score.Detail == nil {
		return item
	}
	detail, _ := json.Marshal(score.Detail) // as the journal or the file has done already
	return append(item, detail...)
}

func (r *records) numberOf(o origin) int {
	if number, found := r.originNumbers[o]; found {
		return number
	}
	if r.originNumbers == nil {
		r.originNumbers = map[origin]int{}
	}
	for _, kind := range backend.GroupKinds { // a name may be a part of something far larger
		o.groups.Join(backend.Group{Kind: kind, Name: strings.Clone(o.groups.Group(kind).Name)})
	}
	r.originNumbers[o] = len(r.origins)
	r.origins = append(r.origins, o)
	return len(r.origins) - 1
}

// label is what every record starts with.
type label struct {
	seq        int64
	id, userID string
}

func readLabel(item *packed.Reader) label { return label{item.Number(), item.Text(), item.Text()} }

// labelAt is much quicker than at.
func (r *records) labelAt(i int) label {
	item := packed.Reader(r.items.At(i))
	return readLabel(&item)
}

// at returns a record, counting from 0.
func (r *records) at(i int) backend.Record {
	item := packed.Reader(r.items.At(i))
	label := readLabel(&item)
	if fact := item.Number(); fact != notAFact {
		return *r.facts[fact]
	}
	score := backend.Record{Seq: label.seq, ID: label.id, Kind: backend.KindScore, UserID: label.userID, Name: item.Text()}
	origin := &r.origins[item.Number()]
	score.Groups, score.Source = origin.groups, origin.source
	if len(r.games) > 0 {
		score.Game = r.games[0]
	}
	score.Score, score.TimeSpent = item.Number(), item.Number()
	score.At = backend.Millis(item.Number())
	score.SubmittedAt = score.At - backend.Millis(item.Number())
	score.Charge = backend.Charge{Players: item.Number(), Bytes: item.Number()}
	if item != "" {
		score.Detail = readDetail(item)
	}
	return score
}

func readDetail(item packed.Reader) *backend.Detail {
	var detail backend.Detail
	if err := json.Unmarshal([]byte(item), &detail); err != nil {
		panic(fmt.Errorf("read back a score's detail: %w", err))
	}
	return &detail
}
