package httpapi

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"time"
	"unicode/utf8"

	"ladder/backend"
	"ladder/backend/boards"
	"ladder/backend/calendar"
	"ladder/backend/ranking"
)

// Tables and standings are most of what the server sends, and encoding/json would spend more on one than
// reading it takes. So they are written here, field by field. Their tags still say what the JSON is: a test
// sets each field in turn, and compares the bytes with those of json.Marshal.

// About how many bytes each takes, so that a reply is allocated once.
const (
	rowBytes    = 140
	periodBytes = 320
)

// encodeTable takes what a read of a table has returned.
func encodeTable(table boards.Table, err error) (any, error) {
	if err != nil {
		return nil, err
	}
	w := jsonWriter{data: make([]byte, 0, periodBytes+rowBytes*len(table.Entries))}
	w.raw(`{"entries":[`)
	for i := range table.Entries {
		if i > 0 {
			w.raw(",")
		}
		w.raw("{")
		w.row(&table.Entries[i])
		w.raw("}")
	}
	w.raw("]")
	w.number("total", table.Total)
	w.flag("frozen", table.Frozen)
	w.period(&table.PeriodInfo)
	w.raw("}")
	return json.RawMessage(w.data), w.err
}

func encodeProfile(userID string, standings map[calendar.Dimension]*boards.Standing) (any, error) {
	w := jsonWriter{data: make([]byte, 0, (periodBytes+rowBytes)*len(standings))}
	w.raw("{")
	w.text("user_id", userID)
	w.raw(`,"dimensions":{`)
	for _, dimension := range slices.Sorted(maps.Keys(standings)) {
		w.name(string(dimension))
		w.standing(standings[dimension])
	}
	w.raw("}}")
	return json.RawMessage(w.data), w.err
}

func (w *jsonWriter) standing(standing *boards.Standing) {
	if standing == nil {
		w.raw("null")
		return
	}
	w.raw("{")
	w.row(&standing.Row)
	w.number("offset", standing.Offset)
	w.number("total", standing.Total)
	w.decimal("percentile", standing.Percentile)
	w.optionalText("tier", standing.Tier)
	if standing.TierRank != 0 {
		w.number("tier_rank", standing.TierRank)
	}
	if standing.TierTotal != 0 {
		w.number("tier_total", standing.TierTotal)
	}
	w.period(&standing.PeriodInfo)
	w.raw("}")
}

func (w *jsonWriter) row(row *ranking.Row) {
	w.number("rank", row.Rank)
	w.text("user_id", row.UserID)
	w.text("name", row.Name)
	if row.Groups != (backend.Groups{}) {
		for _, kind := range backend.GroupKinds {
			w.optionalText(string(kind), row.Group(kind).Name)
		}
	}
	w.decimal("score", row.Score)
	if !row.TimeSpent.IsZero() {
		w.decimal("time_spent", row.TimeSpent)
	}
	w.time("submitted_at", row.SubmittedAt)
	if len(row.Metadata) > 0 {
		w.name("metadata")
		w.marshal(row.Metadata)
	}
	if len(row.Parts) > 0 {
		w.name("parts")
		w.marshal(row.Parts)
	}
	if row.ScoreChange != nil {
		w.decimal("score_change", *row.ScoreChange)
	}
}

func (w *jsonWriter) period(info *boards.PeriodInfo) {
	w.number("round", info.Round)
	w.text("dimension", string(info.Dimension))
	w.text("period", info.Period)
	if !info.StartsAt.IsZero() {
		w.time("starts_at", info.StartsAt)
	}
	if info.ResetsAt == nil {
		w.raw(`,"resets_at":null`)
	} else {
		w.time("resets_at", *info.ResetsAt)
	}
	w.optionalText("first_day", info.First)
	w.optionalText("last_day", info.Last)
	w.optionalText("previous_period", info.Previous)
	w.optionalText("next_period", info.Next)
	w.flag("final", info.Final)
	w.number("revision", info.Revision)
	w.flag("finalising", info.Finalising)
	if !info.AsOf.IsZero() {
		w.time("as_of", info.AsOf)
	}
}

// jsonWriter appends the fields of objects. It notes a failure and goes on, so that its caller checks only once.
type jsonWriter struct {
	data []byte
	err  error
}

func (w *jsonWriter) raw(text string) { w.data = append(w.data, text...) }

// name begins a field. It must need no escaping.
func (w *jsonWriter) name(name string) {
	data := w.data
	if data[len(data)-1] != '{' {
		data = append(data, ',')
	}
	data = append(data, '"')
	data = append(data, name...)
	w.data = append(data, '"', ':')
}

func (w *jsonWriter) number(name string, value int) {
	w.name(name)
	w.data = strconv.AppendInt(w.data, int64(value), 10)
}

func (w *jsonWriter) decimal(name string, value backend.Decimal) {
	w.name(name)
	w.data = value.Append(w.data)
}

func (w *jsonWriter) flag(name string, value bool) {
	w.name(name)
	w.data = strconv.AppendBool(w.data, value)
}

func (w *jsonWriter) time(name string, value time.Time) {
	w.name(name)
	w.raw(`"`)
	w.data = value.AppendFormat(w.data, time.RFC3339Nano)
	w.raw(`"`)
}

// text leaves any escaping to encoding/json.
func (w *jsonWriter) text(name, value string) {
	w.name(name)
	if needsEscaping(value) {
		w.marshal(value)
		return
	}
	w.raw(`"`)
	w.raw(value)
	w.raw(`"`)
}

func (w *jsonWriter) optionalText(name, value string) {
	if value != "" {
		w.text(name, value)
	}
}

func (w *jsonWriter) marshal(value any) {
	encoded, err := json.Marshal(value)
	if err != nil {
		w.err = err
	}
	w.data = append(w.data, encoded...)
}

func needsEscaping(text string) bool {
	for _, r := range text {
		switch r {
		case '"', '\\', '<', '>', '&', '\u2028', '\u2029', utf8.RuneError:
			return true
		}
		if r < ' ' {
			return true
		}
	}
	return false
}
