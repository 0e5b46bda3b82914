package httpapi

import (
	"encoding/json"
	"reflect"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/boards"
	"ladder/backend/calendar"
	"ladder/backend/ranking"
)

// samples has values for every type of field that a table or a standing shows.
var samples = []any{
	7, true, calendar.Weekly,
	"plain", "李娜 🙂", `"`, `\`, "<", ">", "&", "\n", "\x1f", "\x7f", "\u2028", "\u2029", "\ufffd", "a\xffb",
	backend.Decimal{Units: -backend.MaxScore, Places: 6}, backend.Decimal{Units: 50, Places: 3}, &backend.Decimal{},
	time.UnixMilli(1_800_000_000_120).UTC(), time.Unix(1_800_000_000, 0).In(time.FixedZone("", 19800)), new(time.Unix(1, 1).UTC()),
	json.RawMessage(`{"a": "<b>"}`), map[string]backend.Decimal{"z": {Units: 1}, "<a>": {Units: 25, Places: 1}},
}

// vary calls check with a struct as it is, and then with each sample in each field, leaving the last one there.
func vary(t *testing.T, target any, check func()) {
	check()
	value := reflect.ValueOf(target).Elem()
	for _, field := range reflect.VisibleFields(value.Type()) {
		if field.Anonymous || field.Tag.Get("json") == "-" || field.Name == "Entries" {
			continue
		}
		tried := false
		for _, sample := range samples {
			if reflect.TypeOf(sample) == field.Type {
				value.FieldByIndex(field.Index).Set(reflect.ValueOf(sample))
				check()
				tried = true
			}
		}
		require.True(t, tried, "no sample for %s", field.Name)
	}
}

func TestRepliesAreEncodedAsTheStandardLibraryWould(t *testing.T) {
	comparing := func(reply any) func() {
		return func() {
			want, err := json.Marshal(reply)
			require.NoError(t, err)
			got, err := encode(reply)
			require.NoError(t, err)
			assert.Equal(t, string(want), string(got))
		}
	}
	table := &boards.Table{Entries: []ranking.Row{}}
	vary(t, table, comparing(table))
	table.Entries = make([]ranking.Row, 2)
	vary(t, &table.Entries[1], comparing(table))
	standings := map[calendar.Dimension]*boards.Standing{calendar.Weekly: {}, calendar.Daily: nil, calendar.AllTime: {}}
	vary(t, standings[calendar.Weekly], comparing(standings))
}
